// The Gantt timeline: a row for each step, and a bar for each attempt, back-off and wait.

import { ChevronDown, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import { useMemo, useState } from "react";
import { oneLine } from "../json/text";
import { Button } from "../ui/Button";
import { formatDuration } from "../ui/format";
import { useQueryText } from "../ui/place";
import { Rows } from "../ui/Rows";
import { mentions, Search } from "../ui/Search";
import { StatusIcon } from "../ui/Status";
import { useNowMs } from "../ui/Time";
import { Axis, type Window } from "./Axis";
import { durationMsOf, progressOf, type Span, type StepLog, withFailedItems } from "./log";
import type { ViewProps } from "./view";

const LEGEND = { completed: "Attempt", failed: "Failed", backoff: "Back-off", waiting: "Wait" };
const OPEN_UP_TO_ITEMS = 50;

export function Timeline({ log, seq, selected, onSelect }: ViewProps) {
  const [sought, setSought] = useQueryText("find");
  const [only, setOnly] = useQueryText("only");
  const onlyTrouble = only === "failed";
  const [opened, setOpened] = useState(new Map<string, boolean>());
  const [zoom, setZoom] = useState<Window>();
  // A map's size is known when it begins, so a map never collapses while the user is watching it.
  const isOpen = (step: StepLog) => opened.get(step.key) ?? (step.items?.total ?? 0) <= OPEN_UP_TO_ITEMS;

  // biome-ignore lint/correctness/useExhaustiveDependencies: the log grows in place
  const rows = useMemo(() => {
    const unfold = (step: StepLog): StepLog | StepLog[] =>
      step.inner.length && isOpen(step) ? [step, ...step.inner.flatMap(unfold)] : step;
    if (!sought && !onlyTrouble) return withFailedItems(log, log.steps.flatMap(unfold));
    const fits = (step: StepLog) =>
      (!onlyTrouble || step.status === "failed" || step.attempts > 1) &&
      mentions(`${step.key} ${itemPreview(step)}`, sought);
    return withFailedItems(log, [...log.byKey.values()]).filter(fits);
  }, [log, seq, sought, onlyTrouble, opened]);

  // The server's clock may be ahead of the browser's.
  const [fromMs = 0, lastMs = 0] = [log.start ?? log.events[0], log.events.at(-1)].map(
    (event) => event && Date.parse(event.createdAt),
  );
  const nowMs = Math.max(useNowMs(), lastMs);
  const shown = zoom ?? { fromMs, toMs: Math.max(fromMs + 1, log.end ? lastMs : nowMs) };
  const spans = log.byKey.get(selected ?? "")?.spans ?? [];

  function zoomToStep() {
    const from = spans[0]?.fromMs ?? fromMs;
    const to = spans.at(-1)?.toMs ?? nowMs;
    const marginMs = Math.max(1, (to - from) / 10);
    setZoom({ fromMs: Math.max(fromMs, from - marginMs), toMs: to + marginMs });
  }

  return (
    <div className="list" data-ended={!!log.end}>
      <div className="list-tools">
        <Search label="Filter the steps" value={sought} onType={setSought} />
        <label className="row">
          <input
            type="checkbox"
            checked={onlyTrouble}
            onChange={(event) => setOnly(event.target.checked ? "failed" : "")}
          />
          Failed or retried
        </label>
        <ul className="legend grow" aria-label="Legend">
          {Object.entries(LEGEND).map(([kind, label]) => (
            <li key={kind}>
              <i className="bar" data-kind={kind} /> {label}
            </li>
          ))}
        </ul>
        <Button
          icon={ZoomIn}
          tone="quiet"
          label="Zoom to the selected step"
          disabled={!spans.length}
          onClick={zoomToStep}
        />
        <Button
          icon={ZoomOut}
          tone="quiet"
          label="Show the whole run"
          disabled={!zoom}
          onClick={() => setZoom(undefined)}
        />
      </div>
      <div className="list-head gantt-row" aria-hidden>
        <span>Step</span>
        <Axis originMs={fromMs} shown={shown} onZoom={setZoom} />
        <span>Duration</span>
      </div>
      {!rows.length && (
        <p className="list-empty">{log.steps.length ? "No step fits the filter." : "No step has begun."}</p>
      )}
      <Rows label="Timeline" items={rows} heightPx={30}>
        {(step) => {
          const durationMs = durationMsOf(step, nowMs);
          return (
            <>
              <button
                type="button"
                className="gantt-row"
                aria-pressed={step.key === selected}
                onClick={() => onSelect(step.key)}
              >
                <span className="row" style={{ paddingLeft: step.depth * 14 }}>
                  <StatusIcon status={step.status} />
                  <span className="clip" title={step.key}>
                    {step.key}
                  </span>
                  {step.failure ? (
                    <span className="clip mono muted item-value">{itemPreview(step)}</span>
                  ) : (
                    <small>{progressOf(step)}</small>
                  )}
                </span>
                <span className="track">
                  {step.failure && (
                    <span className="clip item-error" data-status="failed">
                      {withoutKey(step.failure.error).slice(0, 300)}
                    </span>
                  )}
                  {step.spans.map((span, index) => (
                    // biome-ignore lint/suspicious/noArrayIndexKey: spans are only ever added at the end
                    <Bar key={index} span={span} shown={shown} nowMs={nowMs} />
                  ))}
                </span>
                <span className="muted">
                  {durationMs === undefined ? step.status : formatDuration(durationMs)}
                </span>
              </button>
              {step.inner.length > 0 && (
                <Button
                  icon={isOpen(step) ? ChevronDown : ChevronRight}
                  tone="quiet"
                  label={`The steps inside ${step.key}`}
                  aria-expanded={isOpen(step)}
                  onClick={() => setOpened(new Map(opened).set(step.key, !isOpen(step)))}
                />
              )}
            </>
          );
        }}
      </Rows>
    </div>
  );
}

/** Removes the step's key from an error, because the row already names the item and has little room. */
const withoutKey = (error: string) => error.replace(/^(step|the output of) '[^']*' failed: /, "");

function itemPreview({ failure }: StepLog): string {
  return failure?.value === undefined ? "" : oneLine(failure.value).slice(0, 300);
}

function Bar({
  span: { kind, label, fromMs, toMs },
  shown,
  nowMs,
}: {
  span: Span;
  shown: Window;
  nowMs: number;
}) {
  const endMs = toMs ?? nowMs;
  if (endMs < shown.fromMs || fromMs > shown.toMs) return null;
  const percent = (atMs: number) =>
    Math.min(100, Math.max(0, (100 * (atMs - shown.fromMs)) / (shown.toMs - shown.fromMs)));
  const style = { left: `${percent(fromMs)}%`, width: `${percent(endMs) - percent(fromMs)}%` };
  return (
    <i className="bar" data-kind={kind} style={style} title={`${label}: ${formatDuration(endMs - fromMs)}`} />
  );
}
