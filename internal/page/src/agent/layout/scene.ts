// The drawn elements of a document, with the geometry that the layout checks share.
import { areaOf, intersection } from "../clip";
import type { Area, Clip } from "../clip";
import { childrenOf, isElement, isText, tidy } from "../dom";
import { isBuildOverlay } from "../overlays";
import { lookAt, pageSight } from "../sight";
import type { Sight } from "../sight";
import { OPAQUE } from "../walk";
import type { Color } from "./colors";

/** A drawn element. What is costly to know is filled in when first needed. */
export interface Part {
  el: Element;
  sight: Sight;
  box: Area;
  parent: Part | null;
  /** Its place in the scene, and that of its last descendant. */
  index: number;
  last: number;
  /** How many drawn siblings come before it. */
  nth: number;
  /** The box around it that is fixed to the viewport. */
  fixed: Part | null;
  /** It is in a box that scrolls, and that is itself in `fixed`, if there is one. */
  scrolled: boolean;
  /** The checks look for its defects. The others only count as surroundings. */
  examined: boolean;
  lines: Area[] | undefined;
  room: Area | undefined;
  fill: Color | undefined;
  ground: Color | null | undefined;
  onGradient: boolean | undefined;
}

export const EVERYWHERE: Area = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** The share of a line's box, at its top and at its bottom, that letters leave empty. */
const LEADING = 0.21;
const LONG_LIST = 100;
const MOST_WORDS = 600;
const NO_LINES: Area[] = [];

function outermost(clip: Clip): Clip {
  while (clip.outer) clip = clip.outer;
  return clip;
}

export class Scene {
  parts: Part[] = [];
  private open: Part[] = [];

  /** Takes the elements in drawing order. */
  add(el: Element, sight: Sight, depth: number): Part {
    const { parts, open } = this;
    const before = open[depth];
    while (open.length > depth) open.pop()!.last = parts.length - 1;
    const parent = open[open.length - 1] ?? null;
    const isFixed = sight.position === "fixed" && outermost(sight.clip) !== outermost(parent!.sight.clip);
    const part: Part = {
      el,
      sight,
      box: sight.box,
      parent,
      index: parts.length,
      last: Infinity,
      nth: before ? before.nth + 1 : 0,
      fixed: null,
      scrolled: !isFixed && parent !== null && (parent.scrolled || (parent.sight.overflow !== "visible" && scrolls(parent))),
      examined: false,
      lines: undefined,
      room: undefined,
      fill: undefined,
      ground: undefined,
      onGradient: undefined,
    };
    part.fixed = isFixed ? part : (parent?.fixed ?? null);
    parts.push(part);
    open.push(part);
    return part;
  }
}

function mayReach(el: Element, area: Area): boolean {
  const box = areaOf(el);
  return box.top === box.bottom || (box.bottom > area.top - innerHeight && box.top < area.bottom + innerHeight);
}

/** With `around`, the rows of long lists that lie far from that area are left out. */
export function wholeScene(around?: Area): Scene {
  const scene = new Scene();
  const root = document.documentElement;
  const stack: [Element, Sight | null, number][] = root ? [[root, null, 0]] : [];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [el, outer, depth] = next;
    const sight = outer ? lookAt(el, outer) : pageSight();
    if (!sight || isBuildOverlay(el)) continue;
    scene.add(el, sight, depth);
    const children = OPAQUE.has(el.localName) ? [] : childrenOf(el).filter(isElement);
    const near = around && children.length > LONG_LIST ? children.filter((child) => mayReach(child, around)) : children;
    for (const child of near.toReversed()) stack.push([child, sight, depth + 1]);
  }
  return scene;
}

/** Whether it has content out of view that a person can scroll to, also where a script does the scrolling. */
export const isScrolling = ({ sight: { clip }, el }: Part) => clip.by === el && (clip.reach.bottom === Infinity || clip.reach.right === Infinity);
export const scrolls = (part: Part) => part.sight.overflow !== "visible" && (/auto|scroll/.test(part.sight.overflow) || scrollsByScript(part));
const scrollsByScript = (part: Part) => part.sight.overflow === "hidden" && isScrolling(part);
export const holds = (outer: Part, inner: Part) => outer.index <= inner.index && inner.index <= outer.last;
export const isPage = ({ parent, el }: Part) => !parent || (!parent.parent && el === document.body);
export const floats = ({ sight }: Part) => sight.position === "absolute" || sight.position === "fixed";

