import type { PlaybookDocument } from "./document";
import { type KnownPorts, portLookup } from "./ports";
import type { TaskTypes } from "./taskTypes";

export async function tidied(document: PlaybookDocument, types: TaskTypes, known?: KnownPorts) {
  const { layOut } = await import("./layout");
  return layOut(document, portLookup(document, types, known));
}

/** The document itself if each task has a position. If not, a copy that is laid out. */
export async function positioned(document: PlaybookDocument, types: TaskTypes): Promise<PlaybookDocument> {
  return document.tasks.every((task) => task.position) ? document : tidied(document, types);
}
