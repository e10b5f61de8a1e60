import type { Value } from "../json/value";
import { ActionDialog, type ActionProps } from "../ui/Dialog";
import { type Asking, useValueForm } from "./ValueForm";

interface ValueDialogProps extends Asking, Omit<ActionProps, "submit"> {
  submit: (value: Value) => Promise<unknown>;
}

/** A dialog that asks for a value and passes it to `submit`. */
export function ValueDialog({ title, action, submit, children, ...asking }: ValueDialogProps) {
  const [value, form] = useValueForm(asking);
  return (
    <ActionDialog
      title={title}
      action={action}
      disabled={value === undefined}
      submit={() => submit(value ?? null)}
    >
      {children}
      {form}
    </ActionDialog>
  );
}
