// What the browser notes of a document's speed.
import { ShortestInput } from "../../generated/protocol";
import type { Shift, Timing } from "../../generated/protocol";
import { agent } from "../agent/host";

const TYPES = ["event", "longtask", "layout-shift", "paint", "largest-contentful-paint"];
const MOST_SHIFTS = 3;

interface LayoutShift extends PerformanceEntry {
  value: number;
  hadRecentInput: boolean;
  sources: { node: Node | null; previousRect: DOMRect; currentRect: DOMRect }[];
}

interface LargestPaint extends PerformanceEntry {
  element: Element | null;
}

let running: { entries: PerformanceEntry[]; observer: PerformanceObserver; since: number; inputs: number } | undefined;

const countInputs = () => [...performance.eventCounts.values()].reduce((sum, count) => sum + count, 0);

function observe(since: number) {
  const entries: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  for (const type of TYPES) observer.observe({ type, buffered: true, durationThreshold: ShortestInput } as PerformanceObserverInit);
  return { entries, observer, since, inputs: countInputs() };
}

export function beginTiming(): void {
  running?.observer.disconnect();
  running = observe(performance.now());
}

function shiftsIn(entries: LayoutShift[]): Shift[] {
  const moves = new Map<Element, { x: number; y: number }>();
  for (const { node, previousRect: from, currentRect: to } of entries.toSorted((a, b) => b.value - a.value).flatMap((entry) => entry.sources)) {
    const el = node instanceof Element ? node : node?.parentElement;
    // The rectangles end at the viewport, so one that is empty says nothing of the distance.
    if (el && !moves.has(el) && from.height && to.height) moves.set(el, { x: to.x - from.x, y: to.y - from.y });
  }
  return [...moves].slice(0, MOST_SHIFTS).map(([el, by]) => ({ element: agent.named(el), by }));
}

export async function endTiming(): Promise<Timing> {
  const { entries, observer, since, inputs } = running ?? observe(0);
  running = undefined;
  // An entry is made once its frame is on the screen, which the browser learns a frame or two later.
  for (let frames = 0; frames < 4; frames++) await agent.nextFrame();
  const all = [...entries, ...observer.takeRecords()].filter((entry) => entry.startTime >= since);
  observer.disconnect();
  const ofType = <T extends PerformanceEntry>(type: string) => all.filter((entry) => entry.entryType === type) as T[];
  const handling = (event: PerformanceEventTiming) => event.processingEnd - event.processingStart;
  const events = ofType<PerformanceEventTiming>("event");
  const largest = ofType<LargestPaint>("largest-contentful-paint").at(-1);
  const shifts = ofType<LayoutShift>("layout-shift").filter((shift) => !shift.hadRecentInput);
  return {
    isLoad: since === 0,
    firstPaint: all.find((entry) => entry.name === "first-contentful-paint")?.startTime ?? 0,
    largestPaint: largest?.startTime ?? 0,
    largest: largest?.element ? agent.named(largest.element) : undefined,
    hadInput: countInputs() > inputs || events.length > 0,
    slowestInput: events.toSorted((a, b) => handling(b) - handling(a))[0]?.name ?? "",
    nextPaint: Math.max(0, ...events.map((event) => event.duration)),
    longTasks: ofType("longtask").map(({ startTime, duration }) => ({ start: startTime, end: startTime + duration })),
    shiftScore: shifts.reduce((sum, shift) => sum + shift.value, 0),
    shifts: shiftsIn(shifts),
  };
}
