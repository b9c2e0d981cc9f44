/** A document as React Flow's nodes and edges. */

import { type Edge, type Node, type NodeHandle, Position, type Rect } from "@xyflow/react";
import { enclosing, findBlocks, type Lane, laneColor } from "./blocks";
import {
  type Link,
  linkId,
  linksOf,
  noteId,
  type PlaybookDocument,
  type Point,
  portOf,
  type StickyNote,
  safeId,
  type Task,
  taskId,
} from "./document";
import { laneFrames, rectOf, TASK_HEIGHT } from "./geometry";
import { type KnownPorts, portLookup, splitPorts } from "./ports";
import type { TaskType, TaskTypes } from "./taskTypes";

export interface Socket extends NodeHandle {
  id: string;
  name: string;
  color?: string;
  linked: boolean;
}

export type TaskNode = Node<{ task: Task; type?: TaskType; sockets: Socket[] }, "task">;
export type LaneNode = Node<{ lane: Lane }, "lane">;
export type NoteNode = Node<{ note: StickyNote; index: number }, "note">;
export type GraphNode = TaskNode | LaneNode | NoteNode;
export type LinkEdge = Edge<
  {
    link: Link;
    index: number;
    color?: string;
    /** The empty lane that it passes through, measured from its port so that it follows a drag. */
    via?: [across: number, down: number, height: number];
  },
  "link"
>;

const SOCKET = 12;
export const NOTE_SIZE = { width: 224, height: 112 };

const sized = (width: number, height: number) => ({ width, height, measured: { width, height } });
/** A note that has never been resized grows with its text. */
function heightToFit({ text, width }: StickyNote): number {
  const perLine = (width ?? NOTE_SIZE.width) / 8;
  const lines = (text ?? "")
    .split("\n")
    .reduce((sum, line) => sum + Math.ceil((line.length || 1) / perLine), 0);
  return Math.max(NOTE_SIZE.height, 24 + lines * 18);
}

const outlet = (port: string) => `out:${safeId(port)}`;
const inlet = (lane?: Lane) => (lane ? `in:${lane.index}` : "in");

/** The middle of one of a task's ports, on the canvas. */
export function socketAt(node: GraphNode | undefined, id: string | null | undefined): Point {
  const socket = node?.handles?.find((one) => one.id === id);
  const at = (axis: "x" | "y") => (node?.position[axis] ?? 0) + (socket?.[axis] ?? 0) + SOCKET / 2;
  return { x: at("x"), y: at("y") };
}

