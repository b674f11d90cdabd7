import type { Point } from "../../generated/protocol";
import { isScrollable } from "./clip";
import { closest, elementAt, parentOf } from "./dom";
import { elementOf } from "./ids";
import { noteEffect } from "./watch";

export function scrollsOn(el: Element, vertical: boolean): boolean {
  if (el === document.scrollingElement || (el === document.body && getComputedStyle(document.documentElement).overflow === "visible")) return false;
  const style = getComputedStyle(el);
  const room = vertical ? el.scrollHeight - el.clientHeight : el.scrollWidth - el.clientWidth;
  return room > 1 && isScrollable(el, vertical ? style.overflowY : style.overflowX);
}

/** The page, unless it is a fixed shell or lies behind a modal: then the pane in the middle. */
function mainScroller(vertical: boolean): Element {
  const page = document.scrollingElement ?? document.documentElement;
  const pane = closest(elementAt(innerWidth / 2, innerHeight / 2), (el) => scrollsOn(el, vertical));
  const room = vertical ? page.scrollHeight - innerHeight : page.scrollWidth - innerWidth;
  const floats = pane && closest(pane, (el) => getComputedStyle(el).position === "fixed");
  return pane && (room <= 1 || floats) ? pane : page;
}

/** Scrolls the box around an element, or the page when `id` is 0. Where there is no such box, returns the distance for the wheel. */
export function scroll(id: number, direction: string, pixels: number): Point | null {
  const vertical = direction === "up" || direction === "down";
  const scroller = id ? closest(elementOf(id), (el) => scrollsOn(el, vertical)) : mainScroller(vertical);
  const size = vertical ? scroller?.clientHeight : scroller?.clientWidth;
  const distance = (pixels || Math.round((size ?? 250) * 0.8)) * (direction === "up" || direction === "left" ? -1 : 1);
  const by = vertical ? { x: 0, y: distance } : { x: distance, y: 0 };
  if (!scroller || (id && elementOf(id).localName === "iframe")) return by;
  const { scrollLeft, scrollTop } = scroller;
  scroller.scrollBy({ left: by.x, top: by.y, behavior: "instant" });
  if (scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop) noteEffect();
  return null;
}

/** Scrolls to an element as a person could. The browser would also shift the boxes that hide their overflow, so those are put back. */
export function reveal(target: Element, block: ScrollLogicalPosition, inline: ScrollLogicalPosition): void {
  const el = closest(target, (outer) => getComputedStyle(outer).display !== "contents") ?? target;
  const offsets: [Element, number, number][] = [];
  for (let outer = parentOf(el); outer && outer !== document.documentElement; outer = parentOf(outer))
    offsets.push([outer, outer.scrollLeft, outer.scrollTop]);
  el.scrollIntoView({ block, inline, behavior: "instant" });
  for (const [outer, left, top] of offsets) {
    if (outer.scrollLeft !== left && !isScrollable(outer, getComputedStyle(outer).overflowX) && outer !== document.body)
      outer.scrollTo({ left, behavior: "instant" });
    if (outer.scrollTop !== top && !isScrollable(outer, getComputedStyle(outer).overflowY) && outer !== document.body)
      outer.scrollTo({ top, behavior: "instant" });
  }
}

export const scrollIntoView = (id: number) => reveal(elementOf(id), "center", "nearest");
