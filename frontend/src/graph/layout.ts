/** Automatic layout, from top to bottom. Each lane is laid out alone, and its block then stands as one unit. */

import { Graph, layout } from "@dagrejs/dagre";
import { type Block, findBlocks, wholeBlock } from "./blocks";
import { linksOf, type PlaybookDocument, type Point, portOf, type Task } from "./document";
import { EMPTY_LANE, GAP, LANE, SIDE_GAP, sizeOf, snap } from "./geometry";
import type { PortsOf } from "./ports";

interface Unit {
  width: number;
  height: number;
  place: (x: number, y: number) => void;
}

export function layOut(document: PlaybookDocument, portsOf: PortsOf): PlaybookDocument {
  const blocks = findBlocks(document);
  const linksOut = Map.groupBy(linksOf(document), (link) => link.from);
  const positions = new Map<Task, Point>();

  const taskUnit = (task: Task): Unit => ({
    ...sizeOf(portsOf(task)),
    place: (x, y) => positions.set(task, snap({ x, y })),
  });

  const blockUnit = (block: Block): Unit => {
    const split = taskUnit(block.split);
    const join = block.join && taskUnit(block.join);
    const lanes = block.lanes.map((lane) => arrange(lane.tasks));
    const widthOf = (lane: Unit) => Math.max(EMPTY_LANE.width, lane.width + 2 * LANE.side) + LANE.gap;
    const across = lanes.reduce((sum, lane) => sum + widthOf(lane), -LANE.gap);
    const depth = Math.max(EMPTY_LANE.height, ...lanes.map((lane) => lane.height + LANE.top + LANE.bottom));
    const joinTop = split.height + depth + 2 * LANE.clearance;
    const width = Math.max(across, split.width);
    const place = (x: number, y: number) => {
      split.place(x + (width - split.width) / 2, y);
      join?.place(x + (width - join.width) / 2, y + joinTop);
      let left = x + (width - across) / 2;
      for (const lane of lanes) {
        lane.place(left + LANE.side, y + split.height + LANE.clearance + LANE.top);
        left += widthOf(lane);
      }
    };
    return { width, height: joinTop + (join?.height ?? 0), place };
  };

  const arrange = (tasks: Task[]): Unit => {
    const groups = tasks
      .filter((task) => !blocks.byJoin.has(task.name))
      .map((task) => {
        const block = blocks.bySplit.get(task.name);
        if (!block) return { unit: taskUnit(task), members: [task] };
        return { unit: blockUnit(block), members: wholeBlock(block, blocks) };
      });
    const groupOf = new Map(
      groups.flatMap(({ members }, index) => members.map((task) => [task.name, index])),
    );
    const successors = groups.map(({ members }, index) =>
      members
        .flatMap((task) => {
          const ports = portsOf(task);
          const links = linksOut.get(task.name) ?? [];
          return links.toSorted((one, other) => ports.indexOf(portOf(one)) - ports.indexOf(portOf(other)));
        })
        .flatMap((link) => groupOf.get(link.to) ?? [])
        .filter((target) => target !== index),
    );
    return inLayers(
      groups.map(({ unit }) => unit),
      successors,
    );
  };

  arrange(document.tasks.filter((task) => !blocks.laneOf.has(task.name))).place(0, 0);
  return { ...document, tasks: document.tasks.map((task) => ({ ...task, position: positions.get(task) })) };
}

// dagre recurses along each chain, so a very long one overflows the stack.
const MOST_AT_ONCE = 1000;

/** The first units above the rest, ignoring the links between the two. */
function inParts(units: Unit[], successors: number[][]): Unit {
  const part = (from: number, to: number) =>
    inLayers(
      units.slice(from, to),
      successors
        .slice(from, to)
        .map((targets) => targets.filter((at) => at >= from && at < to).map((at) => at - from)),
    );
  const [upper, lower] = [part(0, MOST_AT_ONCE), part(MOST_AT_ONCE, units.length)];
  const place = (x: number, y: number) => {
    upper.place(x, y);
    lower.place(x, y + upper.height + GAP);
  };
  return { width: Math.max(upper.width, lower.width), height: upper.height + GAP + lower.height, place };
}

function inLayers(units: Unit[], successors: number[][]): Unit {
  if (units.length > MOST_AT_ONCE) return inParts(units, successors);
  if (units.length < 2) return units[0] ?? { width: 0, height: 0, place: () => {} };
  const graph = new Graph().setGraph({ nodesep: SIDE_GAP, ranksep: GAP, edgesep: SIDE_GAP });
  for (const [index, { width, height }] of units.entries()) graph.setNode(`n${index}`, { width, height });
  for (const [index, targets] of successors.entries()) {
    // dagre puts the first link on the right.
    for (const target of targets.toReversed()) graph.setEdge(`n${index}`, `n${target}`, {});
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const place = (left: number, top: number) => {
    for (const [index, unit] of units.entries()) {
      const { x = 0, y = 0 } = graph.node(`n${index}`);
      unit.place(left + x - unit.width / 2, top + y - unit.height / 2);
    }
  };
  return { width, height, place };
}
