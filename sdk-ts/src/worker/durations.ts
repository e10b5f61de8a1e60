// Parses durations as people write them.

import { InvalidError } from "../errors.js";

/** Seconds, or text such as "500ms", "30s" or "1h30m". */
export type Duration = number | string;

const UNITS_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const TERM = /(\d*\.?\d+) *(ms|[dhms])/g;

export function durationMs(duration: Duration, what: string): number {
  if (typeof duration === "number" && duration >= 0 && duration < Infinity) return Math.ceil(duration * 1000);
  const text = typeof duration === "string" ? duration.trim().replace(/^[\d.]+$/, "$&s") : "";
  if (!text || text.replace(TERM, "").trim()) {
    throw new InvalidError(`${what} must be a number of seconds, or text such as "1h30m", not '${duration}'`);
  }
  const termsMs = [...text.matchAll(TERM)].map(
    ([, n, unit]) => Number(n) * UNITS_MS[unit as keyof typeof UNITS_MS],
  );
  return Math.ceil(termsMs.reduce((sum, termMs) => sum + termMs));
}
