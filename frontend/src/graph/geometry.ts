/** Sizes are worked out, never measured, so that a task need not be in the page for its links to be drawn. */

import type { Rect } from "@xyflow/react";
import type { Block, Blocks, Lane } from "./blocks";
import type { Point, Task } from "./document";
import { isLabelled, type PortsOf, splitPorts } from "./ports";

export const TASK_WIDTH = 224;
export const TASK_HEIGHT = 48;
export const GAP = 40;
export const SIDE_GAP = 48;
export const GRID = 8;
const PORT_ROW = 16;
const PORT_WIDTH = 80;
export const LANE = { side: 16, top: 32, bottom: 16, gap: 16, clearance: 32 };
export const EMPTY_LANE = { width: TASK_WIDTH + 2 * LANE.side, height: TASK_HEIGHT + LANE.top + LANE.bottom };

export const snap = ({ x, y }: Point): Point => ({
  x: Math.round(x / GRID) * GRID,
  y: Math.round(y / GRID) * GRID,
});

export function sizeOf(ports: string[]): { width: number; height: number } {
  const { below } = splitPorts(ports);
  return {
    width: Math.max(TASK_WIDTH, below.length * PORT_WIDTH),
    height: TASK_HEIGHT + (isLabelled(below) ? PORT_ROW : 0),
  };
}

export function rectOf(task: Task, portsOf: PortsOf): Rect {
  return { x: task.position?.x ?? 0, y: task.position?.y ?? 0, ...sizeOf(portsOf(task)) };
}

export function union(rects: Rect[]): Rect {
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  const right = Math.max(...rects.map((rect) => rect.x + rect.width));
  const bottom = Math.max(...rects.map((rect) => rect.y + rect.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** The border of each lane: round its tasks, and from the Split down to the Join. */
export function laneFrames(blocks: Blocks, portsOf: PortsOf): Map<Lane, Rect> {
  const frames = new Map<Lane, Rect>();

  const roundTasks = (lane: Lane): Rect | undefined => {
    if (!lane.tasks.length) return undefined;
    const { x, y, width, height } = union(
      lane.tasks.flatMap((task) => {
        const nested = blocks.bySplit.get(task.name);
        return [rectOf(task, portsOf), ...(nested ? frame(nested) : [])];
      }),
    );
    return {
      x: x - LANE.side,
      y: y - LANE.top,
      width: width + 2 * LANE.side,
      height: height + LANE.top + LANE.bottom,
    };
  };

  const frame = (block: Block): Rect[] => {
    const split = rectOf(block.split, portsOf);
    const top = split.y + split.height + LANE.clearance;
    const height = Math.max(EMPTY_LANE.height, (block.join?.position?.y ?? top) - LANE.clearance - top);
    const filled = block.lanes.map(roundTasks);
    const step = EMPTY_LANE.width + LANE.gap;
    const first = filled.findIndex(Boolean);
    let x = (filled[first]?.x ?? 0) - first * step;
    if (first < 0) x = split.x + (split.width - filled.length * step + LANE.gap) / 2;
    return block.lanes.map((lane, index) => {
      const tasks = filled[index];
      const rect = tasks
        ? union([tasks, { ...tasks, y: top, height }])
        : { ...EMPTY_LANE, x, y: top, height };
      x = rect.x + rect.width + LANE.gap;
      frames.set(lane, rect);
      return rect;
    });
  };

  for (const block of blocks.bySplit.values()) if (!blocks.laneOf.has(block.split.name)) frame(block);
  return frames;
}
