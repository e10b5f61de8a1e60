// Chooses which steps and links of a large graph get DOM elements. The rest are out of view or too small.

import { type Point, STEP } from "./layout";
import type { GraphStep } from "./steps";

const MAX_NODES = 160;
const MAX_LINKS = 160;

export type Link = readonly [from: number, to: number];
export type Area = readonly [left: number, top: number, right: number, bottom: number];

export interface Scene {
  steps: number[];
  links: Link[];
  /** Whether too many steps are in view, so that they are only sketched. */
  isSketch: boolean;
}

export const isLarge = (steps: readonly GraphStep[]) => steps.length > MAX_NODES;

export function linksOf(steps: readonly GraphStep[]): Link[] {
  return steps.flatMap(({ parents }, to) => parents.map((from) => [from, to] as const));
}

export function isWithin({ x, y }: Point, [left, top, right, bottom]: Area): boolean {
  return x + STEP.width > left && x < right && y + STEP.height > top && y < bottom;
}

/**
 * Chooses what to draw. If there are too many links, the selected step's come first, and then those with both
 * ends in view.
 */
export function sceneOf(positions: readonly Point[], links: Link[], area: Area, selected?: number): Scene {
  const inView = new Set([...positions.keys()].filter((index) => isWithin(positions[index] as Point, area)));
  if (inView.size > MAX_NODES) return { steps: [], links: [], isSketch: true };
  const weight = (link: Link) =>
    link.reduce((sum, end) => sum + (end === selected ? 3 : +inView.has(end)), 0);
  const kept = links
    .filter(weight)
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, MAX_LINKS);
  return {
    steps: [...new Set([...inView, ...kept.flat()])].sort((a, b) => a - b),
    links: kept,
    isSketch: false,
  };
}
