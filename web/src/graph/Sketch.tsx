// Draws a large, zoomed-out graph on one canvas: a box for each step, and a sample of the links.

import { useViewport } from "@xyflow/react";
import { useLayoutEffect, useRef } from "react";
import { useStore } from "../api/store";
import { isDark } from "../app/theme";
import type { Link } from "./culling";
import { type Point, STEP } from "./layout";
import type { GraphStep } from "./steps";

const MAX_LINKS = 200;
const COLOURS = ["pending", "running", "waiting", "completed", "reused", "failed"];

interface SketchProps {
  steps: readonly GraphStep[];
  positions: readonly Point[];
  links: Link[];
}

export function Sketch({ steps, positions, links }: SketchProps) {
  const ref = useRef<HTMLCanvasElement>(null);
  const { x, y, zoom } = useViewport();
  useStore(isDark);

  useLayoutEffect(() => {
    const canvas = ref.current;
    const pen = canvas?.getContext("2d");
    if (!canvas || !pen) return;
    const colours = new Map(
      COLOURS.map((status, at) => [status, getComputedStyle(canvas.children[at] as Element).color]),
    );
    const grey = colours.get("pending") as string;
    const scale = devicePixelRatio;
    canvas.width = canvas.clientWidth * scale;
    canvas.height = canvas.clientHeight * scale;
    pen.setTransform(zoom * scale, 0, 0, zoom * scale, x * scale, y * scale);

    Object.assign(pen, { strokeStyle: grey, globalAlpha: 0.14, lineWidth: 1 / zoom / scale });
    for (let index = 0; index < links.length; index += Math.ceil(links.length / MAX_LINKS)) {
      const [from, to] = (links[index] as Link).map((end) => positions[end]) as [Point, Point];
      pen.beginPath();
      pen.moveTo(from.x + STEP.width / 2, from.y + STEP.height);
      pen.lineTo(to.x + STEP.width / 2, to.y);
      pen.stroke();
    }
    pen.globalAlpha = 0.7;
    for (const [index, { status = "", issues }] of steps.entries()) {
      const at = positions[index] as Point;
      const top = at.y * zoom + y;
      if (top < -STEP.height || top > canvas.height) continue;
      pen.fillStyle = colours.get(issues ? "failed" : status) ?? grey;
      pen.fillRect(at.x, at.y, STEP.width, STEP.height);
    }
  });

  return (
    <canvas
      className="sketch"
      ref={ref}
      role="img"
      aria-label="All the steps. Zoom in, or find one by its id"
    >
      {COLOURS.map((status) => (
        <i key={status} data-status={status} />
      ))}
    </canvas>
  );
}
