// What a person can see. The tree, targets and waits all judge by `lookAt`.
import { areaOf, fixedClip, isEmpty, narrowed, overflowClip, overlaps, pageClip, pathBounds, rectBounds } from "./clip";
import type { Area, Clip } from "./clip";
import { childrenOf, isElement, isText, parentOf } from "./dom";
import { facesAway, holdsFixed } from "./transforms";

/** What an element passes down to its children. */
export interface Sight {
  parent: Sight | null;
  style: CSSStyleDeclaration;
  display: string;
  position: string;
  overflow: string;
  box: Area;
  /** Its own text and box are drawn. Its children may be drawn when they are not. */
  visible: boolean;
  /** The clip that leaves nothing of it, if that is why it is not visible. */
  cutOffBy: Clip | null;
  inView: boolean;
  hasArea: boolean;
  /** The clip of its content. */
  clip: Clip;
  /** Not even a fixed element inside it escapes its clip. Worked out when first needed. */
  holdsAll: boolean | undefined;
}

export type Sights = Map<Element, Sight | null>;

export const DRAWN = { opacityProperty: true, visibilityProperty: true };
const MOST_BOXES = 6;
/** Overflow does not apply to these. */
const NEVER_CLIPS = new Set(["inline", "table-row", "table-row-group", "table-header-group", "table-footer-group"]);

export function pageSight(): Sight {
  const style = getComputedStyle(document.documentElement);
  const clip = pageClip(style);
  const shown = { visible: true, cutOffBy: null, inView: true, hasArea: true };
  return { parent: null, style, display: "block", position: "static", overflow: "visible", box: clip.view, ...shown, clip, holdsAll: false };
}

/** Returns null where nothing in or under the element is drawn. */
export function lookAt(el: Element, parent: Sight): Sight | null {
  const style = getComputedStyle(el);
  const display = style.display;
  if (display === "none") return null;
  if (display === "contents") {
    const visible = !parent.cutOffBy && style.visibility === "visible";
    return { ...parent, parent, style, display, position: "static", overflow: "visible", visible, holdsAll: false };
  }
  let visible = el.checkVisibility(DRAWN);
  if (!visible && (!el.checkVisibility() || (style.opacity === "0" && !isFadingIn(el)))) return null;
  visible ||= style.visibility === "visible";

  const box = areaOf(el);
  const tiny = isEmpty(box);
  if (tiny && isCollapsed(style, box)) return null;
  // Each property costs about as much to read as the box, and most of a large page is off screen and in the flow.
  const onScreen = overlaps(box, parent.clip.view);
  const isBare = !onScreen && (display === "inline" || display.startsWith("table-")) && !el.hasAttributes();
  const position = isBare ? "static" : style.position;
  const floats = position === "absolute" || position === "fixed";
  let around = floats ? clipOfContainingBlock(el, box, position, parent) : parent.clip;
  const mask = floats || onScreen ? maskOf(style, box, floats) : undefined;
  if (mask) around = narrowed(around, el, mask);
  if ((floats || onScreen) && display !== "inline" && style.backfaceVisibility === "hidden" && facesAway(el, style)) return null;

  const isBody = el === document.body;
  const overflow = NEVER_CLIPS.has(display) || (isBody && parent.style.overflow === "visible") ? "visible" : style.overflow;
  const clip = overflow === "visible" ? around : overflowClip(around, el, box, style, overflow);
  const cutOffBy = !overlaps(box, around.reach) ? around : clip !== around && isEmpty(clip.reach) ? clip : null;
  return {
    parent,
    style,
    display,
    position,
    overflow: isBody ? "visible" : overflow,
    box,
    visible: visible && !cutOffBy,
    cutOffBy,
    inView: overlaps(box, around.view),
    hasArea: !tiny && !cutOffBy,
    clip,
    holdsAll: mask ? true : undefined,
  };
}

