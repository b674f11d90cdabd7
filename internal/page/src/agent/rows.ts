// Finds rows that have no role: siblings that each hold the same control.
import type { Placed } from "./order";
import { flatten, makeLine } from "./lines";
import type { Line } from "./lines";

/** The lines that one child element gave. */
export interface Span extends Placed {
  start: number;
  end: number;
}

/** Anything larger is a section of the page. */
const LARGEST_ROW = 60;
const MAX_SHAPES = 2000;
const SECTION_ROLES = new Set(["main", "navigation", "banner", "contentinfo", "dialog", "alertdialog", "table", "scrollable"]);
const NONE: string[] = [];

// A list that shrinks to one item is still a list, so what was a row is remembered.
const rowShapes = new Set<string>();

function controlsIn(span: Span, lines: Line[]): string[] {
  if (span.end - span.start > LARGEST_ROW) return NONE;
  let size = 0;
  let controls = 0;
  for (let i = span.start; i < span.end; i++) {
    size += lines[i]!.size;
    controls += lines[i]!.controls;
  }
  const isOneRow = span.end - span.start === 1 && lines[span.start]!.isRow;
  if (!controls || size < 2 || size > LARGEST_ROW || isOneRow || span.el.matches("td, th, [role$=cell]")) return NONE;
  const keys = new Set<string>();
  let isSection = false;
  flatten(lines.slice(span.start, span.end), (line) => {
    isSection ||= SECTION_ROLES.has(line.role);
    if (line.kind) keys.add(`${span.el.localName} ${line.role} ${line.name.replace(/\d+/g, "") || line.states.at(-1)}`);
  });
  return isSection ? NONE : [...keys];
}

export function markRepeatedRows(parent: Element, spans: Span[], lines: Line[]): void {
  const keysOfSpan = spans.map((span) => controlsIn(span, lines));
  if (keysOfSpan.every((keys) => keys === NONE)) return;
  const holders = new Map<string, number>();
  for (const keys of keysOfSpan) for (const key of keys) holders.set(key, (holders.get(key) ?? 0) + 1);

  const place = `${parent.localName}#${parent.id}.${parent.classList[0]} `;
  const rows = spans.filter((_, i) =>
    keysOfSpan[i]!.some((key) => {
      if (holders.get(key)! < 2) return rowShapes.has(place + key);
      if (rowShapes.size < MAX_SHAPES) rowShapes.add(place + key);
      return true;
    }),
  );
  if (!rows.length) return;

  const first = rows[0]!.start;
  const tail = lines.splice(first);
  let next = 0;
  for (const row of rows) {
    while (next < row.start - first) lines.push(tail[next++]!);
    const inner = tail.slice(next, (next = row.end - first));
    const line =
      inner.length === 1
        ? inner[0]!
        : makeLine(
            row.el,
            "group",
            "",
            inner.some((each) => each.inView),
            inner,
          );
    line.isRow = true;
    lines.push(line);
  }
  while (next < tail.length) lines.push(tail[next++]!);
}
