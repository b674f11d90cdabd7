// What a person can see. The tree, targets and waits all judge by `lookAt`.
import { childrenOf, closest, isText, parentOf } from "./dom";
import { labelsOf } from "./names";
import { isField, isToggle } from "./roles";

/** What an element passes down to its children. */
export interface Sight {
  style: CSSStyleDeclaration;
  display: string;
  /** Its own text and box are drawn. Its children may be drawn when they are not. */
  visible: boolean;
  inView: boolean;
  /** The collapsed ancestor that clips it away. */
  clippedBy: Element | null;
  /** Inside a scrolling box, where any position can be reached. */
  scrolls: boolean;
  overflow: string;
  hasArea: boolean;
}

export const DRAWN = { opacityProperty: true, visibilityProperty: true };

export function pageSight(): Sight {
  const style = getComputedStyle(document.documentElement);
  viewport = { width: innerWidth, height: innerHeight, x: scrollX, y: scrollY, rtl: style.direction === "rtl" };
  return { style, display: "block", visible: true, inView: true, clippedBy: null, scrolls: false, overflow: "visible", hasArea: true };
}

let viewport = { width: 0, height: 0, x: 0, y: 0, rtl: false };

export const isInView = (box: DOMRect) => box.bottom > 0 && box.right > 0 && box.top < viewport.height && box.left < viewport.width;

/** Returns null where nothing in or under the element is drawn. */
export function lookAt(el: Element, parent: Sight): Sight | null {
  const style = getComputedStyle(el);
  const display = style.display;
  if (display === "none") return null;
  if (display === "contents") return { ...parent, style, display, overflow: "visible", visible: !parent.clippedBy && style.visibility === "visible" };
  let visible = el.checkVisibility(DRAWN);
  if (!visible && (!el.checkVisibility() || (style.opacity === "0" && !isFadingIn(el)))) return null;
  visible ||= style.visibility === "visible";

  const box = el.getBoundingClientRect();
  const inView = isInView(box);
  const isPage = el === document.body;
  const overflow = display === "inline" || isPage ? "visible" : style.overflow;
  let clippedBy = parent.clippedBy && !escapes(el, style, parent.clippedBy) ? parent.clippedBy : null;
  const tiny = box.width <= 1 || box.height <= 1;
  if (tiny && !isPage) {
    if (style.contentVisibility === "hidden" || (box.width === 0 && box.height === 0 && style.transform.startsWith("matrix(0, 0, 0, 0"))) return null;
    if (overflow !== "visible" || style.clip !== "auto" || style.clipPath !== "none") clippedBy = el;
  } else if (!inView && parent.inView && isOffStage(el, box, style, parent)) return null;
  const scrolls = parent.scrolls || overflow !== "visible";
  return { style, display, visible: visible && !clippedBy, inView: inView || (tiny && parent.inView), clippedBy, scrolls, overflow, hasArea: !tiny };
}

function isFadingIn(el: Element): boolean {
  return el.getAnimations().some((animation) => animation.playState === "running" && animation.effect?.getComputedTiming().progress !== 1);
}

function escapes(el: Element, style: CSSStyleDeclaration, clipper: Element): boolean {
  if (style.position === "fixed") return true;
  return style.position === "absolute" && !clipper.contains((el as HTMLElement).offsetParent);
}

/** Placed where no scrolling leads: a closed drawer, or text kept for screen readers. */
function isOffStage(el: Element, box: DOMRect, style: CSSStyleDeclaration, parent: Sight): boolean {
  if (style.position === "fixed" && !(el as HTMLElement).offsetParent) return true;
  const beforeStart = box.bottom + viewport.y <= 0 || (!viewport.rtl && box.right + viewport.x <= 0);
  if (!beforeStart) return false;
  return !parent.scrolls || !closest(parentOf(el), (outer) => outer !== document.documentElement && (outer.scrollTop || outer.scrollLeft));
}

/** The sight of any element, worked out from the top of the page. `known` is shared across calls. */
export function sightOf(el: Element, known = new Map<Element, Sight | null>()): Sight | null {
  const path: Element[] = [];
  let outer: Element | null = el;
  for (; outer && outer !== document.documentElement && !known.has(outer); outer = parentOf(outer)) path.push(outer);
  if (!outer) return null;
  if (!known.has(outer)) known.set(outer, pageSight());
  let sight = known.get(outer) ?? null;
  for (const inner of path.toReversed()) known.set(inner, (sight = sight && lookAt(inner, sight)));
  return sight;
}

/**
 * What a person sees and clicks in place of a restyled native field: its label, or the box that
 * the transparent field lies over.
 */
export function standInFor(el: Element, known = new Map<Element, Sight | null>()): Element | null {
  if (!isField(el) || el.type === "hidden" || (el.getAttribute("aria-hidden") === "true" && el.tabIndex < 0)) return null;
  const shows = (other: Element | null): other is Element => other !== null && isDrawn(other, known);
  if (isToggle(el) || el.type === "file") {
    const label = labelsOf(el).find(shows);
    if (label) return label;
  }
  const parent = parentOf(el);
  if (!el.checkVisibility({ visibilityProperty: true })) return null;
  if (!shows(parent))
    return parent && el.getAttribute("role") === "combobox" && shows(parentOf(parent)) && el.offsetHeight > 1 ? parentOf(parent) : null;
  if (isToggle(el) && el.offsetWidth <= 1)
    return closest(parent, (outer) => outer.matches("label")) ?? (parent.querySelectorAll("input").length === 1 ? parent : null);
  const style = getComputedStyle(el);
  if ((style.clip !== "auto" || style.clipPath !== "none") && el.type === "range") return parent;
  return style.opacity === "0" && el.offsetHeight > 1 ? el : null;
}

function isDrawn(el: Element, known: Map<Element, Sight | null>): boolean {
  const sight = sightOf(el, known);
  if (!sight?.visible) return false;
  if (sight.hasArea && sight.display !== "contents") return true;
  // A box with no size still shows whatever overflows it.
  const range = new Range();
  return childrenOf(el).some((child) => {
    if (!isText(child)) return child instanceof Element && isDrawn(child, known);
    range.selectNode(child);
    return range.getBoundingClientRect().width > 0;
  });
}

export function isVisible(el: Element, known = new Map<Element, Sight | null>()): boolean {
  return isDrawn(el, known) || standInFor(el, known) !== null;
}
