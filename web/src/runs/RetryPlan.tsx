// What a retry would run, why, and what that cost last time.

import type { Schemas } from "@sdk/types";
import { formatCost, formatDuration, plural } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Facts } from "../ui/Page";
import { Rows } from "../ui/Rows";

export function RetryPlan({ plan: { steps, reused, cost, isCodeKnown } }: { plan: Schemas["RetryPlan"] }) {
  const certain = steps.filter(({ isCertain }) => isCertain).length;
  return (
    <>
      <div role="status">
        <Facts
          facts={{
            "Would run": plural(certain, "step"),
            "Their cost last time": cost !== 0 && formatCost(cost),
            "Might run": steps.length > certain && plural(steps.length - certain, "step"),
            Reused: plural(reused, "result"),
          }}
        />
      </div>
      {!isCodeKnown && (
        <Notice status="waiting">This server lacks some of the code, and takes that to be unchanged.</Notice>
      )}
      <div className="list card">
        <div className="list-head plan-row" aria-hidden>
          <span>Step</span>
          <span>Runs</span>
          <span>Why</span>
          <span>Last time</span>
        </div>
        {!steps.length && <p className="list-empty">No step would run.</p>}
        <Rows isPlain label="Steps that would or might run" items={steps} heightPx={44}>
          {(step) => <Planned step={step} />}
        </Rows>
      </div>
    </>
  );
}

function Planned({ step: { key, isCertain, reason, cost, durationMs } }: { step: Schemas["RetryStep"] }) {
  const used = [cost !== 0 && formatCost(cost), durationMs !== null && formatDuration(durationMs)];
  return (
    <div className="plan-row">
      <strong className="clip" title={key}>
        {key}
      </strong>
      <span className={isCertain ? undefined : "muted"}>{isCertain ? "Yes" : "Perhaps"}</span>
      <span className="clip sentence muted" title={reason}>
        {reason}
      </span>
      <span className="clip muted">{used.filter(Boolean).join(" · ")}</span>
    </div>
  );
}
