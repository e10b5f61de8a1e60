import { expect, test } from "vitest";
import { type Page, type RowRange, reread } from "./paging";

/** Lists these numbers, highest first and two to a page, as the server lists runs. */
async function listed(numbers: number[], old: Page<number>[], range: RowRange, addsPage = false) {
  const asked: (string | null)[] = [];
  const pages = await reread(old, range, addsPage, async (cursor) => {
    asked.push(cursor);
    const rest = numbers.filter((number) => number < Number(cursor ?? Infinity));
    return { data: rest.slice(0, 2), cursor: rest.length > 2 ? String(rest[1]) : null };
  });
  return { rows: pages.flatMap(({ data }) => data), asked };
}

const LOADED = [8, 6, 4].map((first) => ({ data: [first, first - 1], cursor: String(first - 1) }));

test("only the pages in view are read again", async () => {
  const result = await listed([9, 8, 7, 6, 5, 4, 3, 2], LOADED, [2, 3]);
  expect(result).toEqual({ rows: [8, 7, 6, 5, 4, 3], asked: ["7"] });
});

test("no row is missed or repeated when rows come and go", async () => {
  expect((await listed([9, 8, 7, 6, 5, 4, 3, 2], LOADED, [0, 1])).rows).toEqual([9, 8]);
  expect((await listed([8, 7, 5, 4, 3, 2], LOADED, [2, 3])).rows).toEqual([8, 7, 5, 4]);
  expect((await listed([8], LOADED, [0, Infinity])).rows).toEqual([8]);
});

test("one more page follows those that are loaded", async () => {
  expect((await listed([8, 7, 6, 5, 4, 3, 2], LOADED, [4, 5], true)).rows).toEqual([8, 7, 6, 5, 4, 3, 2]);
});
