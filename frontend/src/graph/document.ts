/** The shape of a playbook file, as `engine/document.py` defines it. */

export type RunMode = "always" | "once" | "waitForAll" | "waitForActive";
export type Config = Record<string, unknown>;

export interface Point {
  x: number;
  y: number;
}

export interface Task {
  name: string;
  type: string;
  config?: Config;
  runMode?: RunMode;
  inside?: string | null;
  retry?: Config | null;
  deadline?: unknown;
  disabled?: boolean;
  position?: Point | null;
  notes?: string;
}

export interface Link {
  from: string;
  port?: string;
  to: string;
}

export interface StickyNote {
  id?: string;
  text?: string;
  position?: Point | null;
  width?: number | null;
  height?: number | null;
}

export interface InputField {
  name: string;
  type?: string;
  label?: string;
  description?: string;
  required?: boolean;
  default?: unknown;
  /** A list, unless a draft is unfinished. */
  options?: unknown;
}

export interface Pin {
  returnData?: unknown;
  rawData?: unknown;
  port?: string;
}

// An interface could not be passed where the generated client takes any object.
export type PlaybookDocument = {
  format: 1;
  name: string;
  description?: string;
  tags?: string[];
  tasks: Task[];
  links?: Link[];
  notes?: StickyNote[];
  inputs?: InputField[];
  sampleInput?: unknown;
  maxConcurrentRuns?: unknown;
  pins?: Record<string, Pin>;
  tests?: { name: string }[];
};

export const linksOf = (document: PlaybookDocument): Link[] => document.links ?? [];
export const portOf = (link: Link): string => link.port ?? "next";

/** A task may be called "constructor", so a lookup by name must not see inherited keys. */
export function own<T>(record: Record<string, T> | null | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

// React Flow puts ids into CSS selectors unescaped.
export const safeId = (text: string): string => text.replace(/[^\w ]/g, (char) => `%${char.charCodeAt(0)};`);
export const taskId = (name: string): string => `task:${safeId(name)}`;
export const noteId = (index: number): string => `note:${index}`;
export const linkId = (link: Link): string =>
  `link:${safeId(link.from)}:${safeId(portOf(link))}:${safeId(link.to)}`;

/** The names that links lead to from `names`, or with `"up"` come from, nearest first. */
export function reach(links: Link[], names: string[], direction: "down" | "up"): Set<string> {
  const [near, far] = direction === "down" ? (["from", "to"] as const) : (["to", "from"] as const);
  const neighbours = Map.groupBy(links, (link) => link[near]);
  const found = new Set(names.flatMap((name) => neighbours.get(name) ?? []).map((link) => link[far]));
  for (const name of found) for (const link of neighbours.get(name) ?? []) found.add(link[far]);
  return found;
}
