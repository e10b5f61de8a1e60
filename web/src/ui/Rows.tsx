// A list of any length, of which only the rows in view exist.

import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

const NEAR_END = 60;

interface RowsProps<T> {
  label: string;
  items: readonly T[];
  heightPx: number;
  /** Its rows hold nothing to focus, so it takes the focus itself, for the keys that scroll. */
  isPlain?: boolean;
  children: (item: T) => ReactNode;
  onNearEnd?: () => void;
  onTop?: () => void;
}

export function Rows<T>({ label, items, heightPx, isPlain, children, onNearEnd, onTop }: RowsProps<T>) {
  const ref = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => ref.current,
    estimateSize: () => heightPx,
    overscan: 6,
  });
  const rows = virtualizer.getVirtualItems();
  const isNearEnd = (rows.at(-1)?.index ?? 0) > items.length - NEAR_END;
  useEffect(() => {
    if (isNearEnd) onNearEnd?.();
  });
  return (
    <div
      className="rows"
      ref={ref}
      tabIndex={isPlain ? 0 : undefined}
      onScroll={(event) => event.currentTarget.scrollTop || onTop?.()}
    >
      <ul aria-label={label} style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => (
          <li
            key={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            style={{ top: start, height: heightPx }}
          >
            {children(items[index] as T)}
          </li>
        ))}
      </ul>
    </div>
  );
}
