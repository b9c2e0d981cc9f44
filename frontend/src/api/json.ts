/**
 * JSON that keeps every digit of an integer and the order of an object's keys.
 *
 * `JSON.stringify` writes the result back exactly. Copying it by spread loses the order of integer-like
 * keys, so build changed objects with `objectOf`; `structuredClone` cannot copy it at all.
 */

/** A number too large for a double, as its source text. */
interface BigNumber {
  readonly rawJSON: string;
}

export type JsonObject = Record<string, unknown>;

const json = JSON as unknown as {
  parse(text: string, revive: (key: string, value: unknown, context: { source: string }) => unknown): unknown;
  rawJSON(text: string): BigNumber;
  isRawJSON(value: unknown): value is BigNumber;
};

// JavaScript puts integer-like keys first, so they are parsed behind a prefix that no document holds.
const PREFIX = `key${Math.random()}:`;
const INTEGER_KEY = /([{,]\s*")(\d+"\s*:)/g;
const LARGE_NUMBER = /\d{16}|\d[eE]\+?\d{2}/;

export const isBigNumber = json.isRawJSON;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isBigNumber(value);
}

/** Like `Object.fromEntries`, but integer-like keys keep their place too. */
export function objectOf<T>(entries: Iterable<readonly [string, T]>): Record<string, T> {
  const map = new Map(entries);
  const object = Object.fromEntries(map);
  const order = [...map.keys()];
  if (Object.keys(object).every((key, index) => key === order[index])) return object;
  return new Proxy(object, {
    ownKeys: (target) => [
      ...new Set([...order.filter((key) => Object.hasOwn(target, key)), ...Reflect.ownKeys(target)]),
    ],
  });
}

function revive(_key: string, value: unknown, context: { source: string }): unknown {
  if (typeof value === "number") {
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? json.rawJSON(context.source) : value;
  }
  if (isObject(value) && Object.keys(value).some((key) => key.startsWith(PREFIX))) {
    return objectOf(Object.entries(value).map(([key, item]) => [key.replace(PREFIX, ""), item]));
  }
  return value;
}

/** Throws a `SyntaxError` that says where the text is wrong. */
export function parseJson<T = unknown>(text: string): T {
  const plain = JSON.parse(text);
  const prefixed = text.replace(INTEGER_KEY, `$1${PREFIX}$2`);
  // A reviver makes parsing many times slower, and most replies need none.
  if (prefixed.length === text.length && !LARGE_NUMBER.test(text)) return plain;
  return json.parse(prefixed, revive) as T;
}

export function stringifyJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent) ?? "null";
}

/** Text as it is, and any other value as JSON. */
export const asText = (value: unknown, indent?: number): string =>
  typeof value === "string" ? value : stringifyJson(value, indent);
