// Tells whether the next frame has news for the app's observers and scroll listeners. A step waits for a frame only if it has.
import type { Observation } from "../bridge";
import { marksOf, onObserved, parentOf, queryAll, syncMarks } from "./dom";

/** To measure more would take about as long as a frame. */
const MOST_MEASURED = 200;

const observed = new Set<WeakRef<Element>>();
const known = new WeakSet<Element>();
let hasNewObserver = false;
let lastMeasures = "0,0";

onObserved((el: Element, how: Observation) => {
  // An observer is told of each new target, changed or not.
  hasNewObserver ||= how !== "scroll";
  if (!known.has(el)) observed.add(new WeakRef(el));
  known.add(el);
});

function measure(): string | undefined {
  const measures: unknown[] = [scrollX, scrollY];
  const placed = new Set<Element>();
  let count = 0;
  for (const weak of observed) {
    const el = weak.deref();
    if (!el) observed.delete(weak);
    if (!el?.isConnected) continue;
    if (count++ + placed.size > MOST_MEASURED) return undefined;
    const marks = marksOf(el)!;
    if (marks.has("scroll") && (el.scrollLeft || el.scrollTop)) measures.push(el.scrollLeft, el.scrollTop);
    if (marks.has("resize")) {
      const { width, height, padding } = getComputedStyle(el);
      measures.push(width, height, padding, el.clientWidth, el.clientHeight, (el as HTMLElement).offsetWidth, (el as HTMLElement).offsetHeight);
    }
    // Any ancestor may clip it.
    if (marks.has("intersection") || el instanceof SVGElement)
      for (let at: Element | null = el; at && !placed.has(at); at = parentOf(at)) placed.add(at);
  }
  for (const el of placed) {
    const { x, y, width, height } = el.getBoundingClientRect();
    measures.push(x, y, width, height);
  }
  return measures.join();
}

/** The browser has an observer of its own for these. */
const awaitsLazyContent = () => queryAll("img[loading=lazy], iframe[loading=lazy]").some((el) => !(el as HTMLImageElement).complete);

/** Whether there is news since the last call. Where too much is observed to tell, it is whether the page has `mutated`. */
export function takeNews(mutated: boolean): boolean {
  syncMarks();
  const measures = measure();
  const hasNews = hasNewObserver || (measures === undefined ? mutated : measures !== lastMeasures) || (mutated && awaitsLazyContent());
  hasNewObserver = false;
  lastMeasures = measures ?? "";
  return hasNews;
}
