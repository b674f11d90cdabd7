// Follows the focus while the daemon presses Tab, and judges where it went and how that showed.
import type { KeyboardFault, KeyboardProblem, TabStop } from "../../generated/protocol";
import { agent } from "../agent/host";
import { hasOwnMark, lookAround } from "./indicator";
import { isOwedAStop } from "./reach";
import { finishTransitions, grouped } from "./shared";

const POPUPS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [role=menu], [popover]";

let reached = new Set<Element>();
/** How the stops that have no mark of their own looked with the focus, until they can be compared without it. */
let undecided = new Map<Element, { look: string; isDrawn: boolean }>();
let faults = new Map<Element, KeyboardProblem>();
let tabbing: AbortController | undefined;

/** An editor would take the key as text, and an open list as a choice. The browser still moves the focus. */
function keepFromEditors(event: KeyboardEvent): void {
  const el = agent.focusedElement() as HTMLElement | null;
  const edits = el?.isContentEditable || Reflect.get(el ?? {}, "editContext") || el?.matches("textarea, [role=combobox][aria-expanded=true]");
  if (event.key === "Tab" && edits) event.stopImmediatePropagation();
}

export function beginTabbing(): void {
  agent.syncMarks();
  [reached, undecided, faults] = [new Set(), new Map(), new Map()];
  tabbing?.abort();
  tabbing = new AbortController();
  addEventListener("keydown", keepFromEditors, { capture: true, signal: tabbing.signal });
}

/** The next stop may share an ancestor that is marked for both, so that waits until the focus has left it. */
function decide(focused: Element | null): void {
  for (const [el, { look, isDrawn }] of undecided) {
    if (el === focused) continue;
    const isSame = el.isConnected && lookAround(el) === look;
    if (isSame && focused && el.parentElement?.contains(focused) && el.parentElement !== document.body) continue;
    if (isSame) faults.set(el, isDrawn ? "focusUnmarked" : "focusHidden");
    undecided.delete(el);
  }
}

export function tabStop(): TabStop | null {
  const focused = agent.focusedElement();
  const el = focused === document.body || focused === document.documentElement ? null : focused;
  const isFrame = el?.matches("iframe, frame") ?? false;
  finishTransitions();
  decide(el);
  if (!el) return null;
  const hasParts = el.matches("input[type^=date], input[type=time], input[type=month], input[type=week], video, audio, object, embed");
  // An empty stop is there to catch the focus and pass it on.
  const isSentinel = !el.hasChildNodes() && el.matches("div, span") && !agent.roleOf(el);
  if (!reached.has(el) && !isFrame && !hasParts && !isSentinel) {
    const isDrawn = agent.isDrawn(el, new Map());
    if (!isDrawn || !hasOwnMark(el)) undecided.set(el, { look: lookAround(el), isDrawn });
  }
  reached.add(el);
  return { element: agent.named(el), isFrame, hasParts, inPopup: agent.closest(el, (outer) => outer.matches(POPUPS)) !== null };
}

export function endTabbing(controls: number[] | null, stoppedEarly: boolean): KeyboardFault[] {
  tabbing?.abort();
  finishTransitions();
  decide(agent.focusedElement());
  const around = new Set<Element>();
  for (const stop of reached) agent.closest(stop, (outer) => around.has(outer) || !around.add(outer));
  for (const el of (controls ?? []).filter(agent.isPresent).map(agent.elementOf)) {
    const takesFocus = (el as HTMLElement).tabIndex >= 0 && !el.matches("a:not([href], [tabindex])");
    if (!(stoppedEarly && takesFocus) && isOwedAStop(el, reached, around)) faults.set(el, takesFocus ? "skipped" : "takesNoFocus");
  }
  return [...Map.groupBy(faults.keys(), (el) => faults.get(el)!)].flatMap(([problem, elements]) =>
    grouped(elements, problem === "focusHidden" ? hiddenBoxOf : undefined).map((group) => ({ ...group, problem })),
  );
}

/** A closed drawer is one cause, however many links it holds. */
function hiddenBoxOf(el: Element): string {
  const isOutermostHidden = (at: Element) => !agent.parentOf(at) || agent.isDrawn(agent.parentOf(at)!, new Map());
  return agent.markupOf(agent.closest(el, isOutermostHidden) ?? el);
}
