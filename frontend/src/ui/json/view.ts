/** What the tree and the table share. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import type { Path } from "./paths";

export const ROW_HEIGHT = 22;

export interface ViewProps {
  value: unknown;
  label: string;
  needle: string;
  /** Where `value` lies in the playbook data. */
  root: Path;
  onSelect?(path: Path): void;
}

/** Of `count` rows, the `items` that are in view in the `scroller`. */
export function useRows(count: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  return { scroller, virtualizer, items: virtualizer.getVirtualItems() };
}
