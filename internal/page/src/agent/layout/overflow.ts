// Content that leaves its box: cut off, off screen, or spilling over an edge.
import { intersection, isEmpty } from "../clip";
import type { Area, Clip } from "../clip";
import { hasEdge, isPicture } from "./colors";
import {
  hasNegativeMargin,
  hasPopupRole,
  isAnimated,
  isCarousel,
  isControl,
  isExcerpt,
  isOffset,
  isSolid,
  isToken,
  isTransformed,
  slides,
} from "./intent";
import {
  SIDES,
  beyond,
  chain,
  exactLinesOf,
  floats,
  height,
  isBox,
  isPage,
  isVertical,
  linesOf,
  roomIn,
  scrolls,
  size,
  textOf,
  width,
  within,
} from "./scene";
import type { Part, Scene, Side } from "./scene";
import type { Suspect } from "./suspect";

/** Less than this of a letter is not missed, and neither is less than this share of a line's height. */
const LETTER_PIXELS = 3;
const LINE_SHARE = 0.14;
const BOX_PIXELS = 6;

const extent = (area: Area, side: Side) => (isVertical(side) ? height(area) : width(area));

/** How far a line of a part's text, or else its box, may pass an edge unnoticed. */
function tolerance(part: Part, area: Area, side: Side, isText: boolean): number {
  if (!isText) return Math.max(BOX_PIXELS, isVertical(side) ? Math.min(height(area) / 4, 12) : 0);
  // A line ends at its baseline, so an edge there has already taken the tails of its letters.
  if (side === "bottom") return /[gjpqy]/.test(textOf(part)) && part.sight.style.textTransform !== "uppercase" ? 0 : height(area) * LINE_SHARE * 0.6;
  return isVertical(side) ? height(area) * LINE_SHARE : Math.max(LETTER_PIXELS, height(area) * 0.3);
}

export class Overflow {
  private viewport: Area = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  private verdicts = new Map<string, boolean>();

  /** `pageRight` is the page's right edge where it does not scroll sideways, and else Infinity. */
  constructor(
    private scene: Scene,
    private pageRight: number,
  ) {}

  check(part: Part): Suspect | undefined {
    const { reach } = part.sight.clip;
    const room = roomIn(part);
    const limit = part.fixed && !part.scrolled ? this.viewport : undefined;
    const fits = (area: Area) => within(area, reach, 0) && (limit ? within(area, limit) : area.right <= this.pageRight + 1 || part.scrolled);
    if (linesOf(part).some((line) => !fits(line) || !within(line, room, 0))) {
      const lines = exactLinesOf(part);
      const lost = lines.filter((line) => !fits(line)).slice(0, 50);
      // A line that is cut through is the best evidence.
      for (const line of lost.toSorted((a, b) => size(intersection(b, reach)) - size(intersection(a, reach)))) {
        const found = this.cut(part, line, true);
        if (found) return found;
      }
      const spilt = lines.filter((line) => !within(line, room, 0)).map((line) => intersection(line, reach));
      for (const line of spilt.slice(-50).toReversed()) {
        const found = isEmpty(line) ? undefined : spill(part, part, line);
        if (found) return found;
      }
    }
    if (!part.parent || isPage(part) || (part.sight.display === "inline" && !isPicture(part)) || part.sight.display === "contents") return undefined;
    if (isSolid(part) && !isEmpty(part.box)) {
      const found = this.cut(part, part.box, false);
      if (found) return found;
    }
    if (floats(part) || !part.sight.visible || within(part.box, roomIn(part.parent), BOX_PIXELS)) return undefined;
    return spill(part, part.parent, intersection(part.box, part.parent.sight.clip.reach));
  }

