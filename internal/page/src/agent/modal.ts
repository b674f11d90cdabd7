// Tells an open modal, and what floats above it, from the page behind it.
import { closest, contains, elementAt } from "./dom";
import { flatten } from "./lines";
import type { Line } from "./lines";
import { isLive } from "./live";
import { isInert } from "./states";
import { boxesOf } from "./sight";

const SAMPLES = 16;

function hitAtCentre(el: Element): Element | null {
  const [box] = boxesOf(el);
  return box ? elementAt(box.left + box.width / 2, box.top + box.height / 2) : null;
}

function isOnTop(el: Element): boolean {
  const hit = hitAtCentre(el);
  return hit !== null && (contains(el, hit) || closest(hit, (outer) => (outer as HTMLLabelElement).control === el) !== null);
}

const layerOf = (el: Element) => closest(el, (outer) => /fixed|absolute/.test(getComputedStyle(outer).position));

// A toast that lets the pointer through, or that the modal has made inert, fails the hit test.
const isToast = (el: Element) => closest(closest(el, isLive), (outer) => getComputedStyle(outer).position === "fixed") !== null;

function fillsViewport(el: Element): boolean {
  const { width, height } = el.getBoundingClientRect();
  return width * height > innerWidth * innerHeight * 0.6;
}

/** Whether a backdrop lies over the element, or it has been shut off from the pointer. Merely lying under the dialog is neither. */
function isShutOff(el: Element, dialog: Element): boolean {
  const hit = hitAtCentre(el);
  if (!hit) return false;
  if (contains(hit, el)) return isInert(el) || getComputedStyle(document.body).pointerEvents === "none";
  return fillsViewport(hit) || (contains(dialog, hit) && fillsViewport(dialog) && getComputedStyle(dialog).pointerEvents !== "none");
}

function sample<T>(items: T[]): T[] {
  const stride = Math.ceil(items.length / SAMPLES);
  return items.filter((_, i) => i % stride === 0);
}

// Kits disagree on aria-modal, so a dialog is judged by whether the page can still be reached.
function blocksPage({ el: dialog }: Line, all: Line[]): boolean {
  if (dialog.matches(":modal")) return true;
  const outside = sample(all.filter((line) => line.inView && !line.children.length && !contains(dialog, line.el)).map((line) => line.el));
  const reachable = outside.filter(isOnTop);
  const shutOff = outside.filter((el) => !reachable.includes(el) && isShutOff(el, dialog));
  // Menus and toasts float above a modal, in layers of their own.
  const pageLayers = new Set([null, ...shutOff.map(layerOf)]);
  if (reachable.some((el) => pageLayers.has(layerOf(el)))) return false;
  if (shutOff.length) return true;
  if (reachable.length) return false;
  const corner = elementAt(1, 1);
  return dialog.getAttribute("aria-modal") === "true" || (corner !== null && fillsViewport(corner) && layerOf(corner) !== null && !outside.length);
}

/** The lines of the topmost modal and of what lies above it, or undefined where there is no modal. */
export function frontLines(all: Line[]): Line[] | undefined {
  const dialogs = all.filter((line) => line.role === "dialog" || line.role === "alertdialog").filter((line) => blocksPage(line, all));
  if (!dialogs.length) return undefined;
  const topmost = dialogs.findLast((line) => isOnTop(line.el)) ?? dialogs.at(-1)!;
  // A tall dialog scrolls inside a wrapper, which is then part of it.
  const modal = all.find((line) => line.role === "scrollable" && line.children.length === 1 && line.children[0] === topmost) ?? topmost;
  const front = [modal];
  const taken = new Set<Line>();
  const take = (line: Line) => flatten([line], (inner) => taken.add(inner));
  take(modal);
  for (const line of all) {
    if (taken.has(line) || !line.inView || contains(line.el, modal.el)) continue;
    if (isOnTop(line.el) || isToast(line.el)) {
      front.push(line);
      take(line);
    }
  }
  return front;
}
