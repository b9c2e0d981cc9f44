/** Opening a playbook, and keeping its draft saved and checked for as long as it is open. */

import { checkDocument, getPlaybook, type Playbook } from "../../api/generated";
import { stringifyJson } from "../../api/json";
import { queryClient } from "../../api/queryClient";
import type { PlaybookDocument } from "../../graph/document";
import { positioned } from "../../graph/positions";
import { taskTypesQuery } from "../../graph/taskTypes";
import { notify } from "../../ui/notify";
import { edit, editor, openDocument, show, useEditor } from "../store";
import { claimBackup, dropBackup } from "./backup";
import { Saver } from "./Saver";
import { asDocument, readDocument } from "./shape";

const CHECK_AFTER_MS = 200;

let current: Saver | undefined;

export function saver(): Saver {
  if (!current) throw new Error("No playbook is open.");
  return current;
}

export async function openPlaybook(id: string, editable: boolean, signal: AbortSignal): Promise<void> {
  const [playbook, types] = await Promise.all([
    getPlaybook(encodeURIComponent(id)),
    queryClient.ensureQueryData(taskTypesQuery),
  ]);
  const backup = editable ? claimBackup(id) : undefined;
  const unsaved = backup && backup.text !== stringifyJson(playbook.document) ? backup : undefined;
  const stored = unsaved ? readDocument(unsaved.text) : asDocument({ tasks: [], ...playbook.document });
  const document = await positioned(stored, types);
  if (signal.aborted) return;
  if (unsaved) notify("Your unsaved edits were restored.");
  else if (backup) dropBackup(id);

  const opened = new Saver(playbook, document, unsaved?.revision);
  current = opened;
  openDocument({ id, editable, types, document });
  opened.open();
  const checkSoon = checker(signal);
  checkSoon(0);
  const unsubscribe = useEditor.subscribe((state, before) => {
    if (state.document === before.document) return;
    opened.changed(state.document);
    checkSoon(CHECK_AFTER_MS);
  });
  // Coming back online may have left the last check unanswered.
  const unwatch = opened.useState.subscribe(({ status }) => status === "saved" && checkSoon(0));
  addEventListener("beforeunload", (event) => opened.backUp() || event.preventDefault(), { signal });
  addEventListener("online", () => opened.save(), { signal });
  signal.addEventListener("abort", () => {
    unsubscribe();
    unwatch();
    opened.close();
  });
}

/** What decides how a document runs, so that moving a task asks the server nothing. */
export function essence(document: PlaybookDocument): PlaybookDocument {
  const tasks = document.tasks.map((task) => ({ ...task, position: undefined }));
  return { ...document, tasks, notes: undefined, tests: undefined, sampleInput: undefined };
}

function checker(signal: AbortSignal): (afterMs: number) => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let asked = "";
  const run = async () => {
    const document = essence(editor().document);
    const text = stringifyJson(document);
    if (text === asked || signal.aborted) return;
    asked = text;
    try {
      const check = await checkDocument({ document }, { signal });
      if (asked === text) show({ check });
    } catch {
      // The save status already tells the user that the server is away.
      asked = "";
    }
  };
  return (afterMs) => {
    clearTimeout(timer);
    timer = setTimeout(run, afterMs);
  };
}

/** Puts the server's copy in the editor, as a step that can be undone. */
export async function takeServerCopy(playbook: Playbook): Promise<void> {
  const document = await positioned(asDocument(playbook.document), editor().types);
  edit(() => document);
  saver().adopt(playbook, document);
}

/** For a call that changes the draft on the server, and answers with the playbook. */
export async function changeOnServer(call: (revision: number) => Promise<Playbook>): Promise<void> {
  await saver().flush();
  await takeServerCopy(await call(saver().useState.getState().playbook.revision));
}
