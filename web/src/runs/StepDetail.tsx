// Shows one step of a run: its result, its usage, its attempts and the events that it reported.

import type { Event } from "@sdk/types";
import { oneLine } from "../json/text";
import { JsonView } from "../ui/Editor";
import { formatClock, formatCount, formatDuration, formatInstant } from "../ui/format";
import { Failure } from "../ui/Notice";
import { Facts, Panel } from "../ui/Page";
import { Status } from "../ui/Status";
import { useNowMs } from "../ui/Time";
import { durationMsOf, metricsOf, progressOf, type StepLog } from "./log";
import { RunLink } from "./RunTable";
import { stepFacts } from "./usage";

const MAX_REPORTS = 500;
const SKIP_REASONS: Record<string, string> = {
  condition: "Its condition was false",
  dependency_skipped: "A step that it depends on was skipped",
  dependency_failed: "A step that it depends on failed",
  cancelled: "The run was cancelled",
  limit: "The run reached a limit",
};

export function StepDetail({ name, step, onClose }: { name: string; step?: StepLog; onClose: () => void }) {
  return (
    <Panel label="Step" title={name} badge={<Status status={step?.status ?? "pending"} />} onClose={onClose}>
      {step?.failure ? (
        <>
          <Failure text={step.failure.error} />
          {step.failure.value !== undefined && <JsonView label="Item" value={step.failure.value} />}
        </>
      ) : step ? (
        <Details step={step} />
      ) : (
        <p className="muted">It has not begun.</p>
      )}
    </Panel>
  );
}

function Details({ step }: { step: StepLog }) {
  const nowMs = useNowMs();
  const all = (...types: string[]) => step.events.filter(({ type }) => types.includes(type));
  const last = (...types: string[]) => all(...types).at(-1)?.data;
  const completed = last("step_completed");
  const failed = last("step_failed");
  const latest = step.events.at(-1);
  const error = failed?.error ?? (latest?.type === "budget_reached" && latest.data.error);
  const durationMs = durationMsOf(step, nowMs);
  const reason = last("step_skipped")?.reason as string | undefined;
  const spawns = step.type === "pipeline" || step.type === "workflow";
  const child =
    last("child_started")?.runId ?? (spawns && (completed?.output as { runId?: string } | null)?.runId);
  const trace = last("step_failed", "step_retrying")?.trace;
  const reports = all("step_reported");

  return (
    <>
      {typeof error === "string" && <Failure text={error} />}
      <Facts
        facts={{
          Type: step.type,
          Began: step.spans[0] && step.events[0] && formatInstant(step.events[0].createdAt),
          Duration: durationMs !== undefined && formatDuration(durationMs),
          Items: step.items && progressOf(step),
          Skipped: reason && (SKIP_REASONS[reason] ?? reason.replaceAll("_", " ")),
          "On error": !!failed?.continued && "The run went on",
          Source:
            step.status === "reused"
              ? "The run that this one retries"
              : !!completed?.cached && "A checkpoint",
          Child: typeof child === "string" && <RunLink runId={child} />,
          ...stepFacts(metricsOf(step)),
        }}
      />
      {completed && <JsonView label="Output" value={completed.output} />}
      <Lines title="Earlier attempts" events={all("step_retrying", "step_interrupted")}>
        {({ attempt, error = "It was cut off, and began again" }) => `Attempt ${attempt}: ${error}`}
      </Lines>
      <Lines
        title={
          reports.length > MAX_REPORTS
            ? `The last ${MAX_REPORTS} of ${formatCount(reports.length)} reports`
            : "Reports"
        }
        events={reports.slice(-MAX_REPORTS)}
      >
        {({ line, data }) => (data === undefined ? `${line}` : `${line} ${oneLine(data)}`)}
      </Lines>
      {typeof trace === "string" && (
        <details>
          <summary>Traceback</summary>
          <pre className="verbatim mono">{trace}</pre>
        </details>
      )}
    </>
  );
}

function Lines({
  title,
  events,
  children,
}: {
  title: string;
  events: Event[];
  children: (data: Event["data"]) => string;
}) {
  if (!events.length) return null;
  return (
    <section>
      <h3>{title}</h3>
      <ul className="lines">
        {events.map(({ seq, createdAt, data }) => (
          <li key={seq}>
            <time className="muted">{formatClock(createdAt)}</time>
            <span className="verbatim">{children(data)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
