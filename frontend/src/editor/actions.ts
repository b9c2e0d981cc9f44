/** What the user can do to the canvas: an edit, with the selection and the view that follow it. */

import { renameTask } from "../api/generated";
import { linksOf, noteId, type PlaybookDocument, portOf, taskId } from "../graph/document";
import { NOTE_SIZE } from "../graph/elements";
import { rectOf, snap } from "../graph/geometry";
import { tidied } from "../graph/positions";
import { addTask, type Place, type Template } from "./edits/adding";
import { withWholeBlocks, wrapInBlock } from "./edits/blocks";
import { addLink, makeLink } from "./edits/links";
import { addNote } from "./edits/notes";
import { removeSelection } from "./edits/removing";
import { withSuggestions } from "./edits/suggest";
import { findTask, updateTasks } from "./edits/tasks";
import { edit, editLater, editor, onlySelected, portsNow, select, selectedTasks, show } from "./store";

export const middleOfView = () => editor().view?.middle() ?? { x: 0, y: 0 };

/** Brings a task into view, and its whole block if it has one. */
function reveal(name: string): void {
  const { document, view } = editor();
  const names = withWholeBlocks(document, [name]);
  const portsOf = portsNow();
  const rects = document.tasks.filter((task) => names.has(task.name)).map((task) => rectOf(task, portsOf));
  if (rects.length) view?.reveal(rects);
}

export function focusTask(name: string): void {
  requestAnimationFrame(() => {
    // A quick typist may have opened something else by now.
    if (editor().picker || editor().dialog) return;
    window.document.querySelector<HTMLElement>(`[data-id="${taskId(name)}"]`)?.focus({ preventScroll: true });
  });
}

export function goToTask(name: string): void {
  const task = findTask(editor().document, name);
  if (task) editor().view?.centre(rectOf(task, portsNow()));
  select(name);
}

function editAndSelect(
  change: (document: PlaybookDocument) => { document: PlaybookDocument; name: string },
): void {
  let name = "";
  const made = edit((document) => {
    const result = change(document);
    name = result.name;
    return result.document;
  });
  if (!made) return;
  select(name);
  reveal(name);
  focusTask(name);
}

/** After the selected task, by its first port with no link. With none selected, after the last task of a lone chain. */
function nextPlace(): Place {
  const { document } = editor();
  const linked = Map.groupBy(linksOf(document), (link) => link.from);
  const [end, anotherEnd] = document.tasks.filter((task) => !linked.has(task.name));
  const source = onlySelected(editor()) ?? (anotherEnd ? undefined : end);
  if (!source) return { near: middleOfView() };
  const ports = portsNow()(source).filter((port) => port !== "error" && port !== "incomplete");
  // A port that leads only to the block's Join still has room.
  const onward = linked.get(source.name)?.filter((link) => findTask(document, link.to)?.type !== "join");
  const used = onward?.map(portOf);
  return { from: source.name, port: ports.find((port) => !used?.includes(port)) ?? ports[0] ?? "next" };
}

export function add(template: Template, wanted?: Place): void {
  const place = template.task.type === "start" ? { near: middleOfView() } : (wanted ?? nextPlace());
  editAndSelect((document) => addTask(document, template, place, portsNow()));
  if (editor().tab) show({ tab: "data" });
}

export function link(from: string, port: string, to: string): void {
  edit((document) => withSuggestions(addLink(document, makeLink(from, port, to)), to));
}

export function removeSelected(): void {
  const { selection } = editor();
  if (selection.size) edit((document) => removeSelection(document, selection), { selection: new Set() });
}

const selectedNames = () => selectedTasks(editor()).map((task) => task.name);

export function wrapSelected(): void {
  editAndSelect((document) => wrapInBlock(document, selectedNames(), portsNow()));
}

export function toggleSelected(): void {
  const disabled = selectedTasks(editor()).some((task) => !task.disabled) || undefined;
  edit((document) => updateTasks(document, selectedNames(), () => ({ disabled })));
}

export function newNote(): void {
  const { x, y } = middleOfView();
  const position = snap({ x: x - NOTE_SIZE.width - 128, y: y - NOTE_SIZE.height });
  const id = noteId(editor().document.notes?.length ?? 0);
  edit((document) => addNote(document, { text: "", position }), { selection: new Set([id]) });
  editor().view?.reveal([{ ...position, ...NOTE_SIZE }]);
  show({ focus: { field: id } });
}

export async function tidy(): Promise<void> {
  await editLater((document) => tidied(document, editor().types, editor().check?.tasks));
  requestAnimationFrame(() => editor().view?.open());
}

/** The server rewrites every use of the name, since only it can read an expression. */
export async function renamed(
  document: PlaybookDocument,
  from: string,
  to: string,
): Promise<PlaybookDocument> {
  return (await renameTask({ document, from, to })).document as PlaybookDocument;
}

export function rename(from: string, to: string): Promise<boolean> {
  return editLater(
    (document) => renamed(document, from, to),
    () => new Set([...editor().selection].map((id) => (id === taskId(from) ? taskId(to) : id))),
  );
}
