// What the canvas, the text views and the inspector share.

import type { Schemas } from "@sdk/types";
import type { Finding } from "../form/context";
import { resolve, type Schema, variantsOf } from "../form/schema";
import { get, type Path, set, type Value } from "../json/value";
import type { Draft } from "./draft";
import type { Focus } from "./focus";
import type { Saving } from "./saving";

export interface Parts {
  catalog: Schemas["Catalog"];
  draft: Draft;
  focus: Focus;
  setFocus: (focus: Focus) => void;
  findings: Finding[];
  saving: Saving;
}

/** The schema of each type of step that the server has. */
export function stepTypes({ schema }: Schemas["Catalog"]): Map<string, Schema> {
  return variantsOf(resolve((schema as Schema).properties?.steps?.items, schema));
}

export function changeBlock(draft: Draft, path: Path, change: (block: Value) => Value): void {
  draft.change((definition) => set(definition, path, change(get(definition, ...path) ?? null)));
}
