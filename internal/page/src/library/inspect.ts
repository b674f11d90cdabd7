// Writes any value as one line of text. It runs in the app's world, where logged objects live, and calls no getter.

import type { Inspected } from "../../generated/protocol";

interface Room {
  items: number;
  deepest: number;
  seen: Set<unknown>;
  /** Nothing so far would be lost in JSON. */
  isJSON: boolean;
}

function list(open: string, entries: Iterable<() => string>, close: string, room: Room): string {
  const parts: string[] = [];
  for (const entry of entries) {
    if (room.items-- <= 0) {
      parts.push("…");
      break;
    }
    parts.push(entry());
  }
  return open + parts.join(", ") + close;
}

function* fields(value: object, depth: number, room: Room): Iterable<() => string> {
  for (const key of Object.keys(value)) {
    const own = Object.getOwnPropertyDescriptor(value, key)!;
    yield () => `${/^[\w$]+$/.test(key) ? key : JSON.stringify(key)}: ${"value" in own ? write(own.value, depth + 1, room) : "(getter)"}`;
  }
}

function* each<T>(items: Iterable<T>, show: (item: T) => string): Iterable<() => string> {
  for (const item of items) yield () => show(item);
}

function writeObject(value: object, depth: number, room: Room): string {
  const inner = (item: unknown) => write(item, depth + 1, room);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
  if (value instanceof RegExp || value instanceof URL) return String(value);
  if (typeof Element !== "undefined" && value instanceof Element) return `<${value.localName}${value.id ? `#${value.id}` : ""}>`;
  if (value instanceof Response) return `Response ${value.status} ${value.url}`;
  if (value instanceof Event) return `${value.constructor.name} ${JSON.stringify(value.type)}`;
  if (value instanceof Error) {
    const cause = value.cause === undefined || depth > room.deepest ? "" : ` (cause: ${inner(value.cause)})`;
    return `${value.name}: ${value.message}${cause}`;
  }
  // React's elements hold the whole tree of fibers.
  if ("$$typeof" in value && "props" in value) return "(React element)";
  if (depth > room.deepest) return "…";
  if (value instanceof Map)
    return list(
      "Map {",
      each(value, ([key, item]) => `${inner(key)} => ${inner(item)}`),
      "}",
      room,
    );
  if (value instanceof Set) return list("Set {", each(value, inner), "}", room);
  if (Symbol.iterator in value && "length" in value) return list("[", each(value as Iterable<unknown>, inner), "]", room);
  const kind = Object.getPrototypeOf(value)?.constructor?.name;
  return list(kind && kind !== "Object" ? `${kind} {` : "{", fields(value, depth, room), "}", room);
}

function fitsJSON(value: unknown): boolean {
  if (typeof value !== "object") return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  return value === null || Array.isArray(value) || !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) || "toJSON" in value;
}

function write(value: unknown, depth: number, room: Room): string {
  room.isJSON &&= fitsJSON(value) && !room.seen.has(value);
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (room.seen.has(value)) return "(circular)";
  room.seen.add(value);
  const text = writeObject(value, depth, room);
  room.seen.delete(value);
  return text;
}

/** At most `items` fields and entries are written. */
export function inspect(value: unknown, items: number): Inspected {
  const room = { items, seen: new Set(), deepest: items > 1000 ? 100 : 5, isJSON: true };
  const text = write(value, 0, room).toWellFormed();
  return room.isJSON && room.items >= 0 && items > 1000 ? { json: JSON.stringify(value) } : { text };
}

/** Writes enough of a value to tell what it is. */
export const brief = (value: unknown) => write(value, 0, { items: 16, seen: new Set(), deepest: 2, isJSON: false }).toWellFormed();
