/** Between a setting's value and the text that the user types. */

import { isBigNumber, parseJson, stringifyJson } from "../../api/json";

export type Mode = "template" | "value" | "condition" | "path" | "python" | "json";

const ONE_LINE = 44;

/** Text that is JSON stands for that value, and any other for itself. */
export function readValue(text: string): unknown {
  if (!text) return undefined;
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

export function writeValue(value: unknown): string {
  if (value === undefined) return "";
  if (typeof value === "string" && readValue(value) === value) return value;
  const text = stringifyJson(value);
  return text.length > ONE_LINE ? stringifyJson(value, 2) : text;
}

const looksLikeJson = (text: string): boolean => /^\s*(\{\s*("|$)|\[\s*("|\[|\{\s*"|$))/.test(text);

/** Why text that was surely meant as JSON is not. */
export function jsonMistake(text: string): string | undefined {
  if (!looksLikeJson(text)) return undefined;
  try {
    parseJson(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export const holdsTemplate = (value: unknown): boolean =>
  typeof value === "string"
    ? /\{[{%]/.test(value)
    : typeof value === "object" &&
      value !== null &&
      !isBigNumber(value) &&
      Object.values(value).some(holdsTemplate);

export const inBraces = (before: string): boolean => /\{[{%](?![\s\S]*[}%]\})/.test(before);
const inJsonString = (before: string) => (before.replace(/\\./g, "").split('"').length - 1) % 2 === 1;

/** The change that puts a path in place of `from` to `to`, with only the braces and quotes that it needs there. */
export function pathInsertion(mode: Mode, text: string, from: number, to: number, path: string) {
  const before = text.slice(0, from);
  const change = (insert: string, back = 0) => ({ from, to, insert, cursor: from + insert.length - back });
  if (mode === "path") return { from: 0, to: text.length, insert: path, cursor: path.length };
  if (mode === "python")
    return change(
      `data${path.slice(1).replace(/(\['(?:\\.|[^'])*'\])|\.(\w+)/g, (_, quoted, key) => quoted ?? `['${key}']`)}`,
    );
  const isJson = mode === "value" && looksLikeJson(text);
  const escaped = isJson ? stringifyJson(path).slice(1, -1) : path;
  if (inBraces(before)) return change(escaped);
  if (isJson && !inJsonString(before)) return change(`"{{ ${escaped} }}"`);
  // A test goes on inside the braces, as in `> 50`.
  return change(`{{ ${escaped} }}`, mode === "condition" ? " }}".length : 0);
}
