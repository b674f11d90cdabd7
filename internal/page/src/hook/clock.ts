// The page's time: the real time, plus what has been skipped and not yet paid back.
import { INHERIT } from "../bridge";
import { CustomEvent, ceil, dispatch, floor, getter, listen, max, realNow } from "./builtins";

/** From a real moment on, the page's clock is `ahead`, and loses `slowdown` ms in each ms. */
interface Stretch {
  since: number;
  ahead: number;
  slowdown: number;
}

const MOST_STRETCHES = 256;

const realDate = Date.now;
const detailOf = getter<{ lead: number }>(CustomEvent.prototype, "detail");

let stretch: Stretch = { since: 0, ahead: 0, slowdown: 0 };
/** A ring of the earlier ones, since an event keeps the time at which it was made. */
const past: Stretch[] = [];
let pastCount = 0;
/** The lead that the other frames had before this document began. */
let inherited = 0;
/** What `emulate` adds to the date. */
let shift = 0;
let lastDate = 0;

const aheadIn = ({ since, ahead, slowdown }: Stretch, real: number) => (slowdown ? max(-inherited, ahead - max(0, real - since) * slowdown) : ahead);

/** How far `performance.now()` is ahead. */
export const ahead = () => (stretch.slowdown ? aheadIn(stretch, realNow()) : stretch.ahead);
/** How far the date is ahead. */
export const lead = () => ahead() + inherited;
/** What is added to `performance.timeOrigin`. */
export const originOffset = () => inherited;
/** Page ms for each real one. */
export const speed = () => 1 - stretch.slowdown;

export function now(): number {
  const real = realNow();
  return real + aheadIn(stretch, real);
}

/** The page's time at a real moment that has passed. */
export function timeAt(real: number): number {
  let then = stretch;
  for (let i = pastCount - 1; then.since > real && i >= max(0, pastCount - MOST_STRETCHES); i--) then = past[i % MOST_STRETCHES]!;
  return real + aheadIn(then, real);
}

export const dateOffset = () => lead() + shift;

export function date(): number {
  const value = floor(realDate() + dateOffset());
  // The real date moves in whole ms, and a shrinking lead does not.
  return (lastDate = value === lastDate - 1 ? lastDate : value);
}

/** Moves the clock forward, and sets how much it loses from now on. Timers must then be set again. */
export function adjust(by: number, slowdown: number): void {
  const since = realNow();
  past[pastCount++ % MOST_STRETCHES] = stretch;
  stretch = { since, ahead: ceil(aheadIn(stretch, since)) + by, slowdown };
}

export function shiftDate(by: number): void {
  shift = by;
}

export function alignLead(least: number): void {
  inherited += max(0, floor(least - lead()));
}

/** A frame starts with its parent's date. One of another origin cannot ask, and is aligned by the daemon. */
export function inheritLead(): void {
  listen(window, INHERIT, (event) => void (detailOf(event).lead = lead()));
  if (parent === window) return;
  const detail = { lead: 0 };
  try {
    dispatch(parent, new CustomEvent(INHERIT, { detail }));
  } catch {
    return;
  }
  alignLead(detail.lead);
}
