import type { ComponentChild } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box, Size } from "../types";
import { placed } from "./pictures";

export type Point = [x: number, y: number];

interface Props {
  size: Size;
  onDraw: (box: Box) => void;
}

// Covers a picture, and takes a box that is dragged over it.
export function DragArea({
  size,
  onDraw,
  onPoint,
  onTap,
}: Props & { onPoint?: (point?: Point) => void; onTap?: (point: Point) => void }): ComponentChild {
  const corner = useRef<Point | null>(null);
  const [box, setBox] = useState<Box>();
  const pointOf = (event: PointerEvent): Point => {
    const area = (event.currentTarget as Element).getBoundingClientRect();
    const within = (share: number): number => Math.min(Math.max(share, 0), 1);
    return [
      size[0] * within((event.clientX - area.left) / area.width),
      size[1] * within((event.clientY - area.top) / area.height),
    ];
  };
  const boxTo = (event: PointerEvent): Box | undefined => {
    if (!corner.current) return undefined;
    const [[x0, y0], [x1, y1]] = [corner.current, pointOf(event)];
    return [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
  };
  return (
    <div
      class="drag-area"
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        corner.current = pointOf(event);
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        setBox(boxTo(event));
        onPoint?.(pointOf(event));
      }}
      onPointerLeave={() => onPoint?.()}
      onMouseDown={(event) => event.preventDefault()}
      onPointerUp={(event) => {
        const drawn = boxTo(event);
        corner.current = null;
        setBox(undefined);
        if (!drawn) return;
        if (Math.min(drawn[2], drawn[3]) > Math.max(...size) / 100) onDraw(drawn);
        else onTap?.(pointOf(event));
      }}
    >
      {box && <div class="box draft" style={placed(box, size)} />}
    </div>
  );
}

// The same by keyboard: a box to move, resize and accept.
export function KeyedBox({
  size,
  onDraw,
  onLeave,
  label = "New face",
}: Props & { onLeave: () => void; label?: string }): ComponentChild {
  const unit = Math.min(...size) / 40;
  const [box, setBox] = useState<Box>([
    size[0] / 2 - 5 * unit,
    size[1] / 2 - 5 * unit,
    10 * unit,
    10 * unit,
  ]);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => element.current?.focus(), []);
  const onKey = (event: KeyboardEvent): void => {
    const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
      event.key
    ];
    if (event.key === "Enter") onDraw(box);
    if (event.key === "Enter" || event.key === "Escape") onLeave();
    if (event.key !== "Tab") event.preventDefault();
    if (!arrow) return;
    const [across = 0, down = 0] = arrow.map((step) => step * unit);
    setBox(([x, y, width, height]) =>
      event.shiftKey
        ? [x, y, Math.max(width + across, unit), Math.max(height + down, unit)]
        : [x + across, y + down, width, height],
    );
  };
  return (
    <div
      ref={element}
      class="box draft"
      style={placed(box, size)}
      tabIndex={0}
      role="application"
      aria-label={label}
      onKeyDown={onKey}
    >
      <span>Arrows move, with Shift resize; Enter adds</span>
    </div>
  );
}
