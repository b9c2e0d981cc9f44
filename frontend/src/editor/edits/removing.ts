import { blockOf, findBlocks } from "../../graph/blocks";
import { linkId, linksOf, noteId, type PlaybookDocument, portOf, taskId } from "../../graph/document";
import { bypass, distinct } from "./links";
import { patched, updateTasks } from "./tasks";

/** A chain closes over the gap. A Split and its Join go together, and leave their tasks behind. Start stays. */
export function removeSelection(document: PlaybookDocument, ids: ReadonlySet<string>): PlaybookDocument {
  const blocks = findBlocks(document);
  const start = document.tasks.find((task) => task.type === "start");
  const doomed = new Set(
    document.tasks
      .filter((task) => ids.has(taskId(task.name)) && task !== start)
      .flatMap((task) => {
        const block = blockOf(task.name, blocks);
        return block?.join ? [block.split, block.join] : [task];
      }),
  );
  const names = new Set(doomed.values().map((task) => task.name));

  let result = document;
  let links = linksOf(document).filter(
    (link) => !ids.has(linkId(link)) || names.has(link.from) || names.has(link.to),
  );
  for (const { name, type } of doomed) {
    const into = links.filter((link) => link.to === name);
    const onward = links.filter((link) => link.from === name && portOf(link) !== "error");
    const closes = type === "split" || type === "join" || (into.length === 1 && onward.length === 1);
    links = closes ? bypass(links, name) : links.filter((link) => link.from !== name && link.to !== name);
    if (type !== "split") continue;
    const inside = result.tasks.find((task) => task.name === name)?.inside ?? undefined;
    const members = result.tasks.filter((task) => task.inside === name).map((task) => task.name);
    result = updateTasks(result, members, () => ({ inside }));
  }
  return patched(result, {
    tasks: result.tasks.filter((task) => !names.has(task.name)),
    links: distinct(links),
    notes: document.notes?.filter((_, index) => !ids.has(noteId(index))),
    pins:
      document.pins && Object.fromEntries(Object.entries(document.pins).filter(([name]) => !names.has(name))),
  });
}
