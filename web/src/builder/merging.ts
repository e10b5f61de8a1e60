// Merges two people's edits to one definition, when one of them only moved steps.

import { equal, get, set, type Value } from "../json/value";
import { changeSteps, idOf, stepsOf } from "./edits";

/** The block without its steps' positions, which is the form in which two versions are compared. */
export function withoutLayout(block: Value): Value {
  if (!(block instanceof Map)) return block;
  const bare = set(block, ["ui"], undefined);
  return stepsOf(bare).length ? changeSteps(bare, withoutLayout) : bare;
}

/** Adds the moves that lead from `base` to `other`, for each step that `block` has not moved itself. */
export function withMoves(block: Value, base: Value | undefined, other: Value | undefined): Value {
  if (!(block instanceof Map) || base === undefined || other === undefined) return block;
  const moved = equal(get(block, "ui"), get(base, "ui")) ? set(block, ["ui"], get(other, "ui")) : block;
  if (!stepsOf(moved).length) return moved;
  const [before, after] = [stepsById(base), stepsById(other)];
  const kept = stepsById(block);
  return changeSteps(moved, (step, index) => {
    // A new id at the index of a removed id counts as a rename.
    const former = idOf(stepsOf(base)[index]);
    const id = before.has(idOf(step)) || kept.has(former) ? idOf(step) : former;
    return withMoves(step, before.get(id), after.get(id));
  });
}

const stepsById = (block: Value) => new Map(stepsOf(block).map((step) => [idOf(step), step]));

/** Whether `theirs` only moved steps, and no step was moved to different places by `theirs` and `mine`. */
export function canMerge(base: Value, mine: Value, theirs: Value): boolean {
  const both = (first: Value, second: Value) => withMoves(withMoves(base, base, first), base, second);
  return equal(withoutLayout(base), withoutLayout(theirs)) && equal(both(mine, theirs), both(theirs, mine));
}
