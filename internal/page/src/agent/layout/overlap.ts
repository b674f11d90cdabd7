// Text and controls that share their place with something else.
import { intersection, isEmpty } from "../clip";
import type { Area } from "../clip";
import { sightOf } from "../sight";
import { fillOf, hasEdge, isOpaque, isPicture } from "./colors";
import {
  hasNegativeMargin,
  hasPopupRole,
  isAnimated,
  isControl,
  isOffset,
  isOrnament,
  isPopup,
  isSolid,
  isToken,
  isTurned,
  latecomers,
} from "./intent";
import { SIDES, chain, commonAncestor, exactLinesOf, floats, height, holds, isBox, linesOf, scrolls, size, textOf, width, within } from "./scene";
import type { Part } from "./scene";
import { carrierOf, enters, paintOrder, shownBox } from "./stacking";
import type { Layers } from "./stacking";
import type { Suspect } from "./suspect";

const MOST_LINES = 200;

/** Whether enough of a line is in an area for a reader to stumble. */
function takesLetters(line: Area, shared: Area): boolean {
  return width(shared) >= Math.max(4, Math.min(height(line) * 0.5, width(line) * 0.5)) && height(shared) >= Math.max(1.5, height(line) * 0.1);
}

/** The innermost box under `outer` that is too small for an area of its content. */
const tooSmallFor = (part: Part, area: Area, outer: Part) => chain(part, outer).find((at) => isBox(at) && !within(area, at.box, 3));

/** A box around floats has no height, and is not too small for that. */
const hasOutgrown = (part: Part, area: Area, outer: Part) =>
  chain(part, outer).some((at) => isBox(at) && height(at.box) >= 1 && !within(area, at.box, 3));

/** The element to blame: a box that is too small, or else one that was moved. */
function causeOf(a: Part, aArea: Area, b: Part, bArea: Area): Part {
  const outer = commonAncestor(a, b);
  const both = [...chain(a, outer), ...chain(b, outer)];
  const moved = both.findLast(floats) ?? both.findLast((at) => hasNegativeMargin(at, true) || isOffset(at));
  return moved ?? tooSmallFor(a, aArea, outer) ?? tooSmallFor(b, bArea, outer) ?? both.findLast((at) => hasNegativeMargin(at)) ?? b;
}

export function overlapOf(part: Part, layers: Layers): Suspect | undefined {
  if (!part.sight.visible) return undefined;
  const lines = linesOf(part);
  for (let i = 0; i < lines.length && i < MOST_LINES; i++) {
    const line = lines[i]!;
    if (
      i > 0 &&
      line.top > lines[i - 1]!.top + 1 &&
      enters(line, lines[i - 1]!) &&
      takesLetters(line, intersection(line, lines[i - 1]!)) &&
      !isTurned(part)
    ) {
      const pixels = height(intersection(line, lines[i - 1]!));
      return { symptom: "linesOverlap", subject: part, cause: part, area: line, pixels, vertical: true };
    }
    for (const other of layers.at(line, part)) {
      const found = meeting(part, intersection(line, part.sight.clip.reach), other, layers);
      if (found) return found;
    }
  }
  if (!isSolid(part)) return undefined;
  for (const other of layers.at(part.box, part)) {
    const found = holds(part, other) ? undefined : collision(part, other);
    if (found) return found;
  }
  return undefined;
}

