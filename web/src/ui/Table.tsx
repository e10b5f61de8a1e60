import type { ReactNode } from "react";
import type { Pages } from "../api/queries";
import { Button } from "./Button";
import { Fault, Pending } from "./Notice";

export interface Column<T> {
  title: string;
  cell: (item: T) => ReactNode;
  /** `minor` is left out on a phone. `actions` shows no title. */
  kind?: "minor" | "number" | "actions" | "wide";
}

interface TableProps<T> {
  items: readonly T[];
  columns: Column<T>[];
  keyOf: (item: T, index: number) => string | number;
}

export function Table<T>({ items, columns, keyOf }: TableProps<T>) {
  return (
    <div className="card table">
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} data-kind={kind}>
                <span className={kind === "actions" ? "unseen" : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item, index) => (
            <tr key={keyOf(item, index)}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} data-kind={kind}>
                  {cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagedProps<T> {
  pages: Pages<T>;
  empty: ReactNode;
}

export function Paged<T>({
  pages,
  empty,
  children,
}: PagedProps<T> & { children: (items: T[]) => ReactNode }) {
  if (!pages.items) return <Pending error={pages.error} />;
  return (
    <>
      <Fault error={pages.error} />
      {pages.items.length ? children(pages.items) : empty}
      {pages.more && (
        <div className="row">
          <Button onClick={pages.more}>Show more</Button>
        </div>
      )}
    </>
  );
}

export function PagedTable<T>({ pages, empty, ...table }: PagedProps<T> & Omit<TableProps<T>, "items">) {
  return (
    <Paged pages={pages} empty={empty}>
      {(items) => <Table items={items} {...table} />}
    </Paged>
  );
}
