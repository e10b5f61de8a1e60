// Places steps in layers from top to bottom, in close to linear time. dagre does not finish 6,000 links in 40 s.

export interface Point {
  x: number;
  y: number;
}

export const STEP = { width: 208, height: 52 };
export const PITCH = { x: STEP.width + 24, y: STEP.height + 44 };

const MAX_LANES = 2000;
const MIN_ROW = 12;

/** A step, or a lane that keeps room for a link which passes through the layer. */
interface Slot {
  above: Slot[];
  below: Slot[];
  isStep: boolean;
  x: number;
  y: number;
}

/** `parents` has, for each step, the indexes of those that it depends on. They may form cycles. */
export function layOut(parents: readonly (readonly number[])[]): Point[] {
  const ranks = rank(parents);
  const layers: Slot[][] = [];
  const addSlot = (layer: number, isStep: boolean): Slot => {
    const slot = { above: [], below: [], isStep, x: 0, y: 0 };
    layers[layer] ??= [];
    layers[layer].push(slot);
    return slot;
  };
  const steps = ranks.map((layer) => addSlot(layer, true));
  const links = parents.flatMap((each, to) =>
    each.map((from) => ({ from, to, first: ranks[from] ?? 0, span: (ranks[to] ?? 0) - (ranks[from] ?? 0) })),
  );
  const hasLanes = links.reduce((lanes, { span }) => lanes + Math.max(0, span - 1), 0) <= MAX_LANES;
  for (const { from, to, first, span } of links.filter(({ span }) => span > 0)) {
    const lanes = Array.from({ length: hasLanes ? span - 1 : 0 }, (_, index) =>
      addSlot(first + 1 + index, false),
    );
    ([steps[from], ...lanes, steps[to]] as Slot[]).reduce((upper, lower) => {
      upper.below.push(lower);
      lower.above.push(upper);
      return lower;
    });
  }
  for (const layer of layers) place(layer, "above");
  for (const layer of layers.toReversed()) place(layer, "below");
  let y = 0;
  for (const layer of layers) y = stack(layer, y);
  return steps.map(({ x, y }) => ({ x: Math.round(x), y }));
}

/**
 * Each step's longest distance from a root. When a cycle blocks every step, the first blocked one is ranked
 * next.
 */
function rank(parents: readonly (readonly number[])[]): number[] {
  const children = parents.map((): number[] => []);
  for (const [step, each] of parents.entries()) for (const parent of each) children[parent]?.push(step);
  const unmet = parents.map((each) => each.length);
  const ranks = parents.map(() => 0);
  const ready = new Set([...unmet.keys()].filter((step) => !unmet[step]));
  let done = 0;
  let blocked = 0;
  const unblock = () => {
    while (ready.has(blocked)) blocked++;
    if (blocked < parents.length) ready.add(blocked);
  };
  if (!ready.size) unblock();
  for (const step of ready) {
    for (const child of children[step] ?? []) {
      if (ready.has(child)) continue;
      ranks[child] = Math.max(ranks[child] ?? 0, (ranks[step] ?? 0) + 1);
      unmet[child] = (unmet[child] ?? 0) - 1;
      if (!unmet[child]) ready.add(child);
    }
    if (++done === ready.size) unblock();
  }
  return ranks;
}

/** Places each slot as near to the middle of its neighbours as it can. Slots that collide move as a block. */
function place(layer: Slot[], side: "above" | "below"): void {
  for (const slot of layer) {
    if (slot[side].length) slot.x = slot[side].reduce((sum, { x }) => sum + x, 0) / slot[side].length;
  }
  layer.sort((a, b) => a.x - b.x);
  const blocks: { count: number; left: number }[] = [];
  for (const { x } of layer) {
    let block = { count: 1, left: x };
    for (
      let last = blocks.at(-1);
      last && last.left + last.count * PITCH.x > block.left;
      last = blocks.at(-1)
    ) {
      const count = last.count + block.count;
      block = {
        count,
        left: (last.left * last.count + (block.left - last.count * PITCH.x) * block.count) / count,
      };
      blocks.pop();
    }
    blocks.push(block);
  }
  const places = blocks.flatMap(({ count, left }) =>
    Array.from({ length: count }, (_, index) => left + index * PITCH.x),
  );
  for (const [index, slot] of layer.entries()) slot.x = places[index] as number;
}

/**
 * Gives a layer its final positions, and returns the top of the next. A very wide layer is folded into rows.
 */
function stack(layer: Slot[], top: number): number {
  place(layer, "above");
  const steps = layer.filter(({ isStep }) => isStep);
  const perRow = Math.max(MIN_ROW, Math.ceil(Math.sqrt(steps.length * 0.8)));
  const isFolded = steps.length > perRow;
  for (const [index, slot] of steps.entries()) {
    slot.y = top + Math.floor(index / perRow) * PITCH.y;
    if (isFolded) slot.x = ((index % perRow) - (perRow - 1) / 2) * PITCH.x;
  }
  return top + (Math.ceil(steps.length / perRow) + (isFolded ? 1 : 0)) * PITCH.y;
}