/** Judges a line of text, and a part that is in the same place. */
function meeting(part: Part, line: Area, other: Part, layers: Layers): Suspect | undefined {
  if (isEmpty(line)) return undefined;
  const outer = commonAncestor(part, other);
  const crossing = (area: Area) => linesOf(other).find((each) => takesLetters(area, intersection(intersection(each, other.sight.clip.reach), area)));
  let crossed = crossing(line);
  // Text that has left its box may fall between the lines of the next, where only the tails of the letters meet.
  if (!crossed && linesOf(other).length && hasOutgrown(part, line, outer)) {
    const withTails = { ...line, top: line.top - height(line) * 0.45, bottom: line.bottom + height(line) * 0.45 };
    if ((crossed = crossing(withTails))) line = withTails;
  }
  const shared = intersection(shownBox(other), line);
  // The box of an inline element spans all of its lines.
  const isUnderBox = takesLetters(line, shared) && (isBox(other) || isPicture(other));
  if (!crossed && !isUnderBox) return undefined;
  const [own, theirs] = [chain(part, outer), chain(other, outer)];
  const carrier = carrierOf(other, outer);
  const isStuckOnTop = carrier?.sight.position === "sticky" && carrier.box.top <= 1 && width(carrier.box) > innerWidth * 0.6;
  if (carrierOf(part, outer) || (carrier && carrier.fixed !== carrier && !isStuckOnTop)) return undefined;
  if (carrier) return isUnderBox || crossed ? underBar(part, line, other, carrier, crossed !== undefined) : undefined;
  if ([...own, ...theirs].some((at) => (floats(at) && isPopup(at)) || isAnimated(at))) return undefined;
  if (part.sight.style.whiteSpaceCollapse !== "collapse" && !exactLinesOf(part).some((run) => enters(run, crossed ?? shared))) return undefined;
  const cause = () => causeOf(part, line, other, crossed ?? other.box);

  const isCovered = isOpaque(other) && paintOrder(other, part, false, true) > 0;
  if (crossed && !(isCovered && isUnderBox)) {
    const both = intersection(crossed, line);
    const isDoubled = textOf(part) === textOf(other) && width(both) > width(line) * 0.7 && height(both) > height(line) * 0.5;
    const isBadge = [...own, ...theirs].some((at) => floats(at) && isToken(at)) && size(both) < 60;
    if (isDoubled || isBadge || isOrnament(other) || isTurned(other) || !exactLinesOf(other).some((run) => enters(run, line))) return undefined;
    if (layers.hides(part, both) || layers.hides(other, both)) return undefined;
    const vertical = height(both) < height(line) * 0.8;
    return { symptom: "overlaps", subject: part, other, cause: cause(), area: both, pixels: vertical ? height(both) : width(both), vertical };
  }
  const vertical = width(shared) > width(line) - 1;
  const found = { subject: part, other, area: shared, pixels: vertical ? height(shared) : width(shared), vertical };
  const layer = theirs.findLast(floats);
  if (isCovered) {
    if (isTurned(other) || theirs.some((at) => Number(at.sight.style.opacity) < 0.9) || isStacked(own, theirs)) return undefined;
    if (layer ? !coversByAccident(layer, part, line, shared) : isToken(other) && own.some(isToken)) return undefined;
    return { ...found, symptom: "obscured", cause: cause() };
  }
  // Text that was put on a picture or a field is a caption or a label. Text that ran into one was not put there.
  if (layer || own.some(floats) || holds(part, other)) return undefined;
  const isThing = isSolid(other) || isControl(other.el) || (isPicture(other) && other.el.localName !== "svg");
  // A headline may be set across the edge of a panel, and a card with its text on it.
  const isBare = parseFloat(part.sight.style.fontSize) < 28 && !own.some((at) => fillOf(at)[3] > 0) && !isToken(other);
  const isAstride = !within(line, other.box, 2) && (isThing || (isBare && Math.min(width(other.box), height(other.box)) > 20));
  const isOnField = isSolid(other) && textOf(part).length > 4 && !isLabelOn(part.el, other.el);
  if (!isAstride && !isOnField && !hasOutgrown(part, line, outer) && !(isBox(other) && hasOutgrown(other, other.box, outer))) return undefined;
  const isIcon = isToken(other) && !(other.el.localName === "img" && width(other.box) >= 32 && width(shared) >= 10);
  const shows = isSolid(other) || (isPicture(other) && !isIcon) || (!isPicture(other) && SIDES.every((side) => hasEdge(other, side)));
  return shows && !isStacked(own, theirs) && !layers.hides(part, shared) ? { ...found, symptom: "overlaps", cause: cause() } : undefined;
}

/** A label may lie on its field, and any text may stand in for a placeholder. */
function isLabelOn(el: Element, field: Element): boolean {
  const label = el.closest("label");
  const { value, placeholder } = field as HTMLInputElement;
  return label ? (label.control ?? field) === field : field.matches("input, textarea") && !value && !placeholder.trim();
}

/** Slides, and the two faces of a card, lie in one place. */
function isStacked(own: Part[], theirs: Part[]): boolean {
  const [a, b] = [own.at(-1), theirs.at(-1)];
  if (!a || !b || [a, b].some((at) => !floats(at) && hasNegativeMargin(at, true))) return false;
  return size(intersection(a.box, b.box)) > Math.max(size(a.box), size(b.box)) * 0.8;
}

/** A positioned box that hides all of a text replaces it, and a raised or large one is a panel. One that hides a few letters is in the way. */
function coversByAccident(layer: Part, part: Part, line: Area, shared: Area): boolean {
  const isWhole = size(shared) > size(line) * 0.9 && linesOf(part).every((each) => within(each, layer.box));
  return !isWhole && !(Number(layer.sight.style.zIndex) >= 10) && height(layer.box) < 200 && height(shared) > height(line) * 0.45;
}

