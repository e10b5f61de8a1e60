// The canvas: the graph of the list of steps that is in focus, and the toolbar that adds steps to it.

import { ChevronRight } from "lucide-react";
import { Fragment, useMemo } from "react";
import type { Finding } from "../form/context";
import { type Editing, Graph } from "../graph/Graph";
import { iconOf } from "../graph/StepNode";
import { type GraphStep, graphSteps } from "../graph/steps";
import { fromPlain, get, type Path, startsWith, type Value } from "../json/value";
import { Button } from "../ui/Button";
import { addStep, connect, disconnect, idOf, placeSteps, removeStep, stepsOf } from "./edits";
import { focusInspector, focusStep } from "./keyboard";
import { changeBlock, type Parts, stepTypes } from "./parts";
import { idsAround } from "./renaming";

export function Canvas({ catalog, draft, focus: { block, selected }, setFocus, findings }: Parts) {
  const list = stepsOf(get(draft.value, ...block));
  const steps = useMemo(() => withFindings(graphSteps(list), block, findings), [list, block, findings]);
  const change = (edit: (block: Value) => Value) => changeBlock(draft, block, edit);
  const select = (selected?: number) => setFocus({ block, selected });
  const editing: Editing = {
    connect: (link) => change((it) => connect(it, link)),
    disconnect: (link) => change((it) => disconnect(it, link)),
    place: (positions) => change((it) => placeSteps(it, positions)),
    remove(index) {
      change((it) => removeStep(it, index));
      select();
      focusStep();
    },
    inspect: focusInspector,
    open: (index) => get(list[index], "steps") && setFocus({ block: [...block, "steps", index] }),
  };
  function add(type: string, holdsSteps: boolean) {
    const step = fromPlain({ id: type, type, steps: holdsSteps ? [] : undefined });
    change((it) => addStep(it, step, idsAround(draft.value, block), selected));
    select(list.length);
  }

  return (
    <div className="canvas">
      <fieldset className="palette" aria-label="Add a step">
        <h2 className="clip">
          {selected === undefined ? "Add a step" : `Add after ${idOf(list[selected])}`}
        </h2>
        {Array.from(stepTypes(catalog), ([type, { description, properties }]) => (
          <Button
            key={type}
            icon={iconOf(type)}
            tone="quiet"
            title={description}
            onClick={() => add(type, !!properties?.steps)}
          >
            {type}
          </Button>
        ))}
      </fieldset>
      <div className="canvas-graph">
        {block.length > 0 && (
          <nav className="trail" aria-label="Nesting">
            {block.map(
              (index, at) =>
                typeof index === "number" && (
                  <Fragment key={block.slice(0, at).join()}>
                    <Button
                      tone="quiet"
                      onClick={() => setFocus({ block: block.slice(0, at - 1), selected: index })}
                    >
                      {at === 1 ? "Pipeline" : idOf(get(draft.value, ...block.slice(0, at - 1)))}
                    </Button>
                    <ChevronRight />
                  </Fragment>
                ),
            )}
            <strong>{idOf(get(draft.value, ...block))}</strong>
          </nav>
        )}
        <Graph key={block.join()} steps={steps} selected={selected} onSelect={select} editing={editing} />
        {!steps.length && (
          <p className="canvas-empty">There are no steps here yet. Add one from the toolbar.</p>
        )}
      </div>
    </div>
  );
}

/** Counts each step's issues and warnings. A map or a loop includes those of the steps inside it. */
function withFindings(steps: GraphStep[], block: Path, findings: Finding[]): GraphStep[] {
  for (const { path, isWarning } of findings) {
    const step = startsWith(path, [...block, "steps"]) && steps[path[block.length + 1] as number];
    const count = isWarning ? "warnings" : "issues";
    if (step) step[count] = (step[count] ?? 0) + 1;
  }
  return steps;
}
