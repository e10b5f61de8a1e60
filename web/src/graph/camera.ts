// Tracks and moves the part of the graph that is in view.

import { useReactFlow, type Viewport } from "@xyflow/react";
import { type RefObject, useMemo } from "react";
import { type Area, isWithin } from "./culling";
import { type Point, STEP } from "./layout";

export const MIN_ZOOM = 0.02;
export const READABLE_ZOOM = 0.8;
const MARGIN_PX = 56;
const GRID_PX = 160;

export function useCamera(frame: RefObject<HTMLElement | null>) {
  const flow = useReactFlow();
  return useMemo(() => {
    const size = () => ({ width: frame.current?.clientWidth ?? 0, height: frame.current?.clientHeight ?? 0 });

    /**
     * Fits the graph in view. A long, narrow graph is shown from its top, as all of it would be too small.
     */
    function fit(positions: readonly Point[]): void {
      if (!positions.length) return;
      const [left, right] = extent(positions, "x", STEP.width);
      const [top, bottom] = extent(positions, "y", STEP.height);
      const { width, height } = size();
      const across = (width - MARGIN_PX) / (right - left);
      const down = (height - 2 * MARGIN_PX) / (bottom - top);
      const isThread = down < READABLE_ZOOM / 2 && down < across / 4;
      const zoom = Math.max(MIN_ZOOM, Math.min(1, across, isThread ? 1 : down));
      const y = Math.max(MARGIN_PX, (height - (bottom - top) * zoom) / 3) - top * zoom;
      flow.setViewport({ x: (width - (left + right) * zoom) / 2, y, zoom });
    }

    /** Brings a step into view. The view moves only if the step cannot be read where it is. */
    function reveal(at: Point): void {
      const { x, y, zoom } = flow.getViewport();
      const { width, height } = size();
      const inner: Area = [
        -x / zoom + STEP.width,
        -y / zoom + STEP.height,
        (width - x) / zoom - STEP.width,
        (height - y) / zoom - STEP.height,
      ];
      if (zoom >= READABLE_ZOOM / 2 && isWithin(at, inner)) return;
      flow.setCenter(at.x + STEP.width / 2, at.y + STEP.height / 2, { zoom: Math.max(zoom, READABLE_ZOOM) });
    }

    /** The area in view, rounded outwards so that it stays the same through a small move. */
    function areaOf({ x, y, zoom }: Viewport): Area {
      const { width, height } = size();
      const grid = 2 ** Math.round(Math.log2(GRID_PX / zoom));
      const before = (px: number) => Math.floor(px / zoom / grid) * grid;
      const after = (px: number) => Math.ceil(px / zoom / grid) * grid;
      return [before(-x), before(-y), after(width - x), after(height - y)];
    }

    return { fit, reveal, areaOf };
  }, [flow, frame]);
}

function extent(positions: readonly Point[], axis: "x" | "y", size: number): [number, number] {
  const all = positions.map((at) => at[axis]);
  return [all.reduce((a, b) => Math.min(a, b)), all.reduce((a, b) => Math.max(a, b)) + size];
}