  private cut(part: Part, area: Area, isText: boolean): Suspect | undefined {
    let clip = part.sight.clip;
    if (!isText) while (clip.by === part.el) clip = clip.outer!;
    if (isEmpty(clip.reach)) return undefined;
    const limit = part.fixed && !part.scrolled ? this.viewport : { ...clip.reach, right: part.scrolled || part.fixed ? Infinity : this.pageRight };
    const shown = intersection(clip.reach, limit);
    const side = SIDES.find((each) => beyond(area, shown, each) > tolerance(part, area, each, isText));
    if (!side) return undefined;
    const by = shown[side] === clip.reach[side] ? cutterAt(clip, side) : null;
    const cutter = chain(part).find((at) => at.el === by && !isPage(at));
    const isSliced = !isEmpty(intersection(area, shown));
    const found = { subject: part, area, pixels: beyond(area, shown, side), vertical: isVertical(side) };
    if (cutter) {
      const isMeant = this.isMeantToHide(part, cutter, side, isSliced, shown);
      return isMeant ? undefined : { ...found, symptom: "clipped", other: cutter, cause: cutter };
    }
    const path = chain(part, part.fixed?.parent);
    if (path.some(isAnimated)) return undefined;
    if (part.fixed && !part.scrolled) {
      const { fixed } = part;
      // A drawer is closed, or peeks in, and so may be a part of a fixed box.
      const onScreen = (box: Part) => size(intersection(box.box, this.viewport)) / size(box.box);
      const isAway = (box: Part) =>
        (box === fixed || (box !== part && floats(box)) || isTransformed(box)) && !(onScreen(box) > (slides(box, isVertical(side)) ? 0.6 : 0.3));
      if (path.some(isAway) || (!isVertical(side) && !isSliced && !this.straddles(path, side, shown))) return undefined;
      return { ...found, symptom: "offScreen", other: fixed, cause: fixed };
    }
    if (movers(path, side, isSliced, shown).some((at) => (isTransformed(at) && !floats(at)) || slides(at, isVertical(side)))) return undefined;
    const outside = path.filter((at) => isBox(at) && beyond(at.box, shown, side) > 1);
    if (!isSliced && (side !== "right" || path.some(floats) || !this.straddles(path, side, shown))) return undefined;
    return { ...found, symptom: "offScreen", cause: outside.at(-1) ?? part };
  }

  /** Whether an edge passes through the row that holds what is lost, and not between pages of it. */
  private straddles(path: Part[], side: Side, shown: Area): boolean {
    const crossed = (at: Part) => beyond(at.box, shown, side) > BOX_PIXELS && beyond(at.box, shown, side) < extent(at.box, side) - BOX_PIXELS;
    const lost = lostBox(path, side, shown);
    return !lost?.parent || this.siblingsOf(lost).some(crossed);
  }

  /** Whether what is lost is as large as a slide, or follows boxes that fill the window exactly. */
  private isNextPage(path: Part[], side: Side, shown: Area): boolean {
    const lost = lostBox(path, side, shown)!;
    return extent(lost.box, side) >= 120 || this.siblingsOf(lost).some((at) => Math.abs(beyond(at.box, shown, side)) < 1);
  }

  private siblingsOf(part: Part): Part[] {
    const { index, last } = part.parent!;
    return this.scene.parts.slice(index + 1, last + 1).filter((at) => at.parent === part.parent && at !== part);
  }

  private isMeantToHide(part: Part, cutter: Part, side: Side, isSliced: boolean, shown: Area): boolean {
    const path = chain(part, cutter);
    const vertical = isVertical(side);
    if (this.hidesByDesign(cutter, vertical)) return true;
    if (!vertical && path.some((at) => at.sight.style.textOverflow !== "clip" && at.sight.overflow !== "visible" && within(at.box, shown)))
      return true;
    if ([...path, cutter].some(isAnimated) || path.some((at) => at.el.matches('[aria-hidden="true"], [inert]'))) return true;
    if (Math.abs(parseFloat(part.sight.style.textIndent)) >= 100) return true;
    const layer = path.findLast(floats);
    if (layer && hasPopupRole(layer)) return size(intersection(layer.box, shown)) === 0;
    // A transform that moves nothing up or down does not explain a line that is cut through.
    const isMoved = (at: Part) => isTransformed(at) && (!isSliced || (at !== layer && !(vertical && isLevel(at))));
    if (movers(path, side, isSliced, shown).some((at) => slides(at, vertical) || isMoved(at))) return true;
    if (isSliced) return false;
    const isSign = linesOf(part).length > 0 && !/[\p{L}\p{N}]/u.test(textOf(part));
    if (layer || isSign || (isFolded(cutter) && !isControl(cutter.el))) return true;
    // What lies before the start was moved there, unless it is aligned to the middle or the end of a box that is too small.
    const isMovedOut = (at: Part) =>
      isOffset(at) || (hasNegativeMargin(at, vertical) && (!vertical || beyond(at.box, shown, side) > height(at.box) * 0.8));
    if ((side === "left" || side === "top") && path.some(isMovedOut)) return true;
    if (!vertical) return width(cutter.box) < 90 || (!this.straddles(path, side, shown) && this.isNextPage(path, side, shown));
    if (side === "top") return !this.straddles(path, side, shown) && this.isNextPage(path, side, shown);
    // Slides and tickers stack boxes that each fill the window.
    const item = path.findLast((at) => isBox(at) && at.box.top >= shown.bottom - BOX_PIXELS);
    const before = item && this.scene.parts.findLast((at) => at.parent === item.parent && at.index < item.index);
    return before !== undefined && before.el.localName === item!.el.localName && Math.abs(height(before.box) - height(cutter.box)) < 1.5;
  }

