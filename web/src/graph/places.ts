// Finds room for a step among those that are already placed.

import { PITCH, type Point, STEP } from "./layout";

const GAP_PX = 16;

export class Places {
  /** The points by their cell of a grid, so that a search looks only at neighbours. */
  readonly #cells = new Map<string, Point[]>();
  /** For each point that was asked for, how many places around it are known to be taken. */
  readonly #tried = new Map<string, number>();

  constructor(taken: readonly Point[]) {
    for (const point of taken) this.#take(point);
  }

  /** The point itself if it is free, or else the nearest free place to its right or left. */
  takeBeside({ x, y }: Point): Point {
    const key = `${x},${y}`;
    const place = (turn: number) => ({ x: x + (turn % 2 ? 1 : -1) * Math.ceil(turn / 2) * PITCH.x, y });
    let turn = this.#tried.get(key) ?? 0;
    while (!this.#isFree(place(turn))) turn++;
    this.#tried.set(key, turn + 1);
    return this.#take(place(turn));
  }

  #take(point: Point): Point {
    const cell = cellOf(point, 0, 0);
    this.#cells.set(cell, [...(this.#cells.get(cell) ?? []), point]);
    return point;
  }

  #isFree(point: Point): boolean {
    const near = [-1, 0, 1].flatMap((across) =>
      [-1, 0, 1].flatMap((down) => this.#cells.get(cellOf(point, across, down)) ?? []),
    );
    return near.every(
      ({ x, y }) =>
        Math.abs(x - point.x) >= STEP.width + GAP_PX || Math.abs(y - point.y) >= STEP.height + GAP_PX,
    );
  }
}

const cellOf = ({ x, y }: Point, across: number, down: number) =>
  `${Math.floor(x / PITCH.x) + across},${Math.floor(y / PITCH.y) + down}`;
