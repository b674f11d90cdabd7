// Finds the point at which the pointer reaches an element, or says what is in the way.
import type { Aim, Point } from "../../generated/protocol";
import { runningAnimations } from "./animations";
import { closest, contains, elementAt, parentOf, syncMarks } from "./dom";
import { elementOf } from "./ids";
import { describe, labelsOf } from "./names";
import { CONTROL_ROLES, isField, roleOf } from "./roles";
import { nextFrame } from "./schedule";
import { isDisabled } from "./states";
import { isVisible, standInFor } from "./visibility";
import { wasJustRestyled } from "./watch";

const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.08, 0.5],
  [0.92, 0.5],
  [0.08, 0.1],
  [0.92, 0.9],
] as const;
/** Tried in turn, to get clear of sticky bars. */
const SCROLL_POSITIONS = ["center", "end", "start"] as const;

const isControl = (el: Element) => CONTROL_ROLES.has(roleOf(el));

/** Whether a press on `hit` is a press on `target`. */
export function receivesFor(target: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (contains(target, hit)) return true;
  const control = closest(hit, isControl);
  // The text in a button may ignore the pointer, and a transparent field may lie over its label.
  if (control && (contains(control, target) || labelsOf(control).some((label) => contains(label, target)))) return true;
  if (!isField(target)) return false;
  // A link inside a label would take the click for itself.
  const shows = [...labelsOf(target), standInFor(target), dropdownBox(target)];
  return shows.some((outer) => outer && contains(outer, hit) && !(control && contains(outer, control)));
}

/** A dropdown's input often lies under the text that shows its value. */
function dropdownBox(field: Element): Element | null {
  if (roleOf(field) !== "combobox") return null;
  const { height } = field.getBoundingClientRect();
  let box = null;
  for (let outer = parentOf(field), i = 0; outer && i < 3 && outer.getBoundingClientRect().height <= height + 24; outer = parentOf(outer), i++)
    box = outer;
  return box;
}

function boxesOf(el: Element): DOMRect[] {
  const boxes = [...el.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  if (boxes.length) return boxes;
  const range = new Range();
  range.selectNodeContents(el);
  return [...range.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
}

function probe(target: Element, shown: Element): Aim {
  let cover: Element | null = null;
  let onInnerControl: Point | undefined;
  for (const box of boxesOf(shown).slice(0, 6)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const [across, down] of SPOTS) {
      const point = { x: left + width * across, y: top + height * down };
      const hit = elementAt(point.x, point.y);
      if (!receivesFor(target, hit)) {
        cover ??= hit;
        continue;
      }
      // The middle of a card or row may be a button of its own, such as Delete.
      const inner = closest(hit, (el) => el === target || isControl(el));
      if (!inner || inner === target || !contains(target, inner)) return point;
      onInnerControl ??= point;
    }
  }
  if (onInnerControl) return onInnerControl;
  if (!cover) return { obstacle: "offscreen" };
  const ignoresPointer = getComputedStyle(shown).pointerEvents === "none" && contains(cover, shown);
  return { obstacle: "covered", detail: describe(layerOf(cover, shown)) + (ignoresPointer ? " (it has pointer-events: none)" : "") };
}

/** The overlay that a covering element belongs to, which says more than the element itself. */
function layerOf(cover: Element, target: Element): Element {
  const layer = closest(cover, (el) => /fixed|sticky|absolute/.test(getComputedStyle(el).position));
  return layer && !contains(layer, target) ? layer : cover;
}

async function isMoving(el: Element): Promise<boolean> {
  const animated = new Set(runningAnimations().map((animation) => (animation.effect as KeyframeEffect).target));
  if (!closest(el, (outer) => animated.has(outer) || wasJustRestyled(outer))) return false;
  // A pulsing button changes size about its centre, and can be clicked.
  const centre = () => {
    const box = el.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  };
  const before = centre();
  await nextFrame();
  await nextFrame();
  const after = centre();
  return Math.hypot(after.x - before.x, after.y - before.y) > 0.5;
}

const standInOf = (target: Element) => (isField(target) ? (standInFor(target) ?? dropdownBox(target)) : null);

/** Aims without scrolling. */
export function obstacleInPlace(target: Element): Aim {
  const direct = probe(target, target);
  const standIn = direct.obstacle && standInOf(target);
  return standIn ? probe(target, standIn) : direct;
}

/** `onScroll` is called once it has scrolled, before the page hears of that. */
export async function aim(id: number, mustBeEnabled: boolean, onScroll: () => void): Promise<Aim> {
  syncMarks();
  const target = elementOf(id);
  if (!isVisible(target)) return { obstacle: "hidden" };
  if (mustBeEnabled && isDisabled(closest(target, isControl) ?? (target as HTMLLabelElement).control ?? target)) return { obstacle: "disabled" };
  if (await isMoving(target)) return { obstacle: "moving" };

  const standIn = standInOf(target);
  let result = obstacleInPlace(target);
  for (const block of SCROLL_POSITIONS) {
    if (!result.obstacle) break;
    const shown = standIn ?? target;
    const before = shown.getBoundingClientRect();
    shown.scrollIntoView({ block, inline: "center", behavior: "instant" });
    const after = shown.getBoundingClientRect();
    if (after.top === before.top && after.left === before.left) continue;
    if (!result.scrolled) onScroll();
    await nextFrame();
    result = { ...obstacleInPlace(target), scrolled: true };
  }
  return result;
}

/** A sortable list makes room only once the pointer has passed the middle of an item. */
export function dropPoint(id: number, { x: fromX, y: fromY }: Point): Aim {
  const el = elementOf(id);
  const before = el.getBoundingClientRect();
  const scrolled = before.top + before.height / 2 < 0 || before.top + before.height / 2 > innerHeight || before.right < 0 || before.left > innerWidth;
  if (scrolled) el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const box = el.getBoundingClientRect();
  const past = (start: number, size: number, from: number) =>
    start + size / 2 + (from < start ? 1 : from > start + size ? -1 : 0) * Math.min(size / 4, 12);
  return { x: past(box.left, box.width, fromX), y: past(box.top, box.height, fromY + box.top - before.top), scrolled };
}

/** Carries a point in a frame into this document. */
export async function throughFrame(id: number, { x, y }: Point): Promise<Aim> {
  const frame = elementOf(id) as HTMLElement;
  if (await isMoving(frame)) return { obstacle: "moving" };
  const attempt = (): Aim => {
    const point = frameToPage(frame, x, y);
    const hit = elementAt(point.x, point.y);
    if (hit === frame) return point;
    return hit ? { obstacle: "covered", detail: describe(layerOf(hit, frame)) } : { obstacle: "offscreen" };
  };
  let result = attempt();
  for (const block of SCROLL_POSITIONS) {
    if (!result.obstacle) break;
    frame.scrollIntoView({ block, inline: "center", behavior: "instant" });
    if (block === "center") scrollBy({ top: frameToPage(frame, x, y).y - innerHeight / 2, behavior: "instant" });
    // The browser routes input to a frame by where it was last drawn.
    await nextFrame();
    await nextFrame();
    result = attempt();
  }
  return result;
}

export function frameToPage(frame: HTMLElement, x: number, y: number): Point {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * scale,
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * scale,
  };
}
