// Shows which steps a retry would run, why, and what they cost last time.

import type { Schemas } from "@sdk/types";
import { oneLine } from "../json/text";
import { formatCost, formatDuration, plural } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Facts } from "../ui/Page";
import { Rows } from "../ui/Rows";

const MAX_VALUE_LENGTH = 500;

export function RetryPlan({ plan }: { plan: Schemas["RetryPlan"] }) {
  const { steps, reused, cost, isCodeKnown, failedItems } = plan;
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
            "Failed last time": failedItems.length > 0 && plural(failedItems.length, "item"),
          }}
        />
      </div>
      {!isCodeKnown && (
        <Notice status="waiting">This server lacks some of the code, and takes that to be unchanged.</Notice>
      )}
      {failedItems.length > 0 && (
        <div className="list card">
          <div className="list-head failed-item" aria-hidden>
            <span>Failed item</span>
            <span>Value</span>
            <span>Error</span>
          </div>
          <Rows isPlain label="Failed items" items={failedItems} heightPx={44}>
            {(item) => <FailedItem failed={item} />}
          </Rows>
        </div>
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

function FailedItem({ failed: { key, item, error } }: { failed: Schemas["FailedItem"] }) {
  const value = oneLine(item).slice(0, MAX_VALUE_LENGTH);
  return (
    <div className="failed-item">
      <strong className="clip" title={key}>
        {key}
      </strong>
      <span className="clip mono" title={value}>
        {value}
      </span>
      <span className="clip muted" title={error}>
        {error}
      </span>
    </div>
  );
}

function Planned({ step }: { step: Schemas["RetryStep"] }) {
  const { key, isCertain, keepsKey, resumesRunId, cost, durationMs } = step;
  const how = resumesRunId ? "its child resumes; " : keepsKey ? "same idempotency key; " : "";
  const reason = how + step.reason;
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
