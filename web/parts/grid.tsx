// Grids of any length, of which only the rows in view exist.

import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { address, type Query } from "../api";
import { useData, useWindowEvent } from "../hooks";
import { Pending } from "./states";

const GAP = 12;
const HEADER = 100; // What covers the top of the page.

interface Shape {
  width: number; // The least of a cell, on a screen with room for two.
  height: (width: number) => number;
}

interface Props extends Shape {
  count: number;
  cell: (index: number) => ComponentChild;
  // A cell's focus and state stay with its item when that moves.
  idAt: (index: number) => number | string | undefined;
  onView?: (first: number, last: number) => void;
  heading?: (first: number) => ComponentChild;
}

// Arrow keys move among the tiles of a grid. In a field, they stay the field's.
export function moveFocus(event: KeyboardEvent): void {
  const grid = event.currentTarget as HTMLElement;
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step || event.target instanceof HTMLInputElement) return;
  const cells = [...grid.children];
  const next = cells[cells.findIndex((cell) => cell.contains(event.target as Node)) + step];
  next?.querySelector<HTMLElement>("a, button")?.focus();
  event.preventDefault();
}

export function Grid({ count, width, height, cell, idAt, onView, heading }: Props): ComponentChild {
  const frame = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ columns: 1, pitch: 1, row: 0, rows: 0, top: 0 });
  const measure = (): void => {
    const box = frame.current?.getBoundingClientRect();
    if (!box) return;
    const columns = Math.max(Math.floor((box.width + GAP) / (width + GAP)), 2);
    const pitch = Math.round(height((box.width + GAP) / columns - GAP)) + GAP;
    const row = Math.max(Math.floor(-box.top / pitch) - 2, 0);
    const top = Math.max(Math.floor((HEADER - box.top) / pitch), 0);
    const next = { columns, pitch, top, row, rows: Math.ceil(innerHeight / pitch) + 5 };
    if (JSON.stringify(next) === JSON.stringify(view)) return;
    setView(next);
    onView?.(row * columns, (row + next.rows) * columns);
  };
  useLayoutEffect(measure);
  useWindowEvent("scroll", measure);
  useWindowEvent("resize", measure);

  // A browser takes the focus from an element that is moved.
  const focused = document.activeElement as HTMLElement | null;
  useLayoutEffect(() => {
    if (document.activeElement === document.body && frame.current?.contains(focused))
      focused?.focus({ preventScroll: true });
  });

  const { columns, pitch, row, rows } = view;
  const first = row * columns;
  const shown = Array.from(
    { length: Math.max(Math.min(rows * columns, count - first), 0) },
    (_, i) => first + i,
  );
  return (
    <>
      {heading?.(view.top * columns)}
      <div ref={frame} style={{ height: `${Math.ceil(count / columns) * pitch}px` }}>
        <div
          class="grid"
          onKeyDown={moveFocus}
          style={{
            gap: `${GAP}px`,
            gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
            gridAutoRows: `${pitch - GAP}px`,
            transform: `translateY(${row * pitch}px)`,
          }}
        >
          {shown.map((index) => (
            <div key={idAt(index) ?? `place ${index}`}>
              {cell(index) ?? <div class="placeholder" />}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}

interface PagedProps<Item> extends Shape {
  path: string;
  query: Query;
  list: string; // The field of the document that holds the items.
  cell: (item: Item, index: number) => ComponentChild;
  empty?: ComponentChild;
  heading?: (first: Item) => ComponentChild; // For the first item in view.
}

// Asks the API for the items in view.
export function PagedGrid<Item extends { id: number }>({
  path,
  query,
  list,
  cell,
  empty,
  heading,
  ...shape
}: PagedProps<Item>): ComponentChild {
  const PAGE = 40;
  const [range, setRange] = useState({ offset: 0, limit: 2 * PAGE });
  const settling = useRef<number>(undefined);
  const loading = useData<Record<string, Item[]> & { total: number }>(
    address(path, { ...query, ...range }),
  );
  if (!loading.data) return <Pending {...loading} />;
  if (loading.data.total === 0) return empty;

  const { total } = loading.data;
  const items = loading.data[list] ?? [];
  const start = Number(new URL(loading.from ?? "", location.origin).searchParams.get("offset"));
  return (
    <Grid
      {...shape}
      count={total}
      idAt={(index) => items[index - start]?.id}
      heading={(index) => {
        const item = items[index - start] ?? items[0];
        return item && heading?.(item);
      }}
      cell={(index) => {
        const item = items[index - start];
        return item && cell(item, index);
      }}
      onView={(first, last) => {
        const offset = Math.floor(first / PAGE) * PAGE;
        clearTimeout(settling.current); // Rows that are only scrolled past are not asked for.
        settling.current = setTimeout(
          () => setRange({ offset, limit: Math.ceil(last / PAGE) * PAGE - offset }),
          60,
        );
      }}
    />
  );
}
