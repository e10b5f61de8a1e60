// The timeline's scale. Dragging along it zooms in.

import { type PointerEvent, useState } from "react";
import { formatDuration } from "../ui/format";

export interface Window {
  fromMs: number;
  toMs: number;
}

const MAX_TICKS = 6;
const DAY_MS = 86_400_000;
const PITCHES_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200].map(
    (seconds) => seconds * 1000,
  ),
  ...[1, 2, 5, 10, 30, 100, 365].map((days) => days * DAY_MS),
];

export function Axis({
  originMs,
  shown,
  onZoom,
}: {
  originMs: number;
  shown: Window;
  onZoom: (to: Window) => void;
}) {
  /** Where a drag began and where it is now, as fractions of the axis's width. */
  const [drag, setDrag] = useState<[number, number]>();
  const startMs = shown.fromMs - originMs;
  const lengthMs = shown.toMs - shown.fromMs;
  const pitchMs = PITCHES_MS.find((pitch) => lengthMs / pitch <= MAX_TICKS) ?? lengthMs;
  const ticks = Array.from(
    { length: MAX_TICKS },
    (_, index) => (Math.ceil(startMs / pitchMs) + index) * pitchMs,
  );
  const [left, right] = drag ? [Math.min(...drag), Math.max(...drag)] : [0, 0];

  function share({ clientX, currentTarget }: PointerEvent): number {
    const box = currentTarget.getBoundingClientRect();
    return Math.min(1, Math.max(0, (clientX - box.left) / box.width));
  }
  return (
    <span
      className="axis"
      title="Drag to zoom in"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag([share(event), share(event)]);
      }}
      onPointerMove={(event) => drag && setDrag([drag[0], share(event)])}
      onPointerUp={() => {
        const fromMs = shown.fromMs + left * lengthMs;
        if (right - left > 0.005) onZoom({ fromMs, toMs: fromMs + Math.max(1, (right - left) * lengthMs) });
        setDrag(undefined);
      }}
    >
      {ticks
        .filter((tickMs) => tickMs < startMs + lengthMs * 0.94)
        .map((tickMs) => (
          <span key={tickMs} style={{ left: `${(100 * (tickMs - startMs)) / lengthMs}%` }}>
            {/* Far into a long run, neighbouring ticks would all round to the same label. */}
            {tickMs === ticks[0] || startMs < 100 * pitchMs
              ? tickMs
                ? formatDuration(tickMs)
                : "0"
              : `+${formatDuration(tickMs - (ticks[0] ?? 0))}`}
          </span>
        ))}
      {drag && <i style={{ left: `${left * 100}%`, width: `${(right - left) * 100}%` }} />}
    </span>
  );
}