/** Text under a fixed bar is a defect if no scrolling brings it out. */
function underBar(part: Part, line: Area, other: Part, bar: Part, crossesText: boolean): Suspect | undefined {
  const { box } = bar;
  const isAcross = width(box) > innerWidth * 0.6 && height(box) < innerHeight * 0.4;
  const isDown = height(box) > innerHeight * 0.7 && width(box) < innerWidth * 0.4;
  if (!(isAcross || isDown) || (!crossesText && (!isOpaque(other) || paintOrder(other, part, false, true) < 0))) return undefined;
  const page = document.scrollingElement ?? document.documentElement;
  const scrollers = [
    ...chain(part)
      .filter(scrolls)
      .map((at) => at.el),
    ...(part.fixed ? [] : [page]),
  ];
  const sum = (left: (el: Element) => number) => scrollers.reduce((total, el) => total + Math.abs(left(el)), 0);
  let hidden: number;
  if (isDown) {
    // A drawer has a backdrop, or takes much of a small screen.
    if (sum((el) => el.scrollLeft) > 1 || (box.left > 1 && sum((el) => el.scrollWidth - el.clientWidth) > 1)) return undefined;
    hidden = width(intersection(box, line));
  } else if (box.top + box.bottom < innerHeight) {
    // A bar may change as the page scrolls, so it is judged only at the start.
    if (sum((el) => el.scrollTop) > 1 || (box.top > 1 && sum((el) => el.scrollHeight - el.clientHeight) > line.bottom - box.top)) return undefined;
    hidden = box.bottom - line.top;
  } else hidden = line.bottom - sum((el) => el.scrollHeight - el.clientHeight - el.scrollTop) - box.top;
  if (hidden < height(line) * 0.4 || isDismissible(bar) || isAnimated(bar) || (crossesText && isOrnament(other))) return undefined;
  return { symptom: "underBar", subject: part, other: bar, cause: bar, area: line, pixels: hidden, vertical: !isDown };
}

function isDismissible(bar: Part): boolean {
  const { el } = bar;
  if (latecomers.has(el) || hasPopupRole(bar) || el.querySelector("[role=dialog], [role=alertdialog], [role=alert], [role=status]")) return true;
  const closers = el.querySelectorAll('[aria-label*="dismiss" i], :is(a, button):is([aria-label="close" i], [class*="close" i])');
  return /cookie|consent/i.test(el.textContent) || [...closers].some((closer) => sightOf(closer)?.inView && sightOf(closer)!.visible);
}

/** A bar at the bottom hides the end of the page, wherever that is now. */
export function underBottomBar(part: Part, bar: Part): Suspect | undefined {
  const line = linesOf(part).at(-1);
  if (!line || part.fixed || !part.sight.visible || line.right < bar.box.left || line.left > bar.box.right) return undefined;
  return within(line, part.sight.clip.reach) && !carrierOf(part, commonAncestor(part, bar))?.sight.position.match(/sticky/)
    ? underBar(part, line, bar, bar, false)
    : undefined;
}

/** A field or a button, and another box in the flow that runs into it. */
function collision(part: Part, other: Part): Suspect | undefined {
  const shared = intersection(shownBox(part), shownBox(other));
  if (width(shared) < 6 || height(shared) < 6 || !(isBox(other) || isPicture(other))) return undefined;
  const outer = commonAncestor(part, other);
  const [own, theirs] = [chain(part, outer), chain(other, outer)];
  if (carrierOf(part, outer) || carrierOf(other, outer) || isStacked(own, theirs)) return undefined;
  const isShown = (at: Part) => SIDES.every((side) => hasEdge(at, side));
  const areControls = isSolid(other) && part.el.localName === "button" && other.el.localName === "button";
  if ([...own, ...theirs].some((at) => (floats(at) && (!areControls || isPopup(at))) || isAnimated(at))) return undefined;
  // A button may be pulled into its field, and avatars onto each other.
  if (within(other.box, part.box) || (within(part.box, other.box) && isSolid(other)) || (isToken(part) && isToken(other))) return undefined;
  const isCovered = isOpaque(other) && paintOrder(other, part) > 0;
  if (!isShown(part) || !(isCovered || (isShown(other) && (isSolid(other) || tooSmallFor(part, part.box, outer))))) return undefined;
  const vertical = height(shared) < width(shared);
  const cause = causeOf(part, part.box, other, other.box);
  return { symptom: "overlaps", subject: part, other, cause, area: shared, pixels: vertical ? height(shared) : width(shared), vertical };
}