export function buildElements(document: PlaybookDocument, types: TaskTypes, known?: KnownPorts) {
  const portsOf = portLookup(document, types, known);
  const blocks = findBlocks(document);
  const frames = laneFrames(blocks, portsOf);
  const tasks = new Map(document.tasks.map((task) => [task.name, task]));
  const linksOut = Map.groupBy(linksOf(document), (link) => link.from);

  const laneOfLink = (link: Link) =>
    blocks.bySplit.get(link.from)?.lanes.find((lane) => lane.name === portOf(link)) ??
    blocks.laneOf.get(link.from);

  const taskNode = (task: Task): TaskNode => {
    const { x, y, width, height } = rectOf(task, portsOf);
    const { below, beside } = splitPorts(portsOf(task));
    const linked = (linksOut.get(task.name) ?? []).map(portOf);
    const lanesOut = blocks.bySplit.get(task.name)?.lanes ?? [];
    const lanesIn = blocks.byJoin.get(task.name)?.lanes ?? [undefined];
    const spread = (index: number, count: number) => (width * (index + 0.5)) / count;
    const at = (left: number, top: number, position: Position) => ({
      ...{ x: left - SOCKET / 2, y: top - SOCKET / 2, width: SOCKET, height: SOCKET },
      position,
    });
    const out = (name: string) => ({
      id: outlet(name),
      name,
      type: "source" as const,
      linked: linked.includes(name),
    });
    const sockets: Socket[] = [
      ...lanesIn.map((lane, index) => ({
        ...at(spread(index, lanesIn.length), 0, Position.Top),
        ...{ id: inlet(lane), name: lane?.name ?? "", type: "target" as const, linked: true },
        color: lane && laneColor(index),
      })),
      ...below.map((port, index) => ({
        ...at(spread(index, below.length), height, Position.Bottom),
        ...out(port),
        color: lanesOut[index] && laneColor(index),
      })),
      ...beside.map((port, index) => ({
        ...at(
          width,
          (TASK_HEIGHT * (index + 1)) / (beside.length + 1) + (index - (beside.length - 1) / 2) * 4,
          Position.Right,
        ),
        ...out(port),
      })),
    ];
    const type = types.get(task.type);
    return {
      ...{
        id: taskId(task.name),
        type: "task",
        position: { x, y },
        ...sized(width, height),
        handles: sockets,
      },
      ariaLabel: `${task.name}, ${type?.title ?? "unknown type"}`,
      data: { task, type, sockets },
    };
  };

  const laneNodes = [...frames].map(([lane, { x, y, width, height }]): LaneNode => {
    const split = tasks.get(lane.split);
    return {
      ...{
        id: `lane:${safeId(lane.split)}:${lane.index}`,
        type: "lane",
        position: { x, y },
        ...sized(width, height),
      },
      ...{ selectable: false, draggable: false, focusable: false, style: { pointerEvents: "none" } },
      zIndex: -100 + (split ? enclosing(split, blocks.bySplit).length : 0),
      data: { lane },
    };
  });

  const noteNodes = (document.notes ?? []).map(
    (note, index): NoteNode => ({
      ...{ id: noteId(index), type: "note", zIndex: -1, ariaLabel: "Sticky note" },
      ...sized(note.width ?? NOTE_SIZE.width, note.height ?? heightToFit(note)),
      position: note.position ?? { x: -NOTE_SIZE.width - 80, y: 64 + index * 2 * NOTE_SIZE.height },
      data: { note, index },
    }),
  );

  const taskNodes = new Map(tasks.values().map((task) => [task.name, taskNode(task)]));
  const through = (frame: Rect, link: Link): [number, number, number] => {
    const port = socketAt(taskNodes.get(link.from), outlet(portOf(link)));
    return [frame.x + frame.width / 2 - port.x, frame.y - port.y - SOCKET / 2, frame.height];
  };
  const edges = new Map<string, LinkEdge>();
  for (const [index, link] of linksOf(document).entries()) {
    if (!tasks.has(link.from) || !tasks.has(link.to)) continue;
    const lane = laneOfLink(link);
    const closes = blocks.byJoin.get(link.to);
    const emptyFrame = lane && !lane.tasks.length && closes?.split.name === link.from && frames.get(lane);
    edges.set(linkId(link), {
      ...{ id: linkId(link), type: "link", source: taskId(link.from), target: taskId(link.to) },
      sourceHandle: outlet(portOf(link)),
      targetHandle: inlet(closes && (lane?.split === closes.split.name ? lane : closes.lanes[0])),
      ariaLabel: `Link from ${link.from}, port ${portOf(link)}, to ${link.to}`,
      data: {
        link,
        index,
        color: lane && laneColor(lane.index),
        via: emptyFrame ? through(emptyFrame, link) : undefined,
      },
    });
  }
  const nodes: GraphNode[] = [...laneNodes, ...noteNodes, ...taskNodes.values()];
  return { nodes, edges: [...edges.values()] };
}

/** Keeps the old object for each element that is unchanged, so that an edit repaints only what it touched. */
export function reuse<T extends GraphNode | LinkEdge>(
  old: T[],
  next: T[],
  selection: ReadonlySet<string>,
): T[] {
  const before = new Map(old.map((element) => [element.id, element]));
  return next.map((element) => {
    const previous = before.get(element.id);
    const selected = selection.has(element.id);
    return previous?.selected === selected && looksAlike(previous, element)
      ? previous
      : { ...element, selected };
  });
}

function looksAlike(one: GraphNode | LinkEdge, other: GraphNode | LinkEdge): boolean {
  if (one.type === "task" && other.type === "task") {
    const { task, type, sockets } = other.data;
    const alike = (socket: Socket, index: number) =>
      (["id", "x", "color", "linked"] as const).every((key) => socket[key] === sockets[index]?.[key]);
    const unmoved = one.position.x === other.position.x && one.position.y === other.position.y;
    const sameSockets = one.data.sockets.length === sockets.length && one.data.sockets.every(alike);
    return one.data.task === task && one.data.type === type && unmoved && sameSockets;
  }
  if (one.type === "link" && other.type === "link") {
    const same = (["index", "color", "via"] as const).every((key) => one.data?.[key] === other.data?.[key]);
    return same && one.targetHandle === other.targetHandle;
  }
  return false;
}
