// Tells an open modal, and what floats above it, from the page behind it.
import { closest, contains, elementAt } from "./dom";
import { flatten } from "./lines";
import type { Line } from "./lines";
import { isLive } from "./live";

const SAMPLES = 12;

function isOnTop(el: Element): boolean {
  const box = el.getBoundingClientRect();
  const hit = elementAt(box.left + box.width / 2, box.top + box.height / 2);
  return hit !== null && (contains(el, hit) || closest(hit, (outer) => (outer as HTMLLabelElement).control === el) !== null);
}

const floats = (el: Element) => closest(el, (outer) => /fixed|absolute/.test(getComputedStyle(outer).position)) !== null;

// A toast that lets the pointer through, or that the modal has made inert, fails the hit test.
const isToast = (el: Element) => closest(closest(el, isLive), (outer) => getComputedStyle(outer).position === "fixed") !== null;

// Kits disagree on aria-modal, so a dialog is judged by whether the page can still be reached.
function blocksPage(dialog: Line, all: Line[]): boolean {
  if (dialog.el.matches(":modal")) return true;
  const outside: Line[] = [];
  for (const line of all) {
    if (outside.length === SAMPLES) break;
    if (line.inView && !line.children.length && !contains(dialog.el, line.el) && !floats(line.el)) outside.push(line);
  }
  if (outside.some((line) => isOnTop(line.el))) return false;
  return dialog.el.getAttribute("aria-modal") === "true" || outside.length > 1 || elementAt(1, 1)?.contains(document.body) === false;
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
