import type { Point } from "../../generated/protocol";
import { closest, elementAt } from "./dom";
import { elementOf } from "./ids";
import { scrollsByWheel } from "./shape";
import { noteEffect } from "./watch";

function scrollsOn(el: Element, vertical: boolean): boolean {
  if (el === document.scrollingElement || (el === document.body && getComputedStyle(document.documentElement).overflow === "visible")) return false;
  const style = getComputedStyle(el);
  const room = vertical ? el.scrollHeight - el.clientHeight : el.scrollWidth - el.clientWidth;
  return room > 1 && (/auto|scroll/.test(vertical ? style.overflowY : style.overflowX) || (style.overflow !== "visible" && scrollsByWheel(el)));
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

export function scrollIntoView(id: number): void {
  elementOf(id).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}
