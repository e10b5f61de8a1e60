// Keeping two people's work on one definition, where one of them only moved steps.

import { equal, get, set, type Value } from "../json/value";
import { changeSteps, idOf, stepsOf } from "./edits";

/** What two versions are compared by. */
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
    // A new id in the place of one that has gone is a renaming.
    const former = idOf(stepsOf(base)[index]);
    const id = before.has(idOf(step)) || kept.has(former) ? idOf(step) : former;
    return withMoves(step, before.get(id), after.get(id));
  });
}

const stepsById = (block: Value) => new Map(stepsOf(block).map((step) => [idOf(step), step]));

/** Whether `theirs` only moved steps, and none to another place than `mine` did. */
export function canMerge(base: Value, mine: Value, theirs: Value): boolean {
  const both = (first: Value, second: Value) => withMoves(withMoves(base, base, first), base, second);
  return equal(withoutLayout(base), withoutLayout(theirs)) && equal(both(mine, theirs), both(theirs, mine));
}
