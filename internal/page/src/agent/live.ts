// Notices alerts and toasts as they appear, since they may be gone before the next report.
import { queryAll, syncMarks, tidy } from "./dom";
import { emit } from "./emit";
import { isBuildOverlay } from "./overlays";

const LIVE =
  '[role=alert],[role=status],[role=log],[aria-live=polite],[aria-live=assertive],output,[class*="toast" i],[class*="snackbar" i],[id*="toast" i]';
const CHECK_DELAY_MS = 40;
const LONGEST_TEXT = 300;
const MOST_LINES = 6;

const lastLines = new WeakMap<Element, Set<string>>();
let timer = 0;

export const isLive = (el: Element) => el.matches(LIVE);

function shownLines(el: Element): string[] {
  const root = el.getRootNode();
  if (root instanceof ShadowRoot && isBuildOverlay(root.host)) return [];
  // Opacity is left out of this, since a toast begins by fading in.
  if (!(el instanceof HTMLElement) || !el.checkVisibility({ visibilityProperty: true })) return [];
  if (el.offsetWidth <= 1 && getComputedStyle(el).overflow !== "visible") return [];
  const text = el.innerText || (root instanceof ShadowRoot && el.querySelector("slot") ? (root.host as HTMLElement).innerText : "");
  return text
    .split("\n")
    .map((line) => tidy(line).slice(0, LONGEST_TEXT))
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** Makes the check that is due, if one is. */
export function checkLiveRegions(): void {
  if (!timer) return;
  clearTimeout(timer);
  timer = 0;
  syncMarks();
  for (const el of queryAll(LIVE)) {
    if (el === document.body || el.childElementCount > 100) continue;
    const lines = shownLines(el);
    // Some kits make a whole table a live region.
    if (lines.length > MOST_LINES && el.getAttribute("role") !== "log") continue;
    const before = lastLines.get(el);
    lastLines.set(el, new Set(lines));
    for (const line of lines.filter((each) => !before?.has(each)).slice(0, 5)) emit("seen", line);
  }
}

export function checkLiveRegionsSoon(): void {
  timer ||= setTimeout(checkLiveRegions, CHECK_DELAY_MS);
}
