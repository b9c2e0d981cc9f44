import { asText, isObject, stringifyJson } from "../../api/json";
import { plural } from "../format";
import type { Path } from "./paths";

export type Entry = [key: string | number, value: unknown];

export interface Row {
  id: string;
  parent: Row | undefined;
  key: string | number;
  value: unknown;
  depth: number;
  /** Undefined where there is nothing to open. */
  open: boolean | undefined;
}

const PREVIEW_LENGTH = 300;
const PREVIEW_KEYS = 6;
const PREVIEW_ITEMS = 3;
/** At first, the tree opens as many levels as fit in about this many rows. */
const FIRST_ROWS = 60;

export function entriesOf(value: unknown): Entry[] {
  if (Array.isArray(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}

function sizeOf(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return isObject(value) ? Object.keys(value).length : 0;
}

export function pathOf(row: Row | undefined): Path {
  return row ? [...pathOf(row.parent), row.key] : [];
}

export const isContainer = (value: unknown): boolean => Array.isArray(value) || isObject(value);

/** One short line that stands for a value. */
export function preview(value: unknown, nested = false): string {
  if (Array.isArray(value)) {
    const isShort = value.length <= PREVIEW_ITEMS && !value.some(isContainer);
    return `[${isShort ? value.map((item) => preview(item)).join(", ") : plural(value.length, "item")}]`;
  }
  if (isObject(value)) {
    const keys = Object.keys(value);
    const shown = nested ? [] : keys.slice(0, PREVIEW_KEYS);
    const members = shown.map((key) => `${shorten(key)}: ${preview(value[key], true)}`);
    return `{${[...members, ...(keys.length > shown.length ? ["…"] : [])].join(", ")}}`;
  }
  return stringifyJson(typeof value === "string" ? shorten(value) : value);
}

const shorten = (text: string) => (text.length > PREVIEW_LENGTH ? `${text.slice(0, PREVIEW_LENGTH)}…` : text);

/** Whether a key or a value at any depth holds `needle`, which is in lower case. */
export function holds([key, value]: Entry, needle: string): boolean {
  if (keyHolds(key, needle)) return true;
  if (isContainer(value)) return entriesOf(value).some((entry) => holds(entry, needle));
  return asText(value).toLowerCase().includes(needle);
}

function keyHolds(key: Entry[0], needle: string): boolean {
  return typeof key === "string" && key.toLowerCase().includes(needle);
}

function firstDepth(root: unknown): number {
  let level = entriesOf(root);
  let rows = level.length;
  for (let depth = 0; ; depth++) {
    rows += level.reduce((sum, [, value]) => sum + sizeOf(value), 0);
    if (rows > FIRST_ROWS || !level.length) return depth;
    level = level.flatMap(([, value]) => entriesOf(value));
  }
}

/** The rows to show. With a `needle`, only its matches and the way to them. */
export function flatten(root: unknown, toggled: ReadonlyMap<string, boolean>, needle: string): Row[] {
  const rows: Row[] = [];
  const openDepth = firstDepth(root);
  const add = (container: unknown, parent: Row | undefined, depth: number, sought: string) => {
    for (const [index, entry] of entriesOf(container).entries()) {
      if (sought && !holds(entry, sought)) continue;
      const [key, value] = entry;
      const id = `${parent?.id ?? ""}-${index}`;
      const inner = keyHolds(key, sought) ? "" : sought;
      const open = sizeOf(value) ? (toggled.get(id) ?? (!!sought || depth < openDepth)) : undefined;
      const row = { id, parent, key, value, depth, open };
      rows.push(row);
      if (open) add(value, row, depth + 1, inner);
    }
  };
  add(root, undefined, 0, needle);
  return rows;
}
