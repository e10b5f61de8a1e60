// One run in a work's history: each step's duration and cost, and the changelog.

import type { Schemas } from "@sdk/types";
import { useState } from "react";
import { RunLink } from "../runs/RunTable";
import { costOf } from "../runs/usage";
import { Choice } from "../ui/Button";
import { formatClock, formatCost, formatDuration, formatInstant } from "../ui/format";
import { Status, StatusIcon } from "../ui/Status";
import { type Column, Table } from "../ui/Table";

type Step = [key: string, state: Schemas["StepState"]];

function stepColumns(longestMs: number): Column<Step>[] {
  const cost = ([, { metrics }]: Step) => costOf(metrics ? [metrics] : []);
  return [
    {
      title: "Step",
      cell: ([key, { status, cached }]) => (
        <span className="row">
          <StatusIcon status={status} /> {key} {cached && <span className="badge">checkpoint</span>}
        </span>
      ),
    },
    {
      title: "Share of the time",
      kind: "wide",
      cell: ([, { metrics, status }]) =>
        metrics && (
          <i
            className="share"
            data-status={status}
            style={{ width: `${(100 * (metrics.durationMs ?? 0)) / longestMs}%` }}
          />
        ),
    },
    {
      title: "Duration",
      kind: "number",
      cell: ([, { metrics }]) => (metrics ? formatDuration(metrics.durationMs ?? 0) : "–"),
    },
    {
      title: "Cost",
      kind: "number",
      cell: (step) => (cost(step) === undefined ? "–" : formatCost(cost(step) ?? null)),
    },
  ];
}

export function WorkRun({ entry, startsOpen }: { entry: Schemas["HistoryEntry"]; startsOpen: boolean }) {
  const [view, setView] = useState<"Steps" | "Changelog">("Steps");
  const [isOpen, setIsOpen] = useState(startsOpen);
  const steps = Object.entries(entry.steps);
  const longestMs = Math.max(1, ...steps.map(([, { metrics }]) => metrics?.durationMs ?? 0));
  return (
    <details
      className="card work-run"
      open={isOpen}
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
    >
      <summary>
        <Status status={entry.outcome ?? "running"} />
        <span>{formatInstant(entry.createdAt)}</span>
        <span className="clip grow muted">{!isOpen && entry.reason}</span>
        <span>{entry.durationMs !== null && formatDuration(entry.durationMs)}</span>
        {entry.cost !== 0 && <span>{entry.cost === null ? "Cost unknown" : formatCost(entry.cost)}</span>}
      </summary>
      {isOpen && (
        <div className="stack">
          {entry.reason && <p className="verbatim sentence">{entry.reason}</p>}
          <div className="row spread">
            <Choice label="View" options={["Steps", "Changelog"]} chosen={view} onChoose={setView} />
            <RunLink runId={entry.runId} />
          </div>
          {view === "Steps" ? (
            <Table items={steps} columns={stepColumns(longestMs)} keyOf={([key]) => key} />
          ) : (
            <ul className="lines">
              {entry.changelog.map(({ at, step, status, message }, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: lines are only ever added at the end
                <li key={index}>
                  <time className="muted">{formatClock(at)}</time>
                  <span className="verbatim">
                    <strong>{step ?? "The run"}</strong>{" "}
                    {status && <span data-status={status}>{status}</span>} {message}
                  </span>
                </li>
              ))}
            </ul>
          )}
        </div>
      )}
    </details>
  );
}
