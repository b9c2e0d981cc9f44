/** Whether a value has enough of a playbook's shape to be drawn. The server's check finds everything else. */

import { isObject, parseJson } from "../../api/json";
import type { PlaybookDocument } from "../../graph/document";
import { Refused } from "../edits/tasks";

type Test = (value: unknown) => boolean;

const text: Test = (value) => typeof value === "string";
const number: Test = (value) => typeof value === "number";
const maybe =
  (test: Test): Test =>
  (value) =>
    value == null || test(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);
const position = maybe((value) => isObject(value) && number(value.x) && number(value.y));

const PLAYBOOK = {
  name: maybe(text),
  description: maybe(text),
  tags: maybe(listOf(text)),
  pins: maybe(isObject),
};
const LISTS: Record<string, Record<string, Test>> = {
  tasks: {
    name: text,
    type: text,
    config: maybe(isObject),
    inside: maybe(text),
    notes: maybe(text),
    position,
  },
  links: { from: text, to: text, port: maybe(text) },
  notes: { text: maybe(text), width: maybe(number), height: maybe(number), position },
  inputs: { label: maybe(text), description: maybe(text) },
  tests: { name: text },
};

function fault(value: unknown, tests: Record<string, Test>, what: string): string | undefined {
  if (!isObject(value)) return `${what} is not an object`;
  const key = Object.keys(tests).find((key) => !tests[key]?.(value[key]));
  return key && `${what} has no valid “${key}”`;
}

function whyNoPlaybook(value: unknown): string | undefined {
  if (!isObject(value) || !Array.isArray(value.tasks)) return "it has no list of tasks";
  if ((value.format ?? 1) !== 1) return "its format is not 1";
  for (const [key, tests] of Object.entries(LISTS)) {
    const list = value[key] ?? [];
    if (!Array.isArray(list)) return `“${key}” is not a list`;
    const found = list
      .map((item, index) => fault(item, tests, `item ${index + 1} of “${key}”`))
      .find(Boolean);
    if (found) return found;
  }
  return fault(value, PLAYBOOK, "it");
}

export function asDocument(value: unknown): PlaybookDocument {
  const reason = whyNoPlaybook(value);
  if (reason) throw new Refused(`This is not a playbook: ${reason}.`);
  return value as PlaybookDocument;
}

export function readDocument(text: string): PlaybookDocument {
  try {
    return asDocument(parseJson(text));
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new Refused(`This is not a playbook: it is not JSON. ${error.message}`);
    throw error;
  }
}
