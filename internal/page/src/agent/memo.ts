// Spares the walk the rows of a long list that are off screen and as they were.
// Mutations say that their DOM is unchanged. Their size, what is drawn in them and their fields' values are checked anew.
import { areaOf, overlaps } from "./clip";
import type { Area, Clip } from "./clip";
import { parentOf } from "./dom";
import { flatten } from "./lines";
import type { Line } from "./lines";
import { labelsOf } from "./names";
import { isField } from "./roles";
import type { Field } from "./roles";
import { DRAWN } from "./sight";

const LONG_LIST = 30;
/** On a page of this many lines, short lists add up. */
const LARGE_PAGE = 1000;
const LIST = 8;
const LARGEST_ROW = 300;
const MOST_TOUCHED = 500;

interface Memo {
  lines: Line[];
  width: number;
  height: number;
  elements: Element[];
  drawn: boolean[];
  fields: Field[];
  values: string;
}

let memos: WeakMap<Element, Memo> | undefined;
/** Nodes whose children changed, and elements that may now pass down other styles. */
const touched = new Set<Node>();
const restyled = new Set<Node>();

let pageLines = 0;

export function notePageSize(lines: number): void {
  pageLines = lines;
}

/** Shorter lists are walked every time. */
export const isLongList = (nodes: number) => nodes > (pageLines > LARGE_PAGE ? LIST : LONG_LIST);

export function forgetRows(): void {
  memos = undefined;
  touched.clear();
  restyled.clear();
}

export function forget(row: Element): void {
  memos?.delete(row);
}

export function touch(node: Node): void {
  if (touched.add(node).size > MOST_TOUCHED) forgetRows();
}

export function noteMutations(records: MutationRecord[]): void {
  if (records.length > MOST_TOUCHED) return forgetRows();
  for (const { type, target, addedNodes } of records) {
    if (addedNodes.length + restyled.size > MOST_TOUCHED) return forgetRows();
    if (type === "attributes") restyled.add(target);
    else for (const added of addedNodes) restyled.add(added);
    touch(target);
  }
}

/** Drops the memos around what was touched, and returns the elements under which none holds. */
export function beginWalk(): Set<Node> {
  for (const node of touched) {
    for (let el = node instanceof Element ? node : node instanceof ShadowRoot ? node.host : parentOf(node); el && memos; el = parentOf(el)) {
      if (el === document.head || el.localName === "style") memos = undefined;
      memos?.delete(el);
    }
  }
  if (restyled.has(document.documentElement)) memos = undefined;
  const stale = new Set(restyled);
  touched.clear();
  restyled.clear();
  return stale;
}

const valuesOf = (fields: Field[]) =>
  fields.map((field) => `${field.value} ${(field as HTMLInputElement).checked} ${(field as HTMLInputElement).indeterminate}`).join("\n");

function reachesView(lines: Line[]): boolean {
  let inView = false;
  flatten(lines, (line) => (inView ||= line.inView));
  return inView;
}

/** `elements` are all that the walk met in the row, drawn or not. */
export function remember(row: Element, box: Area, elements: Element[], lines: Line[]): void {
  memos?.delete(row);
  if (elements.length > LARGEST_ROW || reachesView(lines)) return;
  const fields = elements.filter(isField);
  // A name that comes from outside the row can change without it.
  if (row.querySelector("[aria-labelledby], iframe") || row.hasAttribute("aria-labelledby")) return;
  if (fields.some((field) => labelsOf(field).some((label) => !row.contains(label)))) return;
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  (memos ??= new WeakMap()).set(row, {
    lines,
    width,
    height,
    elements,
    drawn: elements.map((el) => el.checkVisibility(DRAWN)),
    fields,
    values: valuesOf(fields),
  });
}

export function recall(row: Element, clip: Clip): { lines: Line[]; box: Area } | undefined {
  const memo = memos?.get(row);
  if (!memo) return undefined;
  const box = areaOf(row);
  const sameSize = Math.abs(box.right - box.left - memo.width) < 0.1 && Math.abs(box.bottom - box.top - memo.height) < 0.1;
  let holds = sameSize && !overlaps(box, clip.view) && overlaps(box, clip.reach);
  for (let i = 0; holds && i < memo.elements.length; i++) holds = memo.elements[i]!.checkVisibility(DRAWN) === memo.drawn[i];
  if (holds && (!memo.fields.length || valuesOf(memo.fields) === memo.values)) return { lines: memo.lines, box };
  memos?.delete(row);
  return undefined;
}
