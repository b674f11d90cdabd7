// Where an element's content can be drawn: now, and after any scrolling that a person can do.
import { marksOf, parentOf } from "./dom";
import { scrollsOnHover } from "./sheets";

export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Clip {
  /** What is on screen now. */
  view: Area;
  /** What scrolling can bring on screen. */
  reach: Area;
  /** The element that narrowed `outer` to this; null for the page. */
  by: Element | null;
  outer: Clip | null;
}

export const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };

/** A box whose scrolling is locked while a dialog is open still holds its content. */
const hasScrolled = new WeakSet<Element>();

export const isEmpty = (area: Area) => area.right - area.left <= 1 || area.bottom - area.top <= 1;

export function intersection(a: Area, b: Area): Area {
  return { left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

/** A box with no width or height has to touch the area, and any other has to enter it. */
export function overlaps(box: Area, area: Area): boolean {
  const across = box.right - box.left > 1 ? 0.5 : -0.5;
  const down = box.bottom - box.top > 1 ? 0.5 : -0.5;
  return (
    box.bottom - area.top > down && area.bottom - box.top > down && box.right - area.left > across && area.right - box.left > across && !isEmpty(area)
  );
}

/** A DOMRect's sides are getters, which cost more than the comparisons made with them. */
export function areaOf(el: Element): Area {
  const { x, y, width, height } = el.getBoundingClientRect();
  return { left: x, top: y, right: x + width, bottom: y + height };
}

/** The page's height is always within reach, since apps lock it for a while and scroll it by their own means. */
export function pageClip(root: CSSStyleDeclaration): Clip {
  const body = document.body ? getComputedStyle(document.body) : root;
  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const reach = { left: -scrollX, top: -scrollY, right: Infinity, bottom: Infinity };
  if (body.direction === "rtl" || body.writingMode.endsWith("-rl")) reach.left = -Infinity;
  else if (!scrollX && /hidden|clip/.test(root.overflow === "visible" ? body.overflowX : root.overflowX)) reach.right = view.right;
  return { view, reach, by: null, outer: null };
}

/** A fixed box that is too large for the viewport keeps its content, which a larger one would show. */
export function fixedClip(page: Clip, box: Area): Clip {
  const { view } = page;
  const reach = overlaps(box, view) ? { ...view, right: Math.max(view.right, box.right), bottom: Math.max(view.bottom, box.bottom) } : view;
  return { view, reach, by: null, outer: null };
}

export function narrowed(outer: Clip, by: Element, area: Area): Clip {
  return { view: intersection(outer.view, area), reach: intersection(outer.reach, area), by, outer };
}

/** A virtual list may hide its overflow, and scroll by its own wheel listener. */
export const scrollsByWheel = (el: Element) => marksOf(el)?.has("wheel") === true && !marksOf(el)!.has("frameworkRoot");

/** Whether a person can scroll a box that has this overflow on one axis. */
export function isScrollable(el: Element, overflow: string): boolean {
  if (overflow !== "hidden") return overflow === "auto" || overflow === "scroll";
  return scrollsByWheel(el) || scrollsOnHover(el) || hasScrolled.has(el) || el === document.body || isWheelViewport(el);
}

function isWheelViewport(el: Element): boolean {
  const parent = parentOf(el);
  return parent !== null && scrollsByWheel(parent) && getComputedStyle(parent).overflow === "hidden" && el.clientHeight > parent.clientHeight * 0.8;
}

/** The clip of what is inside a box whose overflow is not visible. */
export function overflowClip(outer: Clip, el: Element, box: Area, style: CSSStyleDeclaration, overflow: string): Clip {
  const [x, y = x] = overflow.split(" ") as [string, string?];
  const area = x === "visible" ? { ...box, left: -Infinity, right: Infinity } : y === "visible" ? { ...box, top: -Infinity, bottom: Infinity } : box;
  const clip = narrowed(outer, el, area);
  if (isEmpty(clip.reach)) return clip;
  const scale = () => (box.bottom - box.top) / ((el as HTMLElement).offsetHeight || 1);
  const scrollsDown = isScrollable(el, y);
  if (scrollsDown && el.scrollHeight > el.clientHeight) {
    if (x === y && y !== "hidden") hasScrolled.add(el);
    clip.reach.top = style.flexDirection === "column-reverse" ? -Infinity : box.top - el.scrollTop * scale();
    clip.reach.bottom = Infinity;
  }
  if ((x === y ? scrollsDown : isScrollable(el, x)) && el.scrollWidth > el.clientWidth) {
    clip.reach.left = style.direction === "rtl" || style.flexDirection === "row-reverse" ? -Infinity : box.left - el.scrollLeft * scale();
    clip.reach.right = Infinity;
  }
  return clip;
}

/** A computed length, which is pixels, a percentage, or a calc() that sums both. NaN for any other. */
function pixels(length: string | undefined, whole: number): number {
  const terms = length?.replace(/^calc\(|\)$/g, "").replace(/([+-]) /g, "$1") ?? "";
  return terms.split(" ").reduce((sum, term) => sum + parseFloat(term) * (term.endsWith("%") ? whole / 100 : 1), 0);
}

const lengthsIn = (list: string) => list.match(/calc\([^)]*\)|[^\s,]+/g) ?? [];

/** The bounds of a clip-path's basic shape, or undefined where they are not known. */
export function pathBounds(path: string, box: Area): Area | undefined {
  const [, shape, list = ""] = /^(inset|circle|ellipse|polygon)\((.*)\)/.exec(path) ?? [];
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  if (shape === "circle" || shape === "ellipse")
    return lengthsIn(list.split("at ")[0]!).some((radius) => pixels(radius, width) < 1) ? NOWHERE : undefined;
  let sides: number[] = [];
  if (shape === "inset") {
    const [top, right = top, bottom = top, left = right] = lengthsIn(list.split(" round")[0]!);
    sides = [pixels(left, width), pixels(top, height), width - pixels(right, width), height - pixels(bottom, height)];
  } else if (shape === "polygon") {
    const lengths = lengthsIn(list.replace(/^(evenodd|nonzero),/, ""));
    const xs = lengths.filter((_, i) => i % 2 === 0).map((length) => pixels(length, width));
    const ys = lengths.filter((_, i) => i % 2 === 1).map((length) => pixels(length, height));
    sides = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }
  return sides.length && !sides.some(Number.isNaN) ? offsetBy(box, sides) : undefined;
}

/** The area that the old `clip: rect()` leaves. */
export function rectBounds(rect: string, box: Area): Area {
  const [top, right, bottom, left] = lengthsIn(rect.slice(5, -1)).map((side) => (side === "auto" ? undefined : parseFloat(side)));
  return offsetBy(box, [left ?? 0, top ?? 0, right ?? box.right - box.left, bottom ?? box.bottom - box.top]);
}

function offsetBy(box: Area, [left, top, right, bottom]: number[]): Area {
  return { left: box.left + left!, top: box.top + top!, right: box.left + right!, bottom: box.top + bottom! };
}

/** The element that cuts a box off, or null where the page's own edge does. */
export function cutterOf(box: Area, clip: Clip): Element | null {
  let cutter = clip.by;
  for (let outer = clip.outer; outer && !overlaps(box, outer.reach); outer = outer.outer) cutter = outer.by;
  return cutter;
}
