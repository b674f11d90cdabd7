// Confirms that a press lands on its target, and keeps it from anything else.
import { elementAt } from "./dom";
import { emit } from "./emit";
import { elementOf } from "./ids";
import { describe } from "./names";
import { receivesFor } from "./pointer";

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

interface Guard {
  target: Element | null;
  verdict?: "landed" | "blocked";
  /** The press took the focus from a field while the target was still in place. */
  leftField?: { text: string };
}

let guard: Guard | undefined;

function onPress(event: Event): void {
  if (!guard || !event.isTrusted) return;
  const { clientX, clientY } = event as MouseEvent;
  const { target } = guard;
  if (!guard.verdict) {
    const hit = elementAt(clientX, clientY);
    guard.verdict = target && receivesFor(target, hit) ? "landed" : "blocked";
    if (guard.verdict === "landed") emit("pointerLanded");
    else emit("pointerBlocked", hit ? describe(hit) : "nothing");
  }
  if (guard.verdict === "blocked") {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "pointerup" && target && guard.leftField) {
    checkClickSurvived(target, guard.leftField.text, clientX, clientY);
    guard.leftField = undefined;
  }
}

// A touch has had its verdict at pointerdown.
function onTouch(event: Event): void {
  if (guard?.verdict === "blocked" && event.isTrusted) event.stopImmediatePropagation();
}

let strayPointer: number | undefined;

// The touch that ends a swipe's momentum is none of the app's business.
function hideStrayTouch(event: Event): void {
  const { pointerId, pointerType, changedTouches } = event as PointerEvent & TouchEvent;
  const { clientX, clientY } = changedTouches?.[0] ?? (event as PointerEvent);
  if (!event.isTrusted || (!changedTouches && pointerType !== "touch")) return;
  const isStray = clientX < 0 && clientY < 0;
  if (event.type === "pointerdown") strayPointer = isStray ? pointerId : undefined;
  if (changedTouches ? isStray : pointerId === strayPointer) event.stopImmediatePropagation();
}

// Leaving a field can make the app redraw or shift the target between press and release. The browser then sends no click.
function checkClickSurvived(target: Element, text: string, x: number, y: number): void {
  const hit = elementAt(x, y);
  if (!target.isConnected) {
    if (hit?.closest(target.localName)?.textContent === text) emit("clickLost", "was redrawn");
    return;
  }
  const box = target.getBoundingClientRect();
  const movedAway = box.width > 1 && (x < box.left || x > box.right || y < box.top || y > box.bottom);
  if (movedAway && !receivesFor(target, hit)) emit("clickLost", "moved away");
}

function onLeaveField(event: Event): void {
  if (guard?.verdict === "landed" && guard.target?.isConnected && (event.target as Element).matches?.("input, textarea")) {
    guard.leftField ??= { text: guard.target.textContent };
  }
}

/** Listening from document start puts the guard ahead of the app's listeners. */
export function installGuard(): void {
  for (const type of ["pointerdown", "pointercancel", "touchstart", "touchcancel"])
    addEventListener(type, hideStrayTouch, { capture: true, passive: true });
  for (const type of PRESS_EVENTS) addEventListener(type, onPress, true);
  for (const type of ["touchstart", "touchend"]) addEventListener(type, onTouch, { capture: true, passive: true });
  for (const type of ["change", "blur"]) addEventListener(type, onLeaveField, true);
}

export function armGuard(id: number): void {
  installGuard();
  // A popup's first page reuses the window, and Chromium skips the capture phase until that page gets a listener for it.
  addEventListener("pointerdown", () => {}, { capture: true, once: true });
  guard = { target: id ? elementOf(id) : null };
}

export function disarmGuard(): void {
  guard = undefined;
}
