import { readCurl } from "../api/generated";
import { stringifyJson } from "../api/json";
import type { Config, PlaybookDocument, Point } from "../graph/document";
import { taskId } from "../graph/document";
import { rectOf, union } from "../graph/geometry";
import { positioned } from "../graph/positions";
import { notify, notifyError } from "../ui/notify";
import { add, middleOfView, renamed } from "./actions";
import { readDocument } from "./draft/shape";
import { fragmentOf, idsOf, withFragment, withoutStart } from "./edits/fragments";
import { removeSelection } from "./edits/removing";
import { freeSpot } from "./edits/spacing";
import { freeName, namesOf, Refused } from "./edits/tasks";
import { edit, editLater, editor, portsNow } from "./store";

const isEmpty = (fragment: PlaybookDocument) => !fragment.tasks.length && !fragment.notes?.length;

export function selectionAsText(): string | undefined {
  const fragment = fragmentOf(editor().document, editor().selection);
  return isEmpty(fragment) ? undefined : stringifyJson(fragment, 2);
}

/** The rest of a cut. A Split or a Join is copied with its whole block, so that goes too. */
export function removeCopied(): void {
  const { document, selection } = editor();
  const copied = fragmentOf(document, selection).tasks.map((task) => taskId(task.name));
  edit(() => removeSelection(document, selection.union(new Set(copied))), { selection: new Set() });
}

async function withFreeNames(
  fragment: PlaybookDocument,
  document: PlaybookDocument,
): Promise<PlaybookDocument> {
  const existing = namesOf(document);
  const taken = existing.union(namesOf(fragment));
  let result = fragment;
  for (const { name, type } of fragment.tasks) {
    if (!existing.has(name) || type === "start") continue;
    const free = freeName(name, taken);
    taken.add(free);
    result = await renamed(result, name, free);
  }
  return result;
}

async function insert(read: () => PlaybookDocument, near?: Point): Promise<void> {
  const portsOf = portsNow();
  let ids = new Set<string>();
  await editLater(
    async (document) => {
      const source = await positioned(read(), editor().types);
      const fragment = withoutStart(await withFreeNames(source, document), document);
      if (isEmpty(fragment)) throw new Refused("There is nothing to add: a playbook has only one Start.");
      const rects = fragment.tasks.map((task) => rectOf(task, portsOf));
      const box = rects.length ? union(rects) : { ...middleOfView(), width: 0, height: 0 };
      const wanted = near
        ? { ...box, x: near.x - box.width / 2, y: near.y - Math.min(box.height / 2, 160) }
        : box;
      const at = freeSpot(document, wanted, portsOf);
      editor().view?.reveal([{ ...box, ...at }]);
      ids = idsOf(fragment, document.notes?.length);
      return withFragment(document, fragment, at);
    },
    () => ids,
  );
}

export const isCurl = (text: string): boolean => /^\s*(\$\s+)?curl(\.exe)?\s/.test(text);

/** The settings of an HTTP task that does what a curl command does. */
export async function settingsOfCurl(command: string): Promise<Config | undefined> {
  try {
    const { config, notes } = await readCurl({ command });
    for (const note of notes) notify(note);
    return config;
  } catch (error) {
    notifyError(error);
    return undefined;
  }
}

export async function paste(text: string): Promise<void> {
  if (!isCurl(text)) return insert(() => readDocument(text), middleOfView());
  const config = await settingsOfCurl(text);
  if (config) add({ task: { name: editor().types.get("http")?.title ?? "HTTP", type: "http", config } });
}

export function duplicateSelected(): Promise<void> {
  const fragment = fragmentOf(editor().document, editor().selection);
  return insert(() => fragment);
}
