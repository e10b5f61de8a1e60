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
  /** Resolved. */
  schema: Schema;
  isRequired?: boolean;
}

/** Called while an input holds typing that is not in the value. What it returns is called when that ends. */
export type NoteHeldInput = (refusal: string | undefined) => () => void;

export interface Form {
  value: Value;
  /** Where references lead. */
  root: Schema;
  edit: (path: Path, value: Value | undefined) => void;
  findings: Finding[];
  /** If so, a field that is left empty does not get its default, and must not seem to. */
  lacksDefaults?: boolean;
  /** What a template there may read. A form without it takes no templates. */
  pathsAt?: (path: Path) => Promise<string[]>;
  /** An input that knows more than the schema does, or undefined for the usual one. */
  special?: (field: FieldProps) => ReactNode;
  noteHeldInput: NoteHeldInput;
}

export const FormContext = createContext<Form | undefined>(undefined);

export function useForm(): Form {
  return use(FormContext) as Form;
}
