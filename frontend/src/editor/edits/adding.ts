import { findBlocks, type Lane, laneNames } from "../../graph/blocks";
import {
  type Link,
  linksOf,
  type PlaybookDocument,
  type Point,
  portOf,
  type Task,
} from "../../graph/document";
import {
  EMPTY_LANE,
  GAP,
  LANE,
  laneFrames,
  rectOf,
  SIDE_GAP,
  TASK_HEIGHT,
  TASK_WIDTH,
} from "../../graph/geometry";
import { type PortsOf, splitPorts } from "../../graph/ports";
import { jsonPath } from "../../ui/json/paths";
import { blockAfter, makeLink, replaceLink } from "./links";
import { freeSpot, makeRoomBelow, SPLIT_GAP, separateLanes } from "./spacing";
import { withSuggestions } from "./suggest";
import { findTask, freeName, namesOf, offset, shiftTasks, updateTasks } from "./tasks";

/** Where a task goes: into a link, after a port, where it was dropped, or wherever there is room near a point. */
export type Place =
  { link: Link } | { from: string; port: string; at?: Point } | { at: Point } | { near: Point };

/** Tasks that are placed as one. Nothing links to them yet. */
export interface Piece {
  names: ReadonlySet<string>;
  /** The tasks that paths come in by. The first is the one that goes to the place. */
  entries: string[];
  exits: { from: string; port: string }[];
}

/** What the palette adds. */
export interface Template {
  task: Task;
  /** For a Split: whether the Join that comes with it repeats the block. */
  loops?: boolean;
  /** Its first port, where that depends on its settings and so is not known until the server has seen it. */
  port?: string;
}

export function addTask(document: PlaybookDocument, template: Template, place: Place, portsOf: PortsOf) {
  const name = freeName(template.task.name, namesOf(document));
  const task: Task = { ...template.task, name, position: { x: 0, y: 0 } };
  const added = { ...document, tasks: [...document.tasks, task] };
  const whole = task.type === "split" ? withJoin(added, task, template, portsOf) : added;
  const { port } = template;
  const ports: PortsOf = (one) => (port && one.name === name ? [port, ...portsOf(one)] : portsOf(one));
  return { name, document: placeTask(whole, name, place, ports) };
}

function withJoin(
  document: PlaybookDocument,
  split: Task,
  template: Template,
  portsOf: PortsOf,
): PlaybookDocument {
  const { width, height } = rectOf(split, portsOf);
  const afterThreeRounds = `{{ ${jsonPath([split.name, "returnData", "round"])} >= 2 }}`;
  const join: Task = {
    name: freeName(template.loops ? "Until" : "Join", namesOf(document)),
    type: "join",
    config: { split: split.name, ...(template.loops && { repeatUntil: afterThreeRounds }) },
    position: { x: (width - TASK_WIDTH) / 2, y: height + EMPTY_LANE.height + 2 * LANE.clearance },
  };
  const lanes = laneNames(split).map((lane) => makeLink(split.name, lane, join.name));
  return { ...document, tasks: [...document.tasks, join], links: [...linksOf(document), ...lanes] };
}

/** Moves and links a task that has no link to it yet. A Split brings its Join. */
export function placeTask(document: PlaybookDocument, name: string, place: Place, portsOf: PortsOf) {
  const last = findBlocks(document).bySplit.get(name)?.join ?? findTask(document, name);
  if (!last) return document;
  const exits = [{ from: last.name, port: portsOf(last)[0] ?? "next" }];
  const placed = placePiece(
    document,
    { names: new Set([name, last.name]), entries: [name], exits },
    place,
    portsOf,
  );
  return withSuggestions(placed, name);
}

