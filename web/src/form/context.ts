// What all the fields of one form share.

import { createContext, type ReactNode, use } from "react";
import type { Path, Value } from "../json/value";
import type { Schema } from "./schema";

export interface Finding {
  path: Path;
  message: string;
  isWarning: boolean;
}

export interface FieldProps {
  label: string;
  path: Path;
  /** The field's schema, with its references resolved. */
  schema: Schema;
  isRequired?: boolean;
}

/** An input calls this while it holds text that is not in the value, and calls the result when that ends. */
export type NoteHeldInput = (refusal: string | undefined) => () => void;

export interface Form {
  value: Value;
  /** The schema against which references are resolved. */
  root: Schema;
  edit: (path: Path, value: Value | undefined) => void;
  findings: Finding[];
  /** Whether an empty field goes without its default. If so, the form must not suggest that it gets one. */
  lacksDefaults?: boolean;
  /** Lists the paths that a template in a field may read. A form without this function takes no templates. */
  pathsAt?: (path: Path) => Promise<string[]>;
  /** Returns a custom input for a field that needs more than its schema, or undefined for the usual input. */
  special?: (field: FieldProps) => ReactNode;
  noteHeldInput: NoteHeldInput;
}

export const FormContext = createContext<Form | undefined>(undefined);

export function useForm(): Form {
  return use(FormContext) as Form;
}
