/** Which tasks are drawn in which lane of which block. */

import { linksOf, type PlaybookDocument, portOf, type Task } from "./document";

export interface Lane {
  split: string;
  name: string;
  index: number;
  /** Its own tasks. Those of a nested block belong to that block's lanes. */
  tasks: Task[];
}

export interface Block {
  split: Task;
  join?: Task;
  lanes: Lane[];
}

export interface Blocks {
  bySplit: Map<string, Block>;
  byJoin: Map<string, Block>;
  laneOf: Map<string, Lane>;
}

export const MAX_LANES = 12;
const COLORS = "blue orange teal grape lime pink cyan yellow violet green red gray".split(" ");

export const laneColor = (index: number): string => `var(--mantine-color-${COLORS[index % COLORS.length]}-6)`;

export function laneNames(split: Task): string[] {
  const lanes = split.config?.lanes;
  const names = Array.isArray(lanes) ? lanes.filter((lane) => typeof lane === "string") : [];
  return names.length ? [...new Set(names)] : ["next"];
}

/** The Splits round a task, innermost first. None if a draft's blocks hold each other. */
export function enclosing(task: Task, blocks: Map<string, Block>): string[] {
  const splits: string[] = [];
  for (let block = blocks.get(task.inside ?? ""); block; block = blocks.get(block.split.inside ?? "")) {
    if (splits.includes(block.split.name)) return [];
    splits.push(block.split.name);
  }
  return splits;
}

/** Every task between a Split and its Join, at any depth. */
export function tasksWithin(block: Block, blocks: Blocks): Task[] {
  return block.lanes
    .flatMap((lane) => lane.tasks)
    .flatMap((task) => {
      const nested = blocks.bySplit.get(task.name);
      return nested ? [task, ...tasksWithin(nested, blocks)] : [task];
    });
}

/** A block's Split, all that is inside it, and its Join. */
export const wholeBlock = (block: Block, blocks: Blocks): Task[] => [
  block.split,
  ...tasksWithin(block, blocks),
  ...(block.join ? [block.join] : []),
];

/** The block that a task is the Split or the Join of. */
export const blockOf = (name: string, blocks: Blocks): Block | undefined =>
  blocks.bySplit.get(name) ?? blocks.byJoin.get(name);

export function findBlocks(document: PlaybookDocument): Blocks {
  const blocks: Blocks = { bySplit: new Map(), byJoin: new Map(), laneOf: new Map() };
  for (const split of document.tasks.filter((task) => task.type === "split")) {
    const lanes = laneNames(split).map((name, index) => ({ split: split.name, name, index, tasks: [] }));
    blocks.bySplit.set(split.name, { split, lanes });
  }
  if (!blocks.bySplit.size) return blocks;
  for (const join of document.tasks.filter((task) => task.type === "join")) {
    const block = blocks.bySplit.get(String(join.config?.split));
    if (block && !block.join && (join.inside ?? null) === (block.split.inside ?? null)) {
      block.join = join;
      blocks.byJoin.set(join.name, block);
    }
  }
  fillLanes(document, blocks);
  return blocks;
}

/** A task is in the first lane that leads to it. One that none leads to is in the lane of its nearest neighbour. */
function fillLanes(document: PlaybookDocument, blocks: Blocks): void {
  const linksOut = Map.groupBy(linksOf(document), (link) => link.from);
  const members = Map.groupBy(document.tasks, (task) => enclosing(task, blocks.bySplit)[0]);
  for (const { split, lanes } of blocks.bySplit.values()) {
    const unplaced = new Map((members.get(split.name) ?? []).map((task) => [task.name, task]));
    const placed: Task[] = [];
    const place = (lane: Lane, names: string[]) => {
      for (const name of names) {
        const task = unplaced.get(name);
        if (!task) continue;
        unplaced.delete(name);
        placed.push(task);
        lane.tasks.push(task);
        blocks.laneOf.set(name, lane);
        const join = blocks.bySplit.get(name)?.join;
        names.push(...(join ? [join.name] : []), ...(linksOut.get(name) ?? []).map((link) => link.to));
      }
    };
    for (const lane of lanes) {
      const firstLinks = (linksOut.get(split.name) ?? []).filter((link) => portOf(link) === lane.name);
      place(
        lane,
        firstLinks.map((link) => link.to),
      );
    }
    for (const task of unplaced.values()) {
      const distance = (other: Task) => Math.abs((other.position?.x ?? 0) - (task.position?.x ?? 0));
      const [nearest] = placed.toSorted((one, other) => distance(one) - distance(other));
      const lane = blocks.laneOf.get(nearest?.name ?? "") ?? lanes[0];
      if (lane) place(lane, [task.name]);
    }
  }
}
