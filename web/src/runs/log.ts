// Groups a run's events by step, for the timeline and the graph.

import type { Event, Schemas } from "@sdk/types";

/** An interval in one step's timeline. */
export interface Span {
  kind: "running" | "completed" | "failed" | "cancelled" | "backoff" | "waiting";
  label: string;
  fromMs: number;
  /** When the span ended. It is undefined while the span is open. */
  toMs?: number;
}

type Status = Schemas["StepStatus"] | "reused";

export interface StepLog {
  key: string;
  type: string;
  status: Status;
  attempts: number;
  spans: Span[];
  events: Event[];
  /** The steps of a map's items or a loop's passes. */
  inner: StepLog[];
  depth: number;
  items?: { total: number | null; ended: number; failed: number };
  /** Only a failed map item has a failure. Runs from older releases did not log the item's value. */
  failure?: { error: string; value: unknown };
  /** The indexes of the top-level steps that ended most recently before this step began. */
  after: number[];
}

interface Meaning {
  status: Status;
  /** The outcome of the attempt that this event ends. */
  outcome?: Span["kind"];
  begins?: Span["kind"];
  label?: string;
}

const MEANINGS: Record<string, Meaning> = {
  step_started: { status: "running", begins: "running" },
  step_completed: { status: "completed", outcome: "completed" },
  step_failed: { status: "failed", outcome: "failed" },
  step_cancelled: { status: "cancelled", outcome: "cancelled" },
  step_skipped: { status: "skipped" },
  step_interrupted: { status: "pending", outcome: "cancelled" },
  step_retrying: { status: "waiting", outcome: "failed", begins: "backoff", label: "Back-off" },
  step_throttled: { status: "waiting", begins: "backoff", label: "Rate limit" },
  wait_created: { status: "waiting", begins: "waiting", label: "Delay" },
  signal_waiting: { status: "waiting", begins: "waiting", label: "Waiting for a signal" },
  approval_requested: { status: "waiting", begins: "waiting", label: "Waiting for approval" },
  child_started: { status: "waiting", begins: "waiting", label: "Waiting for the child" },
  budget_reached: {
    status: "waiting",
    outcome: "cancelled",
    begins: "waiting",
    label: "Waiting for a higher budget",
  },
};
const REUSED: Meaning = { status: "reused" };
const SETTLED = ["completed", "reused", "failed", "cancelled", "skipped"];
const ATTEMPT_ENDS = ["step_completed", "step_failed", "step_retrying", "step_cancelled", "budget_reached"];
const RUN_ENDS = ["run_completed", "run_failed", "run_cancelled"];

export class RunLog {
  readonly events: Event[] = [];
  readonly byKey = new Map<string, StepLog>();
  /** The top-level steps, in the order in which they began. */
  readonly steps: StepLog[] = [];
  /** Failed map items, by keys such as `each[3]`. An item can fail in the map's `output` after its steps completed. */
  readonly failedItems = new Map<string, StepLog>();
  /** The event that began each waiting step's wait, by step key. */
  readonly waits = new Map<string, Event>();
  /** The usage of each attempt. */
  readonly metrics: Schemas["StepMetrics"][] = [];
  /** The step keys of a typed pipeline. */
  stages: string[] | undefined;
  start: Event | undefined;
  /** The event that began undoing the run's steps, after a failure or a cancellation. */
  unwinding: Event | undefined;
  end: Event | undefined;
  /** The latest event that recorded the database's clock going back. */
  rewind: Event | undefined;
  readonly #indexes = new Map<string, number>();
  readonly #justEnded: number[] = [];
  #after: number[] = [];

  add(event: Event): void {
    this.events.push(event);
    if (event.correlationId !== null) this.#addToStep(this.#step(event.correlationId), event);
    else if (event.type === "run_started") this.start = event;
    else if (event.type === "run_unwinding") this.unwinding = event;
    else if (event.type === "clock_moved_back") this.rewind = event;
    else if (RUN_ENDS.includes(event.type)) this.end = event;
    else if (event.type === "run_planned")
      this.stages = (event.data.stages as { key: string }[]).map(({ key }) => key);
  }

