/** Reads the JSON Schema that forms are made from. */

import { isObject } from "../../api/json";
import type { Schema } from "../../graph/taskTypes";
import { capitalize } from "../../ui/format";

const NEVER_RENDERED = ["path", "task", "port", "code", "literal"];

export const takesTemplates = (schema: Schema): boolean => !NEVER_RENDERED.includes(schema["x-widget"] ?? "");

/** With references followed, `null` dropped from unions, and each widget handed down to the parts below it. */
export function simplify(
  raw: Schema,
  definitions = raw.$defs ?? {},
  inherited?: string,
  seen: string[] = [],
): Schema {
  const { $ref, anyOf, ...own } = raw;
  const [only, another] = anyOf?.filter((option) => option.type !== "null") ?? [];
  if (only && !another) return simplify({ ...only, ...own }, definitions, inherited, seen);
  if ($ref && !seen.includes($ref)) {
    const { title: _className, ...target } = definitions[$ref.split("/").at(-1) ?? ""] ?? {};
    return simplify({ ...target, ...own }, definitions, inherited, [...seen, $ref]);
  }
  const widget = own["x-widget"] ?? inherited;
  const part = (schema: Schema) => simplify(schema, definitions, widget, seen);
  const properties =
    own.properties && Object.entries(own.properties).map(([key, schema]) => [key, part(schema)]);
  return {
    ...own,
    "x-widget": widget,
    properties: properties && Object.fromEntries(properties),
    items: own.type === "array" ? part(own.items ?? {}) : undefined,
    additionalProperties:
      own.type === "object" && part(isObject(own.additionalProperties) ? own.additionalProperties : {}),
  };
}

/** `maxRounds` and "Max Rounds" both read as "Max rounds". */
export function labelOf(key: string, { title }: Schema): string {
  const isAutomatic = !title || title.replaceAll(" ", "").toLowerCase() === key.toLowerCase();
  if (!isAutomatic || title === key.toUpperCase()) return title;
  return capitalize(key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`));
}

/** The names of the ports that a value declares, in order. */
export function portNames(value: unknown, schema: Schema | undefined): string[] {
  if (!schema) return [];
  const given = value ?? schema.default;
  if (typeof given === "string") return schema["x-widget"] === "port" ? [given] : [];
  if (Array.isArray(given)) return given.flatMap((item) => portNames(item, schema.items));
  return isObject(given)
    ? Object.entries(schema.properties ?? {}).flatMap(([key, part]) => portNames(given[key], part))
    : [];
}