/** Whether it has one box that is meant to hold its content. */
export const isBox = (part: Part) => part.sight.display !== "inline" && part.sight.display !== "contents" && !isPage(part);

export function commonAncestor(a: Part, b: Part): Part {
  while (!holds(a, b)) a = a.parent!;
  return a;
}

/** A part and its ancestors, the nearest first, up to and without `outer`. */
export function chain(part: Part, outer?: Part | null): Part[] {
  const parts: Part[] = [];
  for (let at: Part | null = part; at && at !== outer; at = at.parent) parts.push(at);
  return parts;
}

export const width = (area: Area) => area.right - area.left;
export const height = (area: Area) => area.bottom - area.top;
export const size = (area: Area) => Math.max(0, width(area)) * Math.max(0, height(area));

export const within = (inner: Area, outer: Area, slack = 1) =>
  inner.left >= outer.left - slack && inner.right <= outer.right + slack && inner.top >= outer.top - slack && inner.bottom <= outer.bottom + slack;

export type Side = keyof Area;
export const SIDES: Side[] = ["right", "bottom", "left", "top"];
export const isVertical = (side: Side) => side === "top" || side === "bottom";

/** How far one area reaches beyond a side of another. */
export const beyond = (inner: Area, outer: Area, side: Side) => (side === "right" || side === "bottom" ? 1 : -1) * (inner[side] - outer[side]);

/** The area that every box around a part's content leaves it, up to the one that it is positioned or scrolled in. */
export function roomIn(part: Part): Area {
  if (part.room) return part.room;
  const unknown: Part[] = [];
  for (let at: Part | null = part; at && !at.room; at = at.parent) unknown.push(at);
  for (let at = unknown.pop(); at; at = unknown.pop()) {
    const around = !at.parent || floats(at) ? EVERYWHERE : at.parent.room!;
    at.room = at.sight.overflow !== "visible" ? EVERYWHERE : isBox(at) ? intersection(around, at.box) : around;
  }
  return part.room!;
}

/** The pattern for all of Unicode is slow to compile, and most text does not need it. */
const isReadable = (text: string) => /[!-,.-^`-~]/.test(text) || (/\S/.test(text) && /[^\s\p{Co}\p{Cf}_-]/u.test(text));

let range: Range | undefined;

function addInk(lines: Area[]): void {
  const rects = range!.getClientRects();
  for (let i = 0; i < rects.length; i++) {
    const { x, y, width: across, height: down } = rects[i]!;
    if (across > 1 && down > 4) lines.push({ left: x, right: x + across, top: y + down * LEADING, bottom: y + down * (1 - LEADING) });
  }
}

export const ownTexts = ({ el }: Part) => childrenOf(el).filter((node): node is Text => isText(node) && isReadable(node.data));

export const textOf = (part: Part) =>
  tidy(
    ownTexts(part)
      .map((text) => text.data)
      .join(""),
  );

/** Where the letters of a part's own text are, line by line. */
export function linesOf(part: Part): Area[] {
  if (part.lines) return part.lines;
  const { el, sight } = part;
  part.lines = NO_LINES;
  if (!(sight.visible || sight.cutOffBy) || OPAQUE.has(el.localName) || !(el instanceof HTMLElement)) return NO_LINES;
  for (const text of childrenOf(el)) {
    if (!isText(text) || !isReadable(text.data)) continue;
    if (part.lines === NO_LINES) part.lines = [];
    (range ??= new Range()).selectNodeContents(text);
    addInk(part.lines);
  }
  return part.lines;
}

/** As `linesOf`, but without the spaces that are preserved, which take room and show nothing. */
export function exactLinesOf(part: Part): Area[] {
  if (!linesOf(part).length || part.sight.style.whiteSpaceCollapse === "collapse") return linesOf(part);
  const runs: Area[] = [];
  for (const text of ownTexts(part)) {
    for (const run of text.data.matchAll(/\S+(?: \S+){0,3}/g)) {
      if (runs.length > MOST_WORDS) return runs;
      range!.setStart(text, run.index);
      range!.setEnd(text, run.index + run[0].length);
      addInk(runs);
    }
  }
  return runs;
}
