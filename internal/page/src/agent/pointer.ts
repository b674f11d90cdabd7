// Finds the point at which the pointer reaches an element, or says what is in the way.
import type { Aim, Point } from "../../generated/protocol";
import { runningAnimations } from "./animations";
import { cutterOf, intersection } from "./clip";
import { closest, contains, elementAt, parentOf, syncMarks } from "./dom";
import { elementOf } from "./ids";
import { describe, labelsOf } from "./names";
import { describeTool } from "./overlays";
import { CONTROL_ROLES, hasEditContext, isField, roleOf } from "./roles";
import { nextFrame } from "./schedule";
import { reveal } from "./scroll";
import { boxesOf, sightOf } from "./sight";
import { isVisible, standInFor } from "./visibility";
import { inertRoot, isDisabled } from "./states";
import { toViewport } from "./transforms";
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
  if ((!control || contains(control, target)) && contains(widgetAround(target), hit)) return true;
  if (!isField(target) && !hasEditContext(target)) return false;
  // A link inside a label would take the click for itself.
  const shows = [...labelsOf(target), standInFor(target), dropdownBox(target)];
  return shows.some((outer) => outer && contains(outer, hit) && !(control && contains(outer, control)));
}

/** The host of a web component that is little more than this element, and takes presses for it. */
function widgetAround(el: Element): Element {
  const root = el.getRootNode();
  if (!(root instanceof ShadowRoot)) return el;
  const [own, whole] = [el.getBoundingClientRect(), root.host.getBoundingClientRect()];
  return own.width * own.height * 2 >= whole.width * whole.height ? root.host : el;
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

function probe(target: Element, shown: Element): Aim {
  let cover: Element | null = null;
  let onInnerControl: Point | undefined;
  const sight = sightOf(shown);
  const view = sight?.hasArea ? sight.clip.view : { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  for (const box of boxesOf(shown)) {
    const { left, top, right, bottom } = intersection(box, view);
    const [width, height] = [right - left, bottom - top];
    if (width < 1 || height < 1) continue;
    for (const [across, down] of SPOTS) {
      // The browser drops the fractions of a mouse position, which at an edge is another element.
      const point = { x: Math.max(Math.floor(left + width * across), Math.ceil(left)), y: Math.max(Math.floor(top + height * down), Math.ceil(top)) };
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
  return { obstacle: "covered", detail: describeCover(cover, shown) + (ignoresPointer ? " (it has pointer-events: none)" : "") };
}

/** Names the overlay that a covering element belongs to, which says more than the element itself. */
function describeCover(cover: Element, target: Element): string {
  const layer = closest(cover, (el) => /fixed|sticky|absolute/.test(getComputedStyle(el).position));
  return describeTool(cover) ?? describe(layer && !contains(layer, target) ? layer : cover);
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

const standInOf = (target: Element) => standInFor(target) ?? (isField(target) ? dropdownBox(target) : null);

/** The ancestor whose overflow or mask leaves nothing of an element that has a size. */
export function cutOffBy(el: Element): Element | null {
  const sight = sightOf(el);
  const cutter = sight?.cutOffBy && cutterOf(sight.box, sight.cutOffBy);
  return cutter && cutter !== el ? cutter : null;
}

/** What makes an element inert matters less than a dialog that covers it. */
function blameInert(target: Element, result: Aim): Aim {
  const root = inertRoot(target);
  if (!root) return result;
  const [box] = boxesOf(target);
  const hit = box && elementAt(box.left + box.width / 2, box.top + box.height / 2);
  return hit && !contains(hit, target) && result.obstacle ? result : { obstacle: "inert", detail: root === target ? "" : describe(root) };
}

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
  if (!isVisible(target)) {
    const cutter = cutOffBy(target);
    return cutter ? { obstacle: "cutOff", detail: describe(cutter) } : { obstacle: "hidden" };
  }
  if (mustBeEnabled && isDisabled(closest(target, isControl) ?? (target as HTMLLabelElement).control ?? target)) return { obstacle: "disabled" };
  if (await isMoving(target)) return { obstacle: "moving" };

  const standIn = standInOf(target);
  let result = obstacleInPlace(target);
  for (const block of SCROLL_POSITIONS) {
    if (!result.obstacle) break;
    const shown = standIn ?? target;
    const [before] = boxesOf(shown);
    reveal(shown, block, "center");
    const [after] = boxesOf(shown);
    if (after?.top === before?.top && after?.left === before?.left) continue;
    if (!result.scrolled) onScroll();
    await nextFrame();
    result = { ...obstacleInPlace(target), scrolled: true };
  }
  return blameInert(target, result);
}

/** A sortable list makes room only once the pointer has passed the middle of an item. */
export function dropPoint(id: number, { x: fromX, y: fromY }: Point): Aim {
  const el = elementOf(id);
  const before = el.getBoundingClientRect();
  const scrolled = before.top + before.height / 2 < 0 || before.top + before.height / 2 > innerHeight || before.right < 0 || before.left > innerWidth;
  if (scrolled) reveal(el, "center", "center");
  const box = el.getBoundingClientRect();
  const past = (start: number, size: number, from: number) =>
    start + size / 2 + (from < start ? 1 : from > start + size ? -1 : 0) * Math.min(size / 4, 12);
  return { x: past(box.left, box.width, fromX), y: past(box.top, box.height, fromY + box.top - before.top), scrolled };
}

export const isDraggable = (id: number) => closest(elementOf(id), (el) => el.getAttribute("draggable") === "true") !== null;

/** Carries a point in a frame into this document. */
export async function throughFrame(id: number, { x, y }: Point): Promise<Aim> {
  const frame = elementOf(id) as HTMLElement;
  if (await isMoving(frame)) return { obstacle: "moving" };
  const attempt = (): Aim => {
    const point = frameToPage(frame, x, y);
    const hit = elementAt(point.x, point.y);
    if (hit === frame) return point;
    return hit ? { obstacle: "covered", detail: describeCover(hit, frame) } : { obstacle: "offscreen" };
  };
  let result = attempt();
  for (const block of SCROLL_POSITIONS) {
    if (!result.obstacle) break;
    reveal(frame, block, "center");
    if (block === "center") scrollBy({ top: frameToPage(frame, x, y).y - innerHeight / 2, behavior: "instant" });
    // The browser routes input to a frame by where it was last drawn.
    await nextFrame();
    await nextFrame();
    result = attempt();
  }
  return result;
}

export function frameToPage(frame: HTMLElement, x: number, y: number): Point {
  const style = getComputedStyle(frame);
  return toViewport(frame, frame.clientLeft + parseFloat(style.paddingLeft) + x, frame.clientTop + parseFloat(style.paddingTop) + y);
}
