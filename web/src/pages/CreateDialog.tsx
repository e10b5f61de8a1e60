// A dialog that creates an object only once, even if a lost reply makes the user submit again.

import { type ComponentProps, useState } from "react";
import { newKey } from "../api/calls";
import { ValueDialog } from "../form/ValueDialog";
import type { Value } from "../json/value";

type Props = Omit<ComponentProps<typeof ValueDialog>, "submit" | "action"> & {
  /** This function must pass `options` to the server. */
  create: (value: Value, options: { idempotencyKey: string }) => Promise<unknown>;
};

export function CreateDialog({ create, ...dialog }: Props) {
  const [idempotencyKey] = useState(newKey);
  return <ValueDialog {...dialog} action="Create" submit={(value) => create(value, { idempotencyKey })} />;
}