  #step(key: string): StepLog {
    const known = this.byKey.get(key);
    if (known) return known;
    const holder = this.byKey.get(key.slice(0, Math.max(0, key.lastIndexOf("["))));
    const group = holder?.items && holder;
    if (this.#justEnded.length) this.#after = this.#justEnded.splice(0);
    const step = newStep(key, group ? group.depth + 1 : 0, this.#after);
    this.byKey.set(key, step);
    if (group) group.inner.push(step);
    else this.#indexes.set(key, this.steps.push(step) - 1);
    return step;
  }

  #addToStep(step: StepLog, event: Event): void {
    const { type, data } = event;
    if (type === "item_ended" && step.items) {
      step.items.ended++;
      if (typeof data.error !== "string") return;
      step.items.failed++;
      const key = `${step.key}[${data.index}]`;
      const failure = { error: data.error, value: data.item };
      this.failedItems.set(key, {
        ...newStep(key, step.depth + 1, []),
        type: "item",
        status: "failed",
        failure,
      });
      return;
    }
    step.events.push(event);
    if (type === "group_started") step.items = { total: data.total as number | null, ended: 0, failed: 0 };
    if (type === "step_started") {
      step.type = data.type as string;
      step.attempts = data.attempt as number;
    }
    this.metrics.push(...usedBy(event));

    const meaning = type === "step_completed" && "reused" in data ? REUSED : MEANINGS[type];
    if (!meaning) return;
    const { status, outcome, begins, label = `Attempt ${step.attempts}` } = meaning;
    const atMs = Date.parse(event.createdAt);
    const last = step.spans.at(-1);
    if (last && last.toMs === undefined) {
      last.toMs = atMs;
      if (last.kind === "running" && outcome) last.kind = outcome;
      else if (last.kind === "running") step.spans.pop(); // The attempt only began a wait or reused a result.
    }
    if (begins) step.spans.push({ kind: begins, label, fromMs: atMs });
    step.status = status;
    if (status === "waiting") this.waits.set(step.key, event);
    else this.waits.delete(step.key);
    const index = this.#indexes.get(step.key);
    if (index !== undefined && SETTLED.includes(status)) this.#justEnded.push(index);
  }
}

function newStep(key: string, depth: number, after: number[]): StepLog {
  return { key, type: "", status: "pending", attempts: 0, spans: [], events: [], inner: [], depth, after };
}

/** Returns the steps, with each failed map item inserted before that item's first step. */
export function withFailedItems({ failedItems }: RunLog, steps: StepLog[]): StepLog[] {
  if (!failedItems.size) return steps;
  const itemOf = ({ key }: StepLog) => failedItems.get(key.slice(0, key.lastIndexOf("]") + 1));
  return [...new Set(steps.flatMap((step) => [itemOf(step) ?? step, step]))];
}

function usedBy({ type, data }: Event): Schemas["StepMetrics"][] {
  return data.metrics && ATTEMPT_ENDS.includes(type) ? [data.metrics] : [];
}

export function metricsOf(step: StepLog): Schemas["StepMetrics"][] {
  return [...step.events.flatMap(usedBy), ...step.inner.flatMap(metricsOf)];
}

/** Returns a step's duration, or undefined if the step never began or was reused. */
export function durationMsOf({ spans }: StepLog, nowMs: number): number | undefined {
  return spans[0] && (spans.at(-1)?.toMs ?? nowMs) - spans[0].fromMs;
}

export function progressOf({ items, attempts }: StepLog): string {
  if (!items) return attempts > 1 ? `${attempts} attempts` : "";
  return `${items.ended}${items.total === null ? "" : `/${items.total}`}${items.failed ? `, ${items.failed} failed` : ""}`;
}
