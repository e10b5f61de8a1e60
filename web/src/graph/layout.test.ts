import { expect, test } from "vitest";
import { layOut, type Point, STEP } from "./layout";

function randomGraph(seed: number, hasCycles: boolean): number[][] {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const count = 1 + below(80);
  return Array.from({ length: count }, (_, step) => [
    ...new Set(
      Array.from({ length: step || hasCycles ? below(3) : 0 }, () => below(hasCycles ? count : step)),
    ),
  ]);
}

const overlap = (a: Point, b: Point) => Math.abs(a.x - b.x) < STEP.width && Math.abs(a.y - b.y) < STEP.height;
const SEEDS = Array.from({ length: 200 }, (_, index) => index + 1);

test.each([false, true])("no two steps overlap (cycles: %s)", (hasCycles) => {
  for (const seed of SEEDS) {
    const positions = layOut(randomGraph(seed, hasCycles));
    expect(
      positions.filter(
        (a, index) => !Number.isFinite(a.x + a.y) || positions.slice(0, index).some((b) => overlap(a, b)),
      ),
    ).toEqual([]);
  }
});

test("a step is below all that it depends on", () => {
  for (const seed of SEEDS) {
    const graph = randomGraph(seed, false);
    const ys = layOut(graph).map(({ y }) => y);
    expect(
      graph.every((parents, step) =>
        parents.every((parent) => (ys[parent] as number) < (ys[step] as number)),
      ),
    ).toBe(true);
  }
});

test("a link that passes a step does not hide behind it", () => {
  const [first, middle, last] = layOut([[], [0], [0, 1]]) as [Point, Point, Point];
  expect(Math.abs(middle.x - (first.x + last.x) / 2)).toBeGreaterThan(STEP.width / 2);
});
