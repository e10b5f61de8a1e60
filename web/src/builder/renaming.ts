// Renames a step, so that every template still refers to the same step as before.

import { get, mapFields, type Path, set, type Value } from "../json/value";
import { changeSteps, idOf, stepsOf } from "./edits";
import { renameInTemplates } from "./templates";

const idsOf = (block: Value | undefined) => stepsOf(block).map(idOf);
const idsInside = (block: Value | undefined): string[] =>
  stepsOf(block).flatMap((step) => [idOf(step), ...idsInside(step)]);

/** The step ids in the lists that enclose a block. An inner step with such an id would hide the outer one. */
export function idsAround(definition: Value, block: Path): string[] {
  return block.flatMap((key, depth) =>
    key === "steps" ? idsOf(get(definition, ...block.slice(0, depth))) : [],
  );
}

/** The message to show if this id clashes with another step's, for a step in that block. */
export function clashOf(definition: Value, block: Path, id: string): string | undefined {
  const holder = get(definition, ...block);
  if (idsOf(holder).includes(id)) return `Another step here is called ${id}.`;
  const group = stepsOf(holder).find((step) => idsInside(step).includes(id));
  const place = group
    ? `inside ${idOf(group)}`
    : idsAround(definition, block).includes(id) && "outside this list";
  return place ? `A step ${place} is called ${id}, and a template could not tell the two apart.` : undefined;
}

/** Renames a step, and updates the dependencies and templates that refer to it. */
export function renameStep(block: Value, index: number, to: string): Value {
  const from = idOf(stepsOf(block)[index]);
  const renamed = set(block, ["steps", index, "id"], to);
  if (stepsOf(renamed).some((step) => idOf(step) === from)) return renamed;

  const rename = (root: string, id: string) =>
    id === from && ["steps", "links"].includes(root) ? to : undefined;
  const inValue = (value: Value): Value => {
    if (typeof value === "string") return renameInTemplates(value, rename);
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
