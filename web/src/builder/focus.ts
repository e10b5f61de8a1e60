// The builder's focus: which list of steps is on the canvas, and which step is selected.

import { get, type Path, type Value } from "../json/value";
import { stepsOf } from "./edits";

export interface Focus {
  /** The path of the block, which for the definition itself is empty. */
  block: Path;
  selected?: number;
}

/** The focus that selects the innermost step which contains the path. */
export function focusOn(path: Path): Focus {
  let depth = 0;
  while (path[depth] === "steps" && typeof path[depth + 1] === "number") depth += 2;
  return depth ? { block: path.slice(0, depth - 2), selected: path[depth - 1] as number } : { block: [] };
}

export function pathOf({ block, selected }: Focus): Path {
  return selected === undefined ? block : [...block, "steps", selected];
}

/** Adjusts a focus to the definition, since an undo or a text edit may have removed what was in focus. */
export function within(definition: Value, focus: Focus): Focus {
  const block = get(definition, ...focus.block);
  if (focus.block.length && get(block, "steps") === undefined) return { block: [] };
  return (focus.selected ?? -1) < stepsOf(block).length ? focus : { block: focus.block };
}
