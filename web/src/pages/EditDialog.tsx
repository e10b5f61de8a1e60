// A dialog that edits a stored object. It reads the object again, since JavaScript may alter a list's copy.

import { useQuery } from "@tanstack/react-query";
import { type ComponentProps, useId, useState } from "react";
import { ValueDialog } from "../form/ValueDialog";
import { oneLine } from "../json/text";
import { asFields, type Fields, fromPlain, type Value } from "../json/value";
import { Dialog } from "../ui/Dialog";
import { formatName } from "../ui/format";
import { Pending } from "../ui/Notice";
import { type Changes, Edit } from "./edits";

const MAX_SHOWN = 300;

type Props = Omit<ComponentProps<typeof ValueDialog>, "submit" | "action"> & {
  read: () => Promise<Value>;
  /** The value to store for each field that the user empties. */
  blanks?: object;
  save: (changes: Changes, stored: Fields) => Promise<unknown>;
};

/** With a schema, the dialog edits only the listed fields, and shows a null field as empty. */
export function EditDialog({ read, ...props }: Props) {
  async function readFields(): Promise<Fields> {
    const [fields, listed] = [asFields(await read()), props.schema?.properties];
    if (!listed) return fields;
    return new Map([...fields].filter(([name, value]) => Object.hasOwn(listed, name) && value !== null));
  }
  const { data, error } = useQuery({
    queryKey: [useId()],
    queryFn: readFields,
    staleTime: "static",
    gcTime: 0,
  });
  if (data) return <Editing {...props} initial={data} read={readFields} />;
  return (
    <Dialog title={props.title}>
      <Pending error={error} />
    </Dialog>
  );
}

function Editing({ read, blanks, save, ...dialog }: Props & { initial: Fields }) {
  const filled = (value: Value) => new Map([...asFields(fromPlain(blanks)), ...asFields(value)]);
  const [edit] = useState(() => new Edit(filled(dialog.initial)));
  const [isClashing, setIsClashing] = useState(false);

  async function submit(value: Value) {
    if (!(value instanceof Map)) throw new Error("it must be an object, with its fields in curly braces");
    const stored = asFields(await read());
    const { changes, clashes } = edit.merge(filled(value), filled(stored));
    setIsClashing(clashes.length > 0);
    if (clashes.length) {
      const theirs = clashes.map((name) =>
        describe(dialog.schema ? formatName(name) : name, stored.get(name)),
      );
      const advice = "Overwrite stores yours instead, and Cancel keeps theirs.";
      throw new Error(["Someone changed this while you were editing.", ...theirs, advice].join("\n"));
    }
    // Blanks fill in for missing fields only in this dialog. The server compares with the stored values.
    const expected = new Map([...changes.expected.keys()].map((name) => [name, stored.get(name) ?? null]));
    await save({ ...changes, expected }, stored);
  }
  return <ValueDialog {...dialog} action={isClashing ? "Overwrite" : "Save"} submit={submit} />;
}

function describe(label: string, value: Value | undefined): string {
  if (value === undefined) return `${label} has been removed.`;
  const text = oneLine(value);
  return `${label} is now ${text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text}.`;
}
