// A list of steps as the graph shows it. A step goes by its index, since a draft's ids may repeat.

import { asList, asText, get, type Value } from "../json/value";
import { plural } from "../ui/format";
import { PITCH, type Point } from "./layout";

export interface GraphStep {
  id: string;
  type: string;
  detail: string;
  parents: number[];
  /** Where its author put it. */
  position?: Point;
  isConditional?: boolean;
  status?: string;
  issues?: number;
  warnings?: number;
}

const TELLING_FIELDS = ["target", "url", "name", "duration", "message", "prompt"];

export function graphSteps(steps: readonly Value[]): GraphStep[] {
  const indexes = new Map(steps.map((step, index) => [asText(get(step, "id")), index] as const).reverse());
  return steps.map((step) => {
    const parents = asList(get(step, "dependsOn")).flatMap((id) => indexes.get(asText(id)) ?? []);
    const [x = NaN, y = NaN] = ["x", "y"].map((axis) => Number.parseFloat(asText(get(step, "ui", axis))));
    return {
      id: asText(get(step, "id")),
      type: asText(get(step, "type")),
      detail: detailOf(step),
      parents: [...new Set(parents)],
      position: Number.isFinite(x + y) ? { x, y } : undefined,
      isConditional: (get(step, "condition") ?? null) !== null,
    };
  });
}

function detailOf(step: Value): string {
  if (get(step, "steps")) return plural(asList(get(step, "steps")).length, "step");
  const detail = TELLING_FIELDS.map((field) => asText(get(step, field))).find(Boolean) ?? "";
  return detail.replace(/^https?:\/\//, "").slice(0, 80);
}

/** Once some steps have been placed by hand, the rest go beneath them. */
export function positionsOf(steps: readonly GraphStep[], automatic: readonly Point[]): readonly Point[] {
  if (!steps.some(({ position }) => position)) return automatic;
  let bottom = steps.reduce((y, { position }) => Math.max(y, position?.y ?? y), -Infinity);
  const positions: Point[] = [];
  for (const { position, parents } of steps) {
    if (!position) bottom += PITCH.y;
    positions.push(position ?? { x: positions[parents[0] ?? 0]?.x ?? 0, y: bottom });
  }
  return positions;
}
