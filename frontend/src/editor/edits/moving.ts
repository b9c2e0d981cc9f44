/** Moving tasks between lanes, and into and out of blocks. */
import { findBlocks, type Lane } from "../../graph/blocks";
import { type Link, linksOf, type PlaybookDocument, portOf, type Task } from "../../graph/document";
import { GAP, rectOf, TASK_HEIGHT, union } from "../../graph/geometry";
import type { PortsOf } from "../../graph/ports";
import { type Piece, placeInLane, placePiece } from "./adding";
import { components, withWholeBlocks } from "./blocks";
import { bypass, distinct, makeLink, whyNotLink } from "./links";
import { offset, shiftTasks, updateTasks } from "./tasks";

/** The names of the Splits among the tasks, and of the rest of their blocks. */
export const carriedBy = (document: PlaybookDocument, tasks: Task[]): Set<string> =>
  withWholeBlocks(
    document,
    tasks.filter((task) => task.type === "split").map((task) => task.name),
  );

/**
 * Those of the tasks that would change lane: a Split stands for its block. None, if Start is among them, or a
 * Join without its Split, or if they are in different blocks.
 */
export function movable(document: PlaybookDocument, tasks: Task[]): Task[] {
  if (tasks.some((task) => task.type === "start")) return [];
  const carried = carriedBy(document, tasks);
  const outermost = tasks.filter((task) =>
    task.type === "split" ? !carried.has(task.inside ?? "") : !carried.has(task.name),
  );
  const [first] = outermost;
  return outermost.every((task) => task.type !== "join" && (task.inside ?? "") === (first?.inside ?? ""))
    ? outermost
    : [];
}

/**
 * Takes tasks out of their chain, and puts them into a lane's at their present height, or with no lane leaves
 * them loose. The links among them stay.
 */
export function moveToLane(
  document: PlaybookDocument,
  moving: Task[],
  lane: Lane | undefined,
  portsOf: PortsOf,
) {
  const names = withWholeBlocks(
    document,
    moving.map((task) => task.name),
  );
  const tasks = document.tasks.filter((task) => names.has(task.name));
  const links = linksOf(document);
  const inner = links.filter((link) => names.has(link.from) && names.has(link.to));
  const onError = links.filter(
    (link) => names.has(link.from) && !names.has(link.to) && portOf(link) === "error",
  );
  const closed = tasks.reduce((left, { name }) => distinct(bypass(left, name)), links);
  let result = updateTasks({ ...document, links: [...closed, ...inner] }, names, (task) =>
    names.has(task.inside ?? "") ? {} : { inside: undefined },
  );

  const target = lane && findBlocks(result).bySplit.get(lane.split)?.lanes[lane.index];
  const [first, ...others] = components(tasks, inner, "y").map((part) =>
    pieceOf(tasks, part, links, portsOf),
  );
  if (target && first) {
    const y = union(tasks.map((task) => rectOf(task, portsOf))).y + TASK_HEIGHT / 2;
    let whole = first;
    // Side by side, each would run whatever follows them once more.
    for (const next of others) [result, whole] = chained(result, whole, next, portsOf);
    result = placePiece(result, whole, placeInLane(result, target, y), portsOf);
  }
  return { ...result, links: [...linksOf(result), ...onError.filter((link) => !whyNotLink(result, link))] };
}

/** Paths come and go where they did, by `links`. Where none did, they use its loose ends. */
function pieceOf(all: Task[], names: Set<string>, links: Link[], portsOf: PortsOf): Piece {
  const tasks = all.filter((task) => names.has(task.name));
  const into = links.filter((link) => names.has(link.to));
  const outOf = links.filter((link) => names.has(link.from) && portOf(link) !== "error");
  const entries = tasks
    .map((task) => task.name)
    .filter((name) => {
      const sources = into.filter((link) => link.to === name);
      return !sources.length || sources.some((link) => !names.has(link.from));
    });
  const leaving = outOf
    .filter((link) => !names.has(link.to))
    .map((link) => ({ from: link.from, port: portOf(link) }));
  const ends = tasks
    .filter((task) => !outOf.some((link) => link.from === task.name))
    .map((task) => ({ from: task.name, port: portsOf(task)[0] ?? "next" }));
  return { names, entries, exits: leaving.length ? leaving : ends };
}

/** Puts one piece below another, and links them. */
function chained(
  document: PlaybookDocument,
  upper: Piece,
  lower: Piece,
  portsOf: PortsOf,
): [PlaybookDocument, Piece] {
  const boxOf = ({ names }: Piece) =>
    union(document.tasks.filter((task) => names.has(task.name)).map((task) => rectOf(task, portsOf)));
  const above = boxOf(upper);
  const links = upper.exits.flatMap(({ from, port }) => lower.entries.map((to) => makeLink(from, port, to)));
  const linked = { ...document, links: distinct([...linksOf(document), ...links]) };
  return [
    shiftTasks(linked, lower.names, offset(boxOf(lower), { x: above.x, y: above.y + above.height + GAP })),
    { names: upper.names.union(lower.names), entries: upper.entries, exits: lower.exits },
  ];
}
