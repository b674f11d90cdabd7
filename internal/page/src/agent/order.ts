// Puts siblings in the order in which they are drawn, where CSS has moved them out of the markup's.
import type { Area } from "./clip";

export interface Placed {
  el: Element;
  box: Area;
}

const SLACK = 2;

const sharesColumn = (a: Area, b: Area) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK;
const sharesRow = (a: Area, b: Area) => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
const isAbove = (a: Area, b: Area) => a.bottom <= b.top + SLACK && a.top < b.top;
const isLeftOf = (a: Area, b: Area) => a.right <= b.left + SLACK && a.left < b.left;

function hasInversion(items: Placed[], rtl: () => boolean): boolean {
  for (let i = 1; i < items.length; i++) {
    const [a, b] = [items[i - 1]!.box, items[i]!.box];
    if (sharesRow(a, b) ? (rtl() ? isLeftOf(a, b) : isLeftOf(b, a)) : isAbove(b, a) && (sharesColumn(a, b) || b.left < a.left)) return true;
  }
  return false;
}

/** The items of a flex or grid box, or the like rows or cells that a script places one by one. Popups and sticky bars stay where they are. */
function movable<T extends Placed>(items: T[], display: string): T[] {
  const styles = new Map(items.map((item) => [item, getComputedStyle(item.el)]));
  const inFlow = (item: T) => /static|relative/.test(styles.get(item)!.position) && styles.get(item)!.display !== "contents";
  const isPlaced = (item: T) => styles.get(item)!.position === "absolute" || (inFlow(item) && styles.get(item)!.transform !== "none");
  const kindOf = ({ el }: T) => `${el.localName} ${el.getAttribute("role") ?? el.classList[0]}`;
  const kinds = [...Map.groupBy(items.filter(isPlaced), kindOf).values()];
  const placed = kinds.reduce((most, kind) => (kind.length > most.length ? kind : most), []);
  if (placed.length > 1 && placed.length * 2 > items.length) return placed;
  return /flex|grid/.test(display) ? items.filter(inFlow) : [];
}

/** Returns undefined where the markup's order is the one drawn. */
export function drawnOrder<T extends Placed>(items: T[], parent: { display: string; style: CSSStyleDeclaration }): T[] | undefined {
  let direction: string | undefined;
  const rtl = () => (direction ??= parent.style.direction) === "rtl";
  if (!hasInversion(items, rtl)) return undefined;
  const moved = movable(items, parent.display);
  if (!hasInversion(moved, rtl)) return undefined;

  const rows: T[][] = [];
  for (const item of moved.toSorted((a, b) => a.box.top - b.box.top)) {
    const row = rows.at(-1);
    if (row?.every((other) => sharesRow(other.box, item.box))) row.push(item);
    else rows.push([item]);
  }
  const sorted = rows.flatMap((row) => row.toSorted((a, b) => (rtl() ? b.box.right - a.box.right : a.box.left - b.box.left)));
  const slots = new Set(moved);
  let next = 0;
  return items.map((item) => (slots.has(item) ? sorted[next++]! : item));
}
