import { blockOf, findBlocks, laneNames, MAX_LANES, wholeBlock } from "../../graph/blocks";
import { type Link, linksOf, type PlaybookDocument, portOf, reach, type Task } from "../../graph/document";
import { rectOf, sizeOf, TASK_WIDTH, union } from "../../graph/geometry";
import type { PortsOf } from "../../graph/ports";
import { distinct, makeLink, renamePort } from "./links";
import { JOIN_GAP, makeRoomBelow, SPLIT_GAP, separateLanes } from "./spacing";
import { freeName, namesOf, Refused, shiftTasks, updateConfig, updateTasks } from "./tasks";

/** These tasks, and for each Split or Join among them the whole of its block. */
export function withWholeBlocks(document: PlaybookDocument, names: string[]): Set<string> {
  const blocks = findBlocks(document);
  return new Set(
    names.flatMap((name) => {
      const block = blockOf(name, blocks);
      return block ? wholeBlock(block, blocks).map((task) => task.name) : [name];
    }),
  );
}

/** Sets of tasks that links connect, from left to right or from top to bottom. */
export function components(tasks: Task[], links: Link[], axis: "x" | "y"): Set<string>[] {
  const bothWays = links.flatMap((link) => [link, { from: link.to, to: link.from }]);
  const found: Set<string>[] = [];
  for (const { name } of tasks.toSorted(
    (one, other) => (one.position?.[axis] ?? 0) - (other.position?.[axis] ?? 0),
  )) {
    if (!found.some((part) => part.has(name))) found.push(reach(bothWays, [name], "down").add(name));
  }
  return found;
}

/** Puts a Split before the tasks and a Join after them. Tasks that are not linked to each other get separate lanes. */
export function wrapInBlock(document: PlaybookDocument, names: string[], portsOf: PortsOf) {
  const chosen = withWholeBlocks(document, names);
  const tasks = document.tasks.filter((task) => chosen.has(task.name));
  const outermost = tasks.filter((task) => !chosen.has(task.inside ?? ""));
  const links = linksOf(document);
  const inner = links.filter((link) => chosen.has(link.from) && chosen.has(link.to));
  const parts = components(tasks, inner, "x");
  const after = reach(links, [...chosen], "down").difference(chosen);
  const [between] = after.intersection(reach(links, [...chosen], "up"));
  if (!tasks.length) throw new Refused("Select the tasks to put in a block first.");
  if (tasks.some((task) => task.type === "start")) throw new Refused("Start cannot be inside a block.");
  if (between) throw new Refused(`“${between}” stands between the selected tasks. Select it too.`);
  if (parts.length > MAX_LANES) throw new Refused(`A block has at most ${MAX_LANES} lanes.`);
  if (new Set(outermost.map((task) => task.inside ?? "")).size > 1) {
    throw new Refused("The selected tasks are in different blocks.");
  }

  const split = freeName("Split", namesOf(document));
  const join = freeName("Join", namesOf(document));
  const lanes = parts.map((_, index) => `Lane ${index + 1}`);
  const enter = (to: string) => makeLink(split, lanes[parts.findIndex((part) => part.has(to))] ?? "next", to);
  const rerouted = links.flatMap((link) => {
    if (chosen.has(link.to) && !chosen.has(link.from)) return [{ ...link, to: split }, enter(link.to)];
    const leaves = chosen.has(link.from) && !chosen.has(link.to) && portOf(link) !== "error";
    return leaves ? [{ ...link, to: join }, makeLink(join, "next", link.to)] : [link];
  });
  const looseEnds = outermost.flatMap((task) => [
    ...(task.type === "join" || links.some((link) => link.to === task.name) ? [] : [enter(task.name)]),
    ...(links.some((link) => link.from === task.name)
      ? []
      : [makeLink(task.name, portsOf(task)[0] ?? "next", join)]),
  ]);

  const box = union(tasks.map((task) => rectOf(task, portsOf)));
  const size = sizeOf(lanes);
  const drop = size.height + SPLIT_GAP;
  const centred = (width: number, y: number) => ({ x: Math.round(box.x + (box.width - width) / 2), y });
  const parent = outermost[0]?.inside ? { inside: outermost[0].inside } : {};
  const ends: Task[] = [
    { name: split, type: "split", config: { lanes }, ...parent, position: centred(size.width, box.y) },
    {
      ...{ name: join, type: "join", config: { split }, ...parent },
      position: centred(TASK_WIDTH, box.y + drop + box.height + JOIN_GAP),
    },
  ];
  const lowered = shiftTasks(document, chosen, { x: 0, y: drop });
  const enclosed = updateTasks(
    lowered,
    outermost.map((task) => task.name),
    () => ({ inside: split }),
  );
  const wrapped = {
    ...enclosed,
    tasks: [...enclosed.tasks, ...ends],
    links: distinct([...rerouted, ...looseEnds]),
  };
  return { name: split, document: separateLanes(makeRoomBelow(wrapped, join, portsOf), portsOf) };
}

export function addLane(document: PlaybookDocument, split: Task): PlaybookDocument {
  const lanes = laneNames(split);
  const lane = freeName(`Lane ${lanes.length + 1}`, new Set(lanes));
  const join = findBlocks(document).bySplit.get(split.name)?.join;
  const links = [...linksOf(document), ...(join ? [makeLink(split.name, lane, join.name)] : [])];
  return updateConfig({ ...document, links }, split.name, { lanes: [...lanes, lane] });
}

/** With no new name, removes the lane. */
export function renameLane(
  document: PlaybookDocument,
  split: Task,
  old: string,
  name?: string,
): PlaybookDocument {
  const lanes = laneNames(split).flatMap((lane) => (lane === old ? (name ?? []) : lane));
  return updateConfig(renamePort(document, split.name, old, name), split.name, { lanes });
}
