// Changes to a definition. A block is whatever holds a list of steps: the definition, a map or a loop.

import type { Link } from "../graph/culling";
import type { Point } from "../graph/layout";
import { asFields, asList, asText, fromPlain, get, set, type Value } from "../json/value";
import { freeName } from "../ui/format";

export const stepsOf = (block: Value | undefined) => asList(get(block, "steps"));
export const idOf = (step: Value | undefined) => asText(get(step, "id"));

export function changeSteps(block: Value, change: (step: Value, index: number) => Value): Value {
  return set(block, ["steps"], stepsOf(block).map(change));
}

function without(step: Value, dependency: string): Value {
  const all = asList(get(step, "dependsOn"));
  const kept = all.filter((id) => id !== dependency);
  return kept.length === all.length ? step : set(step, ["dependsOn"], kept.length ? kept : undefined);
}

/**
 * Appends a step, under an id that is free in the block and not `reserved`. It depends on the step at
 * `after`.
 */
export function addStep(block: Value, step: Value, reserved: string[], after?: number): Value {
  const steps = stepsOf(block);
  const ids = new Set([...steps.map(idOf), ...reserved]);
  const id = freeName(idOf(step), (id) => ids.has(id));
  const named = set(set(step, ["id"], id), ["ui"], undefined);
  const added = set(block, ["steps", steps.length], named);
  return after === undefined ? added : connect(added, [after, steps.length]);
}

export function removeStep(block: Value, index: number): Value {
  const id = idOf(stepsOf(block)[index]);
  const rest = set(block, ["steps", index], undefined);
  return stepsOf(rest).some((step) => idOf(step) === id)
    ? rest
    : changeSteps(rest, (step) => without(step, id));
}

export function connect(block: Value, [from, to]: Link): Value {
  const id = idOf(stepsOf(block)[from]);
  const path = ["steps", to, "dependsOn"];
  const dependencies = asList(get(block, ...path));
  return from === to || dependencies.includes(id) ? block : set(block, path, [...dependencies, id]);
}

export function disconnect(block: Value, [from, to]: Link): Value {
  return changeSteps(block, (step, index) =>
    index === to ? without(step, idOf(stepsOf(block)[from])) : step,
  );
}

/** Stores the steps' positions, or removes them if none are given. The rest of a step's `ui` stays. */
export function placeSteps(block: Value, positions?: readonly Point[]): Value {
  return changeSteps(block, (step, index) => {
    const place = (ui: Value, axis: "x" | "y") => {
      const at = positions?.[index];
      return set(ui, [axis], at && fromPlain(Math.round(at[axis])));
    };
    const ui = place(place(asFields(get(step, "ui")), "x"), "y");
    return step instanceof Map ? set(step, ["ui"], asFields(ui).size ? ui : undefined) : step;
  });
}
