// Shows times and durations that update as the clock runs.

import { staleness } from "../api/staleness";
import { Store, useStore } from "../api/store";
import { formatDuration, formatInstant } from "./format";

const tick = new Store(0);
setInterval(() => tick.set(tick.get() + 1), 1000);

function useClockMs(): number {
  useStore(tick);
  return Date.now();
}

/** Returns the current time or, while the page is stale, the time at which its data was read. */
export function useNowMs(): number {
  const clockMs = useClockMs();
  return useStore(staleness)?.asOfMs ?? clockMs;
}

export function Time({ at }: { at: string | null | undefined }) {
  const nowMs = useClockMs();
  if (!at) return <span className="muted">–</span>;
  const agoMs = nowMs - Date.parse(at);
  const span = formatDuration(Math.abs(agoMs), agoMs < -60_000 ? 2 : 1);
  return (
    <time dateTime={at} title={formatInstant(at)}>
      {Math.abs(agoMs) < 1000 ? "just now" : agoMs > 0 ? `${span} ago` : `in ${span}`}
    </time>
  );
}

export function Elapsed({ from, to }: { from: string | null; to: string | null }) {
  const nowMs = useNowMs();
  if (!from) return <span className="muted">–</span>;
  return formatDuration((to ? Date.parse(to) : nowMs) - Date.parse(from));
}