function isCollapsed(style: CSSStyleDeclaration, box: Area): boolean {
  if (style.contentVisibility === "hidden") return true;
  const isFlat = box.right === box.left || box.bottom === box.top;
  return isFlat && (/^matrix\((0, 0, [^,]+, [^,]+|[^,]+, [^,]+, 0, 0),/.test(style.transform) || /(^| )0($| )/.test(style.scale));
}

function maskOf(style: CSSStyleDeclaration, box: Area, floats: boolean): Area | undefined {
  const rect = floats ? style.clip : "auto";
  if (rect !== "auto") return rectBounds(rect, box);
  const path = style.clipPath;
  return path === "none" ? undefined : pathBounds(path, box);
}

function isFadingIn(el: Element): boolean {
  return el.getAnimations().some((animation) => animation.playState === "running" && animation.effect?.getComputedTiming().progress !== 1);
}

/** A positioned element escapes the overflow of every ancestor up to its containing block. */
function clipOfContainingBlock(el: Element, box: Area, position: string, parent: Sight): Clip {
  const inTopLayer = (el.localName === "dialog" || el.hasAttribute("popover")) && el.matches(":modal, :popover-open");
  let outer = parent;
  for (; outer.parent; outer = outer.parent) {
    if (inTopLayer) continue;
    if ((position === "absolute" && outer.position !== "static") || (outer.holdsAll ??= holdsFixed(outer.style))) return outer.clip;
  }
  return position === "fixed" ? fixedClip(outer.clip, box) : outer.clip;
}

/** The sight of any element, worked out from the top of the page. `known` is shared across calls. */
export function sightOf(el: Element, known: Sights = new Map()): Sight | null {
  const path: Element[] = [];
  let outer: Element | null = el;
  for (; outer && outer !== document.documentElement && !known.has(outer); outer = parentOf(outer)) path.push(outer);
  if (!outer) return null;
  if (!known.has(outer)) known.set(outer, pageSight());
  let sight = known.get(outer) ?? null;
  for (const inner of path.toReversed()) known.set(inner, (sight = sight && lookAt(inner, sight)));
  return sight;
}

/** A box that has no size, or is cut off, still shows whatever overflows it. */
export function isDrawn(root: Element, known: Sights): boolean {
  const stack = [root];
  for (let el = stack.pop(); el; el = stack.pop()) {
    const sight = sightOf(el, known);
    if (!sight || !(sight.visible || sight.cutOffBy)) continue;
    if (sight.visible && sight.hasArea && sight.display !== "contents") return true;
    for (const child of childrenOf(el)) {
      if (isElement(child)) stack.push(child);
      else if (sight.visible && isText(child) && boxesOfText(child).length) return true;
    }
  }
  return sightOf(root, known)?.visible === true && stretchedOver(root) !== null;
}

/** The boxes in which an element is drawn: its own, or else those of its content. */
export function boxesOf(root: Element): DOMRect[] {
  const boxes: DOMRect[] = [];
  const stack: Node[] = [root];
  for (let node = stack.pop(); node && boxes.length < MOST_BOXES; node = stack.pop()) {
    if (isText(node)) boxes.push(...boxesOfText(node));
    if (!isElement(node)) continue;
    const own = [...node.getClientRects()].filter(hasSize);
    if (own.length) boxes.push(...own);
    else stack.push(...childrenOf(node).toReversed());
  }
  const stretched = boxes.length ? null : stretchedOver(root);
  return stretched ? [stretched.getBoundingClientRect()] : boxes.slice(0, MOST_BOXES);
}

/** An empty link may cover a whole card with its ::before or ::after. */
function stretchedOver(el: Element): Element | null {
  const covers = (pseudo: string) => {
    const style = getComputedStyle(el, pseudo);
    return style.content !== "none" && style.position === "absolute" && parseFloat(style.width) > 1 && parseFloat(style.height) > 1;
  };
  return covers("::after") || covers("::before") ? ((el as HTMLElement).offsetParent ?? null) : null;
}

const hasSize = (box: DOMRect) => box.width > 0 && box.height > 0;

function boxesOfText(text: Text): DOMRect[] {
  const range = new Range();
  range.selectNode(text);
  return [...range.getClientRects()].filter(hasSize);
}
