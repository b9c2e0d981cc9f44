/** The open playbook, its undo history, and the state of the editor round it. */

import { temporal } from "zundo";
import { create } from "zustand";
import type { Checked } from "../api/generated";
import { type Link, type PlaybookDocument, type Point, type Task, taskId } from "../graph/document";
import { type PortsOf, portLookup } from "../graph/ports";
import type { TaskTypes } from "../graph/taskTypes";
import type { View } from "../graph/view";
import { notifyError } from "../ui/notify";
import type { Place } from "./edits/adding";
import { Refused } from "./edits/tasks";

export type Dialog = "run" | "publish" | "versions" | "triggers" | "shortcuts" | "saveTask" | "conflict";
export type Tab = "data" | "run" | "problems" | "tests";
type Picker = { at?: Point } & ({ kind: "add"; place?: Place } | { kind: "find" } | { kind: "link" });

interface EditorState {
  id: string;
  editable: boolean;
  types: TaskTypes;
  document: PlaybookDocument;
  /** The ids of the selected tasks, notes and links. */
  selection: ReadonlySet<string>;
  check?: Checked;
  palette: boolean;
  settings: boolean;
  /** The open tab of the panel below the canvas. */
  tab?: Tab;
  dialog?: Dialog;
  picker?: Picker;
  /** The run that is shown on the canvas, with the links that it counts. */
  run?: { id: string; links: Link[] };
  /** A setting that should take the focus. */
  focus?: { field: string };
  view?: View;
}

const blank: EditorState = {
  id: "",
  editable: false,
  types: new Map(),
  document: { format: 1, name: "", tasks: [] },
  selection: new Set(),
  palette: true,
  settings: true,
  tab: "data",
};

export const useEditor = create<EditorState>()(
  temporal(() => blank, {
    partialize: ({ document, selection }) => ({ document, selection }),
    equality: (past, present) => past.document === present.document,
    limit: 500,
  }),
);

export const editor = useEditor.getState;
export const show = (state: Partial<EditorState>): void => useEditor.setState(state);

export function openDocument(state: Pick<EditorState, "id" | "editable" | "types" | "document">): void {
  useEditor.setState({ ...blank, palette: state.editable, ...state }, true);
  useEditor.temporal.getState().clear();
}

export function portsNow(): PortsOf {
  const { document, types, check } = editor();
  return portLookup(document, types, check?.tasks);
}

// Every field of a form asks, at every change of the store.
let selected = { document: blank.document, selection: blank.selection, tasks: [] as Task[] };

export function selectedTasks({ document, selection }: EditorState): Task[] {
  if (document !== selected.document || selection !== selected.selection) {
    selected = {
      document,
      selection,
      tasks: document.tasks.filter((task) => selection.has(taskId(task.name))),
    };
  }
  return selected.tasks;
}

export function onlySelected(state: EditorState): Task | undefined {
  const [task, another] = selectedTasks(state);
  return another ? undefined : task;
}

export const select = (...names: string[]): void => show({ selection: new Set(names.map(taskId)) });

const BURST_MS = 1500;
let last = { burst: "", at: 0 };

interface EditOptions {
  /** Edits with the same key that follow each other closely, such as keystrokes, are undone together. */
  burst?: string;
  selection?: ReadonlySet<string>;
}

/** Makes one step of the history. If the edit is refused, says why and changes nothing. */
export function edit(
  change: (document: PlaybookDocument) => PlaybookDocument,
  options: EditOptions = {},
): boolean {
  const { burst = "", selection = editor().selection } = options;
  const history = useEditor.temporal.getState();
  try {
    if (!editor().editable) throw new Refused("Your role can look at this playbook, but not change it.");
    const document = change(editor().document);
    if (burst && burst === last.burst && Date.now() - last.at < BURST_MS) history.pause();
    last = { burst, at: Date.now() };
    show({ document, selection });
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    notifyError(error);
    return false;
  } finally {
    history.resume();
  }
}

/** For an edit that takes time to work out. It starts again if the user changes the document meanwhile. */
export async function editLater(
  change: (document: PlaybookDocument) => Promise<PlaybookDocument>,
  selectionAfter?: () => ReadonlySet<string>,
): Promise<boolean> {
  const { id, document } = editor();
  try {
    const changed = await change(document);
    if (editor().id !== id) return false;
    if (editor().document !== document) return await editLater(change, selectionAfter);
    return edit(() => changed, { selection: selectionAfter?.() });
  } catch (error) {
    notifyError(error);
    return false;
  }
}

export function travel(direction: "undo" | "redo"): void {
  last = { burst: "", at: 0 };
  useEditor.temporal.getState()[direction]();
}
