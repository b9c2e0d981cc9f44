/** Each command once: the keyboard, the toolbar, the menus and the list of shortcuts all read this. */

import {
  type Icon,
  IconArrowBackUp,
  IconArrowForwardUp,
  IconBookmark,
  IconCopy,
  IconCursorText,
  IconFocusCentered,
  IconKeyboard,
  IconLayoutBottombar,
  IconLayoutColumns,
  IconLayoutSidebar,
  IconLayoutSidebarRight,
  IconLink,
  IconNote,
  IconPlayerPlay,
  IconPlus,
  IconPower,
  IconSearch,
  IconSelectAll,
  IconSitemap,
  IconTrash,
} from "@tabler/icons-react";
import { capitalize } from "../ui/format";
import { newNote, removeSelected, tidy, toggleSelected, wrapSelected } from "./actions";
import { duplicateSelected } from "./clipboard";
import { idsOf } from "./edits/fragments";
import { editor, onlySelected, selectedTasks, show, travel } from "./store";

export interface Command {
  label: string;
  icon: Icon;
  run: () => unknown;
  /** Such as `mod+shift+z`, where `mod` is Ctrl or ⌘. The first is the one that is shown. */
  keys?: string[];
  /** Whether it works while the user types in a setting. */
  whileTyping?: boolean;
  /** What must be selected. */
  needs?: "anything" | "tasks" | "one task";
}

const command = (
  label: string,
  icon: Icon,
  keys: string[],
  run: () => unknown,
  more?: Partial<Command>,
): Command => ({
  ...{ label, icon, keys, run },
  ...more,
});
const whileTyping = { whileTyping: true };
const oneTask = { needs: "one task" } as const;

// biome-ignore format: a row for each command
export const COMMANDS = {
  add: command("Add a task", IconPlus, ["a", "mod+k"], () => show({ picker: { kind: "add" } })),
  link: command("Link to…", IconLink, ["l"], () => show({ picker: { kind: "link" } }), oneTask),
  find: command("Find a task", IconSearch, ["f", "mod+f"], () => show({ picker: { kind: "find" } })),
  rename: command("Rename", IconCursorText, ["f2"], () => show({ settings: true, focus: { field: "name" } }), oneTask),
  duplicate: command("Duplicate", IconCopy, ["mod+d"], duplicateSelected, { needs: "anything" }),
  toggle: command("Turn off or on", IconPower, ["d"], toggleSelected, { needs: "tasks" }),
  wrap: command("Put in a block", IconLayoutColumns, ["b"], wrapSelected, { needs: "tasks" }),
  saveTask: command("Save to the palette…", IconBookmark, [], () => show({ dialog: "saveTask" }), oneTask),
  remove: command("Delete", IconTrash, ["delete", "backspace"], removeSelected, { needs: "anything" }),
  note: command("Add a sticky note", IconNote, ["n"], newNote),
  tidy: command("Tidy the layout", IconSitemap, ["t"], tidy),
  fit: command("Fit to the window", IconFocusCentered, ["1"], () => editor().view?.fit()),
  selectAll: command("Select all", IconSelectAll, ["mod+a"], () => show({ selection: idsOf(editor().document) })),
  undo: command("Undo", IconArrowBackUp, ["mod+z"], () => travel("undo"), whileTyping),
  redo: command("Redo", IconArrowForwardUp, ["mod+shift+z", "mod+y"], () => travel("redo"), whileTyping),
  run: command("Run", IconPlayerPlay, ["mod+enter"], () => show({ dialog: "run" }), whileTyping),
  palette: command("Show or hide the palette", IconLayoutSidebar, ["["], () => show({ palette: !editor().palette })),
  data: command("Show or hide the data", IconLayoutBottombar, ["\\"], () => show({ tab: editor().tab ? undefined : "data" })),
  settings: command("Show or hide the settings", IconLayoutSidebarRight, ["]"], () => show({ settings: !editor().settings })),
  shortcuts: command("Keyboard shortcuts", IconKeyboard, ["?"], () => show({ dialog: "shortcuts" })),
};

export const SELECTION_COMMANDS = (
  ["rename", "link", "duplicate", "toggle", "wrap", "saveTask", "remove"] as const
).map((name) => COMMANDS[name]);

export function isAvailable({ needs }: Command): boolean {
  if (needs === "one task") return !!onlySelected(editor());
  if (needs === "tasks") return selectedTasks(editor()).length > 0;
  return !needs || editor().selection.size > 0;
}

const MOD = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";

export function keyLabel(keys = ""): string {
  return keys
    .split("+")
    .map((part) => (part === "mod" ? MOD : capitalize(part)))
    .join("+");
}
