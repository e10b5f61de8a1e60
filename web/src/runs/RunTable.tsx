import "./runs.css";
import type { RunSummary } from "@sdk/types";
import { Link } from "react-router";
import { runLink } from "../app/links";
import { Status } from "../ui/Status";
import { type Column, Table } from "../ui/Table";
import { Elapsed, Time } from "../ui/Time";

/** The largest number of waits that a run's summary lists. */
const WAITS_LISTED = 20;

/** Returns a note that says which run retried this run, and why it failed or what it waits for. */
export function noteOf({ error, waitingOn, retriedBy }: RunSummary): string {
  const [first, ...others] = waitingOn ?? [];
  const more = others.length
    ? `, and ${others.length + 1 < WAITS_LISTED ? "" : "at least "}${others.length} more`
    : "";
  const why = error ?? (first && `Waiting for ${withoutTime(first.message)}${more}`);
  return [retriedBy && `Retried by ${retriedBy}`, why].filter(Boolean).join(" · ").slice(0, 300);
}

/** Removes the UTC deadline from a wait's message. The server also sends the deadline as a field. */
export const withoutTime = (message: string) => message.replace(/, (at|until) [\d-]+T[\d:.]+Z$/, "");

export function RunLink({ runId }: { runId: string }) {
  return (
    <Link className="mono clip run-id" to={runLink(runId)}>
      {runId}
    </Link>
  );
}

const COLUMNS: Column<RunSummary>[] = [
  { title: "Status", cell: (run) => <Status status={run.status} /> },
  { title: "Run", cell: (run) => <RunLink runId={run.runId} /> },
  { title: "Workflow", cell: (run) => run.workflowName, kind: "minor" },
  { title: "Note", cell: (run) => <span className="clip muted">{noteOf(run)}</span>, kind: "wide" },
  { title: "Created", cell: (run) => <Time at={run.createdAt} />, kind: "number" },
  { title: "Duration", cell: (run) => <Elapsed from={run.startedAt} to={run.completedAt} />, kind: "number" },
];

export function RunTable({ runs, showsWorkflow }: { runs: RunSummary[]; showsWorkflow?: boolean }) {
  const columns = COLUMNS.filter(({ title }) => showsWorkflow || title !== "Workflow");
  return (
    <div className="run-table">
      <Table items={runs} columns={columns} keyOf={(run) => run.runId} />
    </div>
  );
}
