// Converts steps and links to React Flow's nodes and edges.

import { type Edge, Position } from "@xyflow/react";
import { plural } from "../ui/format";
import type { Link } from "./culling";
import { type Point, STEP } from "./layout";
import type { FlowNode } from "./StepNode";
import type { GraphStep } from "./steps";

// Fixed handles let a link be drawn to a step that is out of view, and so was never measured.
const HANDLES: FlowNode["handles"] = [
  { type: "target", position: Position.Top, x: STEP.width / 2, y: 0, width: 1, height: 1 },
  { type: "source", position: Position.Bottom, x: STEP.width / 2, y: STEP.height, width: 1, height: 1 },
];

export function nodeOf(step: GraphStep, index: number, position: Point, selected: boolean): FlowNode {
  const state = step.issues ? plural(step.issues, "issue") : step.status;
  return {
    id: String(index),
    type: "step",
    data: { step },
    position,
    selected,
    ...STEP,
    measured: STEP,
    handles: HANDLES,
    ariaLabel: `Step ${step.id}${state ? `, ${state}` : ""}`,
  };
}

export const edgeId = (link: Link) => link.join(">");

export function edgeOf(link: Link, steps: readonly GraphStep[], selected: boolean, isLit: boolean): Edge {
  const [from, to] = link;
  return {
    id: edgeId(link),
    source: String(from),
    target: String(to),
    selected,
    className: isLit ? "lit" : undefined,
    ariaLabel: `${steps[to]?.id} depends on ${steps[from]?.id}`,
  };
}