  private hidesByDesign(cutter: Part, vertical: boolean): boolean {
    const key = `${cutter.index} ${vertical}`;
    if (!this.verdicts.has(key)) {
      const { el, sight, box } = cutter;
      const isMasked = sight.style.maskImage !== "none" || sight.style.clipPath !== "none" || sight.style.clip !== "auto";
      // The header of a grid is scrolled along with its body.
      const follows = ({ el: other }: Part) =>
        vertical
          ? other.scrollHeight > other.clientHeight && Math.abs(other.scrollHeight - el.scrollHeight) < 20
          : other.scrollWidth > other.clientWidth && Math.abs(other.scrollWidth - el.scrollWidth) < 20;
      const shortens = vertical
        ? isExcerpt(cutter)
        : sight.style.textOverflow !== "clip" || sight.style.webkitLineClamp !== "none" || isCarousel(cutter);
      const isFollower = this.scene.parts.some((other) => other !== cutter && scrolls(other) && follows(other));
      this.verdicts.set(key, isMasked || Math.min(width(box), height(box)) < 5 || shortens || isFollower);
    }
    return this.verdicts.get(key)!;
  }
}

/** The outermost box on a path that lies wholly beyond a side. */
const lostBox = (path: Part[], side: Side, shown: Area) =>
  path.findLast((at) => isBox(at) && beyond(at.box, shown, side) >= extent(at.box, side) - BOX_PIXELS);

/** The boxes whose moving could explain a loss. None can where a text runs out of a box that is in view, and nor can a page that a drawer pushes. */
function movers(path: Part[], side: Side, isSliced: boolean, shown: Area): Part[] {
  if (!isSliced || isVertical(side)) return path;
  const isInView = (at: Part) => beyond(at.box, shown, side) <= 1;
  const holder = path.find(isBox);
  return holder && isInView(holder) && !isEmpty(holder.box) ? [] : path.filter((at) => !isInView(at) || height(at.box) <= innerHeight);
}

function isLevel({ sight: { style } }: Part): boolean {
  const { d, f } = new DOMMatrix(style.transform);
  return d === 1 && f === 0 && style.translate === "none" && style.scale === "none";
}

/** A closed section may keep its padding. */
const isFolded = ({ el, sight: { style } }: Part) => el.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom) < 2;

/** The outermost element whose clip has the same side as this one. */
function cutterAt(clip: Clip, side: Side): Element | null {
  while (clip.outer && clip.outer.reach[side] === clip.reach[side]) clip = clip.outer;
  return clip.by;
}

/** Text, where `from` is the part itself, or else its box, crossing the visible edge of a box around it. */
function spill(part: Part, from: Part, area: Area): Suspect | undefined {
  const isText = from === part;
  let wasPulled = !isText && (hasNegativeMargin(part) || isOffset(part));
  if (isEmpty(area) || wasPulled) return undefined;
  let tooSmall: Part | undefined;
  for (const box of chain(from)) {
    if (isPage(box) || box.sight.overflow !== "visible") return undefined;
    if (isBox(box)) {
      const sides = SIDES.filter((side) => beyond(area, box.box, side) > tolerance(part, area, side, isText));
      if (sides.length) tooSmall ??= box;
      const side = sides.find((each) => hasEdge(box, each) && (isText || isSolid(part) || hasEdge(part, each)));
      if (side) {
        const isAcross = !isEmpty(intersection(area, box.box));
        if (isEmpty(box.box) || (wasPulled && !(isText && isAcross)) || (!isText && isToken(part)) || isRule(box, side)) return undefined;
        return { symptom: "spills", subject: part, other: box, cause: box, area, pixels: beyond(area, box.box, side), vertical: isVertical(side) };
      }
    }
    if (floats(box) || isOffset(box)) return undefined;
    // A box of its own may be pulled over an edge, with its text in it.
    const isPulled = hasNegativeMargin(box) && !within(box.box, box.parent!.box);
    if (isPulled && hasEdge(box, "top")) return undefined;
    wasPulled ||= isPulled && (!tooSmall || hasNegativeMargin(box, true));
  }
  return undefined;
}

/** A thin line or bar, which labels stand on or beside. */
const isRule = (box: Part, side: Side) => extent(box.box, side) < 9;
