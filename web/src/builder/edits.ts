// Changes to a definition. A block is whatever holds a list of steps: the definition, a map or a loop.

import type { Link } from "../graph/culling";
import type { Point } from "../graph/layout";
import { asFields, asList, asText, fromPlain, get, mapFields, set, type Value } from "../json/value";
import { freeName } from "../ui/format";

export const stepsOf = (block: Value | undefined) => asList(get(block, "steps"));
export const idOf = (step: Value | undefined) => asText(get(step, "id"));

function changeSteps(block: Value, change: (step: Value, index: number) => Value): Value {
  return set(block, ["steps"], stepsOf(block).map(change));
}

function without(step: Value, dependency: string): Value {
  const all = asList(get(step, "dependsOn"));
  const kept = all.filter((id) => id !== dependency);
  return kept.length === all.length ? step : set(step, ["dependsOn"], kept.length ? kept : undefined);
}

/** It goes last, under an id that is free, and depends on the step at `after`. */
export function addStep(block: Value, step: Value, after?: number): Value {
  const steps = stepsOf(block);
  const ids = new Set(steps.map(idOf));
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

/** With no positions, it takes out those that were kept. Whatever else is in a step's `ui` stays. */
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

/** The dependencies and templates that named it follow. */
export function renameStep(block: Value, index: number, to: string): Value {
  const from = idOf(stepsOf(block)[index]);
  const renamed = set(block, ["steps", index, "id"], to);
  if (stepsOf(renamed).some((step) => idOf(step) === from)) return renamed;

  const inTemplate = (template: string) =>
    template.replace(/'[^']*'|"[^"]*"|(?<![\w.-])(steps|links)\.([\w-]+)/g, (whole, root, id) =>
      id === from ? `${root}.${to}` : whole,
    );
  const inValue = (value: Value): Value => {
    if (typeof value === "string") return value.replace(/\{\{.*?\}\}/gs, inTemplate);
    return Array.isArray(value) ? value.map(inValue) : mapFields(value, inValue);
  };
  const inStep = (step: Value): Value => {
    const hidesIt = stepsOf(step).some((inner) => idOf(inner) === from);
    return mapFields(step, (part, key) => {
      if (hidesIt && (key === "steps" || readsOwnSteps(key))) return part;
      return key === "steps" && Array.isArray(part) ? part.map(inStep) : inValue(part);
    });
  };
  const relinked = changeSteps(renamed, (step) =>
    mapFields(inStep(step), (part, key) =>
      key === "dependsOn" && Array.isArray(part) ? part.map((id) => (id === from ? to : id)) : part,
    ),
  );
  return mapFields(relinked, (part, key) => (readsOwnSteps(key) ? inValue(part) : part));
}

const readsOwnSteps = (field: string) => field === "output" || field === "until";

/** What two versions are compared by. */
export function withoutLayout(block: Value): Value {
  if (!(block instanceof Map)) return block;
  const bare = set(block, ["ui"], undefined);
  return stepsOf(bare).length ? changeSteps(bare, withoutLayout) : bare;
}
