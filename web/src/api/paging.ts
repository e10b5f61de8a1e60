// Refreshes a paged list, at a cost that depends on the rows in view and not on the rows loaded.

export interface Page<T> {
  data: T[];
  /** Where the next page starts. Null at the end of the list. */
  cursor: string | null;
}

/** The indexes of a first and a last row. */
export type RowRange = [first: number, last: number];

function pageOf(pages: Page<unknown>[], row: number): number {
  let rows = 0;
  const index = pages.findIndex(({ data }) => {
    rows += data.length;
    return rows > row;
  });
  return index < 0 ? Math.max(0, pages.length - 1) : index;
}

/**
 * Reads the pages that hold `range`, and with `addsPage` every later one and one more.
 *
 * Each page starts where the one before it ends, so no row is missed or repeated. When the last page
 * that was read no longer ends where it did, the pages after it are dropped, to be loaded again.
 */
export async function reread<T>(
  old: Page<T>[],
  range: RowRange,
  addsPage: boolean,
  read: (cursor: string | null) => Promise<Page<T>>,
): Promise<Page<T>[]> {
  const pages = old.slice(0, pageOf(old, range[0]));
  const count = 1 + (addsPage ? old.length : pageOf(old, range[1]));
  let cursor = pages.at(-1)?.cursor ?? null;
  do {
    const page = await read(cursor);
    pages.push(page);
    cursor = page.cursor;
  } while (cursor !== null && pages.length < count);
  return cursor !== null && cursor === old[count - 1]?.cursor ? [...pages, ...old.slice(count)] : pages;
}
