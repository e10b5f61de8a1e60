// Edits something that is stored, as it was written: the lists' own copies have been through JavaScript.

import { useQuery } from "@tanstack/react-query";
import { type ComponentProps, useId } from "react";
import { ValueDialog } from "../form/ValueDialog";
import { asFields, type Value } from "../json/value";
import { Dialog } from "../ui/Dialog";
import { Pending } from "../ui/Notice";

type Props = Omit<ComponentProps<typeof ValueDialog>, "submit" | "action"> & {
  read: () => Promise<Value>;
  submit: (value: Value, before: Value) => Promise<unknown>;
};

/** With a schema, only the fields that it lists are edited. */
export function EditDialog({ read, submit, ...dialog }: Props) {
  const { data, error } = useQuery({ queryKey: [useId()], queryFn: read, staleTime: "static", gcTime: 0 });
  if (data === undefined) {
    return (
      <Dialog title={dialog.title}>
        <Pending error={error} />
      </Dialog>
    );
  }
  const listed = dialog.schema?.properties;
  const initial = new Map([...asFields(data)].filter(([key]) => !listed || key in listed));
  return <ValueDialog {...dialog} action="Save" initial={initial} submit={(value) => submit(value, data)} />;
}
