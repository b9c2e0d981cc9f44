/** What lies under something that is being dragged, and what dropping it there would do. */

import type { Rect } from "@xyflow/react";
import { create } from "zustand";
import { findBlocks, type Lane } from "../../graph/blocks";
import type { PlaybookDocument, Point } from "../../graph/document";
import { type GraphNode, type LinkEdge, socketAt } from "../../graph/elements";
import { type Place, placeInLane } from "../edits/adding";

export const TEMPLATE_MEDIA_TYPE = "application/x-anabranch-task";

/** `target` is the id of a link or lane to light up. */
export const useDrop = create<{ target?: string; hint?: string }>(() => ({}));

export function showDrop(target?: string, hint?: string): void {
  const shown = useDrop.getState();
  if (shown.target !== target || shown.hint !== hint) useDrop.setState({ target, hint });
}

const LINK_REACH = 32;

const contains = ({ x, y, width, height }: Rect, point: Point) =>
  point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;

const boxOf = (node: GraphNode): Rect => ({
  ...node.position,
  width: node.width ?? 0,
  height: node.height ?? 0,
});

function distance(point: Point, from: Point, to: Point): number {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(from.x + share * dx - point.x, from.y + share * dy - point.y);
}

function linkAt(point: Point, edges: LinkEdge[], getNode: (id: string) => GraphNode | undefined) {
  let nearest: { edge?: LinkEdge; away: number } = { away: LINK_REACH };
  for (const edge of edges) {
    if (edge.data?.via) continue;
    const away = distance(
      point,
      socketAt(getNode(edge.source), edge.sourceHandle),
      socketAt(getNode(edge.target), edge.targetHandle),
    );
    if (away < nearest.away) nearest = { edge, away };
  }
  return nearest.edge;
}

/** The innermost lane at a point. */
export function laneAt(point: Point, nodes: GraphNode[]): { id: string; lane: Lane } | undefined {
  const [node] = nodes
    .filter((one) => one.type === "lane")
    .filter((one) => contains(boxOf(one), point))
    .toSorted((one, other) => (other.zIndex ?? 0) - (one.zIndex ?? 0));
  return node && { id: node.id, lane: node.data.lane };
}

export interface Drop {
  place: Place;
  target?: string;
  hint?: string;
}

interface Flow {
  getNodes(): GraphNode[];
  getEdges(): LinkEdge[];
  getNode(id: string): GraphNode | undefined;
}

/** Where a task with no links would go. */
export function dropAt(point: Point, flow: Flow, document: PlaybookDocument): Drop {
  const edge = linkAt(point, flow.getEdges(), flow.getNode);
  if (edge?.data) {
    const { link } = edge.data;
    return { place: { link }, target: edge.id, hint: `Insert between “${link.from}” and “${link.to}”` };
  }
  const over = laneAt(point, flow.getNodes());
  if (!over) return { place: { at: point } };
  return {
    place: placeInLane(document, over.lane, point.y),
    target: over.id,
    hint: `Put in “${over.lane.name}”`,
  };
}

const LEEWAY = 24;

/** Whether a task has been dragged clear of its own lane, and if so into which. */
export function laneChange(name: string, point: Point, nodes: GraphNode[], document: PlaybookDocument) {
  const own = findBlocks(document).laneOf.get(name);
  const over = laneAt(point, nodes);
  const isOwn = (lane?: Lane) => lane?.split === own?.split && lane?.index === own?.index;
  if (isOwn(over?.lane)) return undefined;
  const frame = nodes.find((node) => node.type === "lane" && isOwn(node.data.lane));
  if (frame && over?.lane.split !== own?.split) {
    const { x, y, width, height } = boxOf(frame);
    const near = { x: x - LEEWAY, y: y - 4 * LEEWAY, width: width + 2 * LEEWAY, height: height + 8 * LEEWAY };
    const nested = own?.tasks.some((task) => task.name === over?.lane.split);
    if (!nested && contains(near, point)) return undefined;
  }
  const hint = over ? `Move to “${over.lane.name}”` : `Take out of “${own?.split}”`;
  return { lane: over?.lane, target: over?.id, hint: `${hint}. Hold Shift to only move it.` };
}