export function placePiece(document: PlaybookDocument, piece: Piece, wanted: Place, portsOf: PortsOf) {
  const { names, entries, exits } = piece;
  const head = findTask(document, entries[0]);
  if (!head) return document;
  const place =
    "from" in wanted && !wanted.at ? (linkToJoin(document, wanted.from, wanted.port) ?? wanted) : wanted;
  const rest = { ...document, tasks: document.tasks.filter((task) => !names.has(task.name)) };
  let result = shiftTasks(document, names, offset(head.position, spotFor(rest, head, place, portsOf)));
  if (!("link" in place || "from" in place)) return result;

  const from = "link" in place ? place.link.from : place.from;
  const inside = blockAfter(document, from);
  result = updateTasks(result, names, (task) => (names.has(task.inside ?? "") ? {} : { inside }));
  const onward = (to: string) => exits.map((exit) => makeLink(exit.from, exit.port, to));
  if ("link" in place) {
    const inward = entries.map((to) => ({ ...place.link, to }));
    result = replaceLink(result, place.link, [...inward, ...onward(place.link.to)]);
  } else {
    const closing = place.port === "error" ? undefined : joinAfter(document, from);
    const inward = entries.map((to) => makeLink(from, place.port, to));
    result = { ...result, links: [...linksOf(result), ...inward, ...(closing ? onward(closing.name) : [])] };
  }
  for (const exit of exits) result = makeRoomBelow(result, exit.from, portsOf);
  return separateLanes(result, portsOf);
}

const joinAfter = (document: PlaybookDocument, from: string) =>
  findBlocks(document).bySplit.get(blockAfter(document, from) ?? "")?.join;

/** A task added at the end of a lane goes before the Join, not beside it. */
function linkToJoin(document: PlaybookDocument, from: string, port: string): Place | undefined {
  const join = joinAfter(document, from);
  const link = linksOf(document).find(
    (one) => one.from === from && portOf(one) === port && one.to === join?.name,
  );
  return link && { link };
}

/** `document` is without the task. */
function spotFor(document: PlaybookDocument, task: Task, place: Place, portsOf: PortsOf): Point {
  const { width, height } = rectOf(task, portsOf);
  const centredOn = ({ x, y }: Point) => ({ x: x - width / 2, y: y - TASK_HEIGHT / 2 });
  if ("at" in place && place.at) return centredOn(place.at);
  if ("near" in place) {
    // Taller than the task, so that it does not squeeze between two that are linked.
    const { x, y } = centredOn(place.near);
    return { x: freeSpot(document, { x, y: y - GAP, width, height: height + 2 * GAP }, portsOf).x, y };
  }
  const { from, port } =
    "link" in place ? { ...place.link, port: portOf(place.link) } : (place as Required<Link>);
  const source = findTask(document, from) ?? task;
  const above = rectOf(source, portsOf);
  const bottom = above.y + above.height;

  const blocks = findBlocks(document);
  const lane = blocks.bySplit.get(from)?.lanes.find(({ name }) => name === port);
  const frame = lane && laneFrames(blocks, portsOf).get(lane);
  if (frame) return { x: frame.x + (frame.width - width) / 2, y: bottom + SPLIT_GAP };

  const { below } = splitPorts(portsOf(source));
  const column = below.includes(port) ? below.indexOf(port) - (below.length - 1) / 2 : (below.length + 1) / 2;
  const x = above.x + (above.width - width) / 2 + column * (TASK_WIDTH + SIDE_GAP);
  const following = "link" in place ? place.link.to : undefined;
  const tasks = document.tasks.filter((other) => other.name !== following && !blocks.byJoin.has(other.name));
  return freeSpot({ ...document, tasks }, { x, y: bottom + GAP, width, height }, portsOf);
}

/** The place in a lane's chain of tasks at this height. */
export function placeInLane(document: PlaybookDocument, lane: Lane, y: number): Place {
  const top = (task?: Task) => task?.position?.y ?? 0;
  const [last] = lane.tasks
    .filter((task) => top(task) + TASK_HEIGHT / 2 < y && task.type !== "split")
    .toSorted((one, other) => top(other) - top(one));
  const leaves = (link: Link) =>
    last
      ? link.from === last.name && portOf(link) !== "error"
      : link.from === lane.split && portOf(link) === lane.name;
  const link = linksOf(document).find(leaves);
  if (link) return { link };
  return last ? { from: last.name, port: "next" } : { from: lane.split, port: lane.name };
}
