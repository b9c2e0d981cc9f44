import { expect, test } from "vitest";
import { findBlocks } from "../../graph/blocks";
import { linksOf, type PlaybookDocument, taskId } from "../../graph/document";
import { laneFrames, rectOf } from "../../graph/geometry";
import { layOut } from "../../graph/layout";
import { portLookup } from "../../graph/ports";
import { wrapInBlock } from "./blocks";
import { movable, moveToLane } from "./moving";
import { removeSelection } from "./removing";

const portsOf = portLookup({ format: 1, name: "", tasks: [] }, new Map());
const pairs = (document: PlaybookDocument) =>
  linksOf(document)
    .map(({ from, to }) => `${from}>${to}`)
    .toSorted();

function drawn(...links: string[]): PlaybookDocument {
  const ends = links.map((link) => link.split(">") as [string, string]);
  const tasks = [...new Set(ends.flat())].map((name) => ({
    name,
    type: name === "Start" ? "start" : "stage",
  }));
  return layOut({ format: 1, name: "", tasks, links: ends.map(([from, to]) => ({ from, to })) }, portsOf);
}

const diamond = drawn("Start>A", "Start>B", "A>C", "C>End", "B>End");
const wrap = (document: PlaybookDocument, ...names: string[]) =>
  wrapInBlock(document, names, portsOf).document;

test("deleting a block that was put round tasks brings their links back", () => {
  const unwrapped = removeSelection(wrap(diamond, "A", "B", "C"), new Set([taskId("Join")]));
  expect(pairs(unwrapped)).toEqual(pairs(diamond));
});

test("a block is refused if a path would leave it and come back", () => {
  expect(() => wrap(diamond, "A", "End")).toThrow("“C” stands between");
});

test("lanes of nested blocks stay apart and tasks do not overlap, before and after a tidy", () => {
  const nested = wrap(wrap(diamond, "A", "B", "C"), "A");
  expect(nested.tasks.find((task) => task.name === "Split 2")?.inside).toBe("Split");
  for (const document of [nested, layOut(nested, portsOf)]) {
    const blocks = findBlocks(document);
    const frames = laneFrames(blocks, portsOf);
    const lanes = blocks.bySplit.get("Split")?.lanes.flatMap((lane) => frames.get(lane) ?? []) ?? [];
    expect(lanes).toHaveLength(2);
    for (const rects of [lanes, document.tasks.map((task) => rectOf(task, portsOf))]) {
      const overlapping = rects.filter((a) =>
        rects.some(
          (b) =>
            a !== b &&
            a.x < b.x + b.width &&
            b.x < a.x + a.width &&
            a.y < b.y + b.height &&
            b.y < a.y + a.height,
        ),
      );
      expect(overlapping).toEqual([]);
    }
  }
});

test("a draft whose blocks hold each other, and whose links make a cycle, is still laid out", () => {
  const tasks = [
    { name: "A", type: "split", inside: "B" },
    { name: "B", type: "split", inside: "A" },
  ];
  const links = [
    { from: "A", to: "B" },
    { from: "B", to: "A" },
  ];
  expect(layOut({ format: 1, name: "", tasks, links }, portsOf).tasks.every((task) => task.position)).toBe(
    true,
  );
});

const named = (document: PlaybookDocument, ...names: string[]) =>
  document.tasks.filter((task) => names.includes(task.name));

test("a block moves into a lane whole, and takes the place of the link there", () => {
  const two = wrap(wrap(drawn("Start>A", "A>B", "B>End"), "A"), "B");
  const lane = findBlocks(two).bySplit.get("Split")?.lanes[0];
  const moving = movable(two, named(two, "Split 2", "B", "Join 2"));
  const nested = moveToLane(two, moving, lane, portsOf);
  expect(pairs(nested)).toEqual(
    pairs(drawn("Start>Split", "Split>A", "A>Split 2", "Split 2>B", "B>Join 2", "Join 2>Join", "Join>End")),
  );
  expect(named(nested, "B", "Split 2", "Join 2").map((task) => task.inside)).toEqual([
    "Split 2",
    "Split",
    "Split",
  ]);
});

test("branches among tasks that move together are kept", () => {
  const before = wrap(drawn("Start>In", "In>If", "If>Yes", "If>No", "Yes>End", "No>End"), "In");
  const lane = findBlocks(before).bySplit.get("Split")?.lanes[0];
  const after = moveToLane(before, named(before, "If", "Yes", "No"), lane, portsOf);
  expect(pairs(after)).toEqual(
    pairs(drawn("Start>Split", "Split>In", "In>If", "If>Yes", "If>No", "Yes>Join", "No>Join", "Join>End")),
  );
});

test.each([
  ["Start", ["Start", "B"]],
  ["a Join without its Split", ["Join"]],
  ["tasks of different blocks", ["A", "End"]],
])("a selection with %s changes no lane", (_, names) => {
  const document = wrap(diamond, "A", "C");
  expect(movable(document, named(document, ...names))).toEqual([]);
});
