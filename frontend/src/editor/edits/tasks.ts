/** Edits are pure: each takes a document and gives a new one. */

import { type Config, linksOf, type PlaybookDocument, type Point, type Task } from "../../graph/document";
import { snap } from "../../graph/geometry";

/** An edit that cannot be made. The message tells the user why. */
export class Refused extends Error {}

export const findTask = (document: PlaybookDocument, name: string | null | undefined): Task | undefined =>
  document.tasks.find((task) => task.name === name);

/** A copy with these keys set, less those set to `undefined`. */
export function patched<T extends object>(object: T, patch: Partial<T>): T {
  return Object.fromEntries(
    Object.entries({ ...object, ...patch }).filter(([, value]) => value !== undefined),
  ) as T;
}

export function updateTasks(
  document: PlaybookDocument,
  names: Iterable<string>,
  patch: (task: Task) => Partial<Task>,
): PlaybookDocument {
  const chosen = new Set(names);
  const tasks = document.tasks.map((task) => (chosen.has(task.name) ? patched(task, patch(task)) : task));
  return { ...document, tasks };
}

export const updateTask = (document: PlaybookDocument, name: string, patch: Partial<Task>) =>
  updateTasks(document, [name], () => patch);

export const updateConfig = (document: PlaybookDocument, name: string, patch: Config) =>
  updateTasks(document, [name], (task) => ({ config: patched(task.config ?? {}, patch) }));

export const moved = (position: Point | null | undefined, by: Point): Point =>
  snap({ x: (position?.x ?? 0) + by.x, y: (position?.y ?? 0) + by.y });

export const offset = (from: Point | null | undefined, to: Point): Point => ({
  x: to.x - (from?.x ?? 0),
  y: to.y - (from?.y ?? 0),
});

export const shiftTasks = (document: PlaybookDocument, names: Iterable<string>, by: Point) =>
  updateTasks(document, names, (task) => ({ position: moved(task.position, by) }));

export function freeName(wanted: string, taken: ReadonlySet<string>): string {
  const stem = wanted.replace(/ \d+$/, "");
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${stem} ${number}`;
  return name;
}

export const namesOf = (document: PlaybookDocument) => new Set(document.tasks.map((task) => task.name));

export const isLinked = (document: PlaybookDocument, name: string): boolean =>
  linksOf(document).some((link) => link.from === name || link.to === name);
