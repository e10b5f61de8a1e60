// Tracks whether the page is stale, which it is while a polled query fails or gets no reply.

import type { Query } from "@tanstack/react-query";
import { queries } from "./queries";
import { Store } from "./store";

const OVERDUE_MS = 8000;

export interface Staleness {
  /** When the oldest data on the page was read. */
  asOfMs: number;
  reason: string;
}

/** Undefined while the page is up to date. */
export const staleness = new Store<Staleness | undefined>(undefined);

/** The queries that have not succeeded since they were last sent. */
const unanswered = new Map<Query, { askedMs: number; error?: Error }>();

function judge(): void {
  let oldest: Staleness | undefined;
  for (const [query, { askedMs, error }] of unanswered) {
    const asOfMs = query.state.dataUpdatedAt;
    const isRepeated = query.observers.some(({ options }) => options.refetchInterval);
    const isStale = asOfMs && isRepeated && (error || Date.now() - askedMs > OVERDUE_MS);
    if (isStale && asOfMs < (oldest?.asOfMs ?? Infinity))
      oldest = { asOfMs, reason: error?.message ?? "the server has not answered" };
  }
  const known = staleness.get();
  if (oldest?.asOfMs !== known?.asOfMs || oldest?.reason !== known?.reason) staleness.set(oldest);
}

queries.getQueryCache().subscribe((event) => {
  const { query } = event;
  if (event.type === "updated") {
    const { action } = event;
    const known = unanswered.get(query) ?? { askedMs: Date.now() };
    if (action.type === "success") unanswered.delete(query);
    else if (action.type === "fetch") unanswered.set(query, known);
    else if (action.type === "failed" || action.type === "error")
      unanswered.set(query, { ...known, error: action.error });
  } else if (event.type === "removed" || (event.type === "observerRemoved" && !query.observers.length)) {
    unanswered.delete(query);
  } else return;
  queueMicrotask(judge); // The cache also changes while React renders.
});
setInterval(judge, 1000);
