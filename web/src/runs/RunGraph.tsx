// Draws a run's steps, coloured by status. A workflow has no definition, so its graph follows its log.

import { useMemo } from "react";
import { Graph } from "../graph/Graph";
import { type GraphStep, graphSteps } from "../graph/steps";
import { asList } from "../json/value";
import { progressOf, type RunLog, type StepLog } from "./log";
import type { ViewProps } from "./view";

const MAX_PARENTS = 50; // Two wide batches of steps would otherwise have a link for each pair.

/** How a step is shown for each status of its undo. A skipped undo does not change how it is shown. */
const UNDONE: Record<string, { status: string; detail: string }> = {
  running: { status: "running", detail: "being undone" },
  waiting: { status: "waiting", detail: "being undone" },
  completed: { status: "undone", detail: "undone" },
  failed: { status: "failed", detail: "its undo failed" },
};

export function RunGraph({ log, seq, definition, selected, onSelect }: ViewProps) {
  const defined = useMemo(() => definition && graphSteps(asList(definition)), [definition]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the log grows in place
  const steps = useMemo(
    () =>
      (defined || loggedSteps(log)).map((step) => {
        const logged = log.byKey.get(step.id);
        const undo = log.byKey.get(`${step.id}:undo`);
        const undone = undo && UNDONE[undo.status];
        return {
          ...step,
          type: logged?.type || step.type,
          status: undone?.status ?? logged?.status ?? "pending",
          detail: undone?.detail || (logged && detailOf(logged)) || step.detail,
        };
      }),
    [defined, log, seq],
  );
  const index = steps.findIndex(({ id }) => id === selected);
  return (
    <Graph
      steps={steps}
      selected={index < 0 ? undefined : index}
      onSelect={(at) => onSelect(steps[at ?? -1]?.id)}
    />
  );
}

const detailOf = (step: StepLog) => (step.status === "reused" ? "reused" : progressOf(step));

function loggedSteps({ stages, steps }: RunLog): GraphStep[] {
  if (stages)
    return stages.map((id, index) => ({ id, type: "step", detail: "", parents: index ? [index - 1] : [] }));
  return steps.map(({ key, type, after }) => ({
    id: key,
    type,
    detail: "",
    parents: after.slice(-MAX_PARENTS),
  }));
}
