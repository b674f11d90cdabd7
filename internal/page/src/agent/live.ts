// Notices alerts and toasts as they appear, since they may be gone before the next report.
import { allRoots, closest, isElement, syncMarks, tidy } from "./dom";
import { emit } from "./emit";
import { isBuildOverlay } from "./overlays";

const SPOKEN = "[role=alert],[role=status],[role=log],[aria-live=polite],[aria-live=assertive],output";
const LIVE = `${SPOKEN},[class*="toast" i],[class*="snackbar" i],[id*="toast" i]`;
const FAR_OFF = 900;
const CHECK_DELAY_MS = 40;
const LONGEST_TEXT = 300;
const MOST_LINES = 6;
const MOST_TRACED = 100;

const lastLines = new WeakMap<Element, Set<string>>();
const regions = new Set<Element>();
/** Where new regions may be: in roots that have not been searched, in what was added, and among elements whose attributes changed. */
let searched = new WeakSet<Node>();
const added = new Set<Element>();
const altered = new Set<Element>();
let timer = 0;
let checks = 0;

export const isLive = (el: Element) => el.matches(LIVE);

function linesOf(el: Element): string[] {
  const root = el.getRootNode();
  if (root instanceof ShadowRoot && isBuildOverlay(root.host)) return [];
  // Opacity is left out of this, since a toast begins by fading in.
  if (!(el instanceof HTMLElement) || !el.checkVisibility({ visibilityProperty: true })) return [];
  const text = el.innerText || (root instanceof ShadowRoot && el.querySelector("slot") ? (root.host as HTMLElement).innerText : "");
  return text
    .split("\n")
    .map((line) => tidy(line).slice(0, LONGEST_TEXT))
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** Stricter than being out of sight, since a toast may begin collapsed or just off the edge. */
function isForScreenReaders(el: Element): boolean {
  const box = el.getBoundingClientRect();
  if (box.right + scrollX < -FAR_OFF || box.bottom + scrollY < -FAR_OFF) return getComputedStyle(el).position === "absolute";
  const style = getComputedStyle(el);
  if (style.clip.startsWith("rect(0px, 0px") || style.clip.startsWith("rect(1px, 1px")) return true;
  return (el as HTMLElement).offsetWidth <= 1 && style.display !== "contents" && (style.overflow !== "visible" || style.clipPath !== "none");
}

function report(region: Element, fresh: string[], isNew: boolean): void {
  const allHidden = closest(region, isForScreenReaders) !== null;
  const hidden = allHidden ? fresh : [...region.querySelectorAll("*")].slice(0, 50).filter(isForScreenReaders).flatMap(linesOf);
  // A screen reader says nothing of what a region held from the start, unless it is an alert.
  const speaks = region.matches(SPOKEN) && !region.closest("[aria-hidden=true]") && (!isNew || region.matches("[role=alert]") || checks > 1);
  for (const line of fresh) {
    if (!hidden.includes(line)) emit("seen", line);
    else if (speaks) emit("announced", line);
  }
}

function findRegions(): Set<Element> {
  const roots = allRoots().filter((root) => !searched.has(root));
  for (const root of roots) searched.add(root);
  for (const scope of [...roots, ...added]) for (const el of scope.querySelectorAll(LIVE)) regions.add(el);
  for (const el of [...added, ...altered]) regions.add(el);
  for (const el of regions) {
    // A shadow root may come back with no record of a change inside it.
    if (!el.isConnected) searched.delete(el.getRootNode());
    if (!el.isConnected || !isLive(el)) regions.delete(el);
  }
  added.clear();
  altered.clear();
  return regions;
}

/** Makes the check that is due, if one is. */
export function checkLiveRegions(): void {
  if (!timer) return;
  clearTimeout(timer);
  timer = 0;
  checks++;
  syncMarks();
  for (const el of findRegions()) {
    if (el === document.body || el.childElementCount > 100) continue;
    const lines = linesOf(el);
    // Some kits make a whole table a live region.
    if (lines.length > MOST_LINES && el.getAttribute("role") !== "log") continue;
    const before = lastLines.get(el);
    lastLines.set(el, new Set(lines));
    const fresh = lines.filter((each) => !before?.has(each)).slice(0, 5);
    if (fresh.length) report(el, fresh, !before);
  }
}

export function checkLiveRegionsSoon(records: MutationRecord[]): void {
  for (const { target, attributeName, addedNodes } of records) {
    if (added.size + altered.size + addedNodes.length > MOST_TRACED) {
      searched = new WeakSet();
      break;
    }
    if (attributeName) altered.add(target as Element);
    for (const node of addedNodes) if (isElement(node)) added.add(node);
  }
  timer ||= setTimeout(checkLiveRegions, CHECK_DELAY_MS);
}
