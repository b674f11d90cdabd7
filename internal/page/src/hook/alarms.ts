// Timers that follow the page's clock. Each is a timer of the browser's, which is set again whenever that clock is adjusted.
import { SafeMap, cancelLater, ceil, floor, later, max, min, unbind } from "./builtins";
import { now, speed } from "./clock";

export interface Alarm {
  /** In the page's time. */
  due: number;
  /** Set for one that repeats. */
  period?: number;
  ring: () => void;
  /** The browser's timer. */
  native: number;
  /** The browser's interval was replaced, so each round needs a new timer. */
  moved?: boolean;
}

const repeat = setInterval.bind(window);
const sort = unbind(Array.prototype.sort);
const alarms = new SafeMap<Alarm, true>();
let hold: { kept: boolean } | undefined;

/** A delay that overflows 32 bits would fire at once. */
const realDelay = (delay: number) => min(ceil(max(0, delay) / speed()), 2 ** 31 - 1);

function fire(alarm: Alarm): void {
  if (hold) return void (hold.kept = true);
  if (alarm.period === undefined) alarms.delete(alarm);
  else {
    const time = now();
    const period = max(alarm.period, 1);
    alarm.due += period * (1 + floor(max(0, time - alarm.due) / period));
    if (alarm.moved) arm(alarm, time);
  }
  alarm.ring();
}

function arm(alarm: Alarm, time: number): void {
  alarm.moved = true;
  alarm.native = later(fire, realDelay(alarm.due - time), alarm);
}

export function setAlarm(delay: number, repeats: boolean, ring: () => void): Alarm {
  const alarm: Alarm = { due: now() + delay, period: repeats ? delay : undefined, ring, native: 0 };
  alarm.native = (repeats ? repeat : later)(fire, realDelay(delay), alarm);
  alarms.set(alarm, true);
  return alarm;
}

export function clearAlarm(alarm: Alarm): void {
  cancelLater(alarm.native);
  alarms.delete(alarm);
}

export function nextAlarm(): number {
  let due = Infinity;
  alarms.forEach((_, alarm) => (due = min(due, alarm.due)));
  return due;
}

/** Sets every timer again, the earliest first, so that those which round to the same ms keep their order. */
export function rearm(): void {
  const all: Alarm[] = [];
  alarms.forEach((_, alarm) => (all[all.length] = alarm));
  sort(all, (a: Alarm, b: Alarm) => a.due - b.due);
  const time = now();
  for (let i = 0; i < all.length; i++) {
    cancelLater(all[i]!.native);
    arm(all[i]!, time);
  }
}

export const areAlarmsHeld = () => hold !== undefined;

/** Keeps every timer from firing until the returned function is first called. */
export function holdAlarms(): () => void {
  const own = (hold ??= { kept: false });
  return () => {
    if (hold !== own) return;
    hold = undefined;
    if (own.kept) rearm();
  };
}
