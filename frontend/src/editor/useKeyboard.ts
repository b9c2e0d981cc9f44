import { useWindowEvent } from "@mantine/hooks";
import { focusTask } from "./actions";
import { paste, removeCopied, selectionAsText } from "./clipboard";
import { COMMANDS, isAvailable } from "./commands";
import { saver } from "./draft/session";
import { editor, onlySelected, select, show } from "./store";

const within = (event: Event, selector: string) =>
  event.target instanceof Element && !!event.target.closest(selector);
const isTyping = (event: Event) => within(event, "input, textarea, select, [contenteditable]");
const inOverlay = (event: Event) =>
  !!(editor().dialog ?? editor().picker) || within(event, "[role=dialog], [role=menu]");
const inPanel = (event: Event) => within(event, "[data-panel]");

function chord(event: KeyboardEvent): string {
  const mod = event.ctrlKey || event.metaKey;
  const parts = [
    mod && "mod",
    event.altKey && "alt",
    mod && event.shiftKey && "shift",
    event.key?.toLowerCase(),
  ];
  return parts.filter(Boolean).join("+");
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || inOverlay(event)) return;
  const keys = chord(event);
  const task = onlySelected(editor());
  if (keys === "mod+s") {
    event.preventDefault();
    void saver().save();
  } else if (keys === "escape" && !within(event, "[data-expanded]")) {
    if (task && inPanel(event)) focusTask(task.name);
    else select();
  } else if (keys === "enter" && task && within(event, ".react-flow__node-task")) {
    event.preventDefault();
    show({ settings: true, focus: { field: "config" } });
  } else if (keys === "enter" && !isTyping(event) && within(event, ".react-flow__node-note")) {
    event.preventDefault();
    show({ focus: { field: (event.target as HTMLElement).dataset.id ?? "" } });
  }

  const command = Object.values(COMMANDS).find((one) => one.keys?.includes(keys));
  if (!command || !isAvailable(command)) return;
  // A box whose text is not in the document yet has the browser's own undo.
  if (isTyping(event) && (!command.whileTyping || within(event, "[data-uncommitted]"))) return;
  if (command === COMMANDS.remove && inPanel(event)) return;
  event.preventDefault();
  command.run();
}

const forCanvas = (event: Event) => !isTyping(event) && !inOverlay(event);

function copy(event: ClipboardEvent): boolean {
  const text = forCanvas(event) && !getSelection()?.toString() ? selectionAsText() : undefined;
  if (!text) return false;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", text);
  return true;
}

export function useKeyboard(): void {
  useWindowEvent("keydown", onKeyDown);
  useWindowEvent("copy", copy);
  useWindowEvent("cut", (event) => copy(event) && removeCopied());
  useWindowEvent(
    "paste",
    (event) => forCanvas(event) && paste(event.clipboardData?.getData("text/plain") ?? ""),
  );
}
