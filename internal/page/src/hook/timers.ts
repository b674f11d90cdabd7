// Timeouts, intervals and scheduled tasks: whose work each is, and which of them a step leaves running.
import { LongestAwaitedTimer, LongestLaterTimer, PollingRounds } from "../../generated/protocol";
import type { LateTimer } from "../../generated/protocol";
import type { Questions } from "../bridge";
import { clearAlarm, setAlarm } from "./alarms";
import type { Alarm } from "./alarms";
import { SafeMap, String, apply, ceil, clz32, max, prototypeOf, unbind, wrap } from "./builtins";
import type { AnyFunction } from "./builtins";
import { now } from "./clock";
import type { Allowance } from "./polling";
import { runsInRealTime } from "./realtime";
import { background, callFor, cancel, continueWork, finish, follow, isLoading, isOfThisStep, startLate, startOnce, startRepeatable } from "./work";
import type { Work } from "./work";

// A loop that an action starts is often a finite animation; one that a page starts seldom is.
const AFTER_ACTION: Allowance = { rounds: PollingRounds, ms: 800 };
const WHILE_LOADING: Allowance = { rounds: 2, ms: 150 };
const MOST_LISTED = 20;

export const allowance = () => (isLoading() ? WHILE_LOADING : AFTER_ACTION);

interface Timer {
  /** The work of its next round. */
  work: Work;
  /** The work of its first, which says whose it is. */
  first: Work;
  alarm: Alarm;
}

/** By the id that the app was given. */
const timers = new SafeMap<number, Timer>();

// Timers of very different lengths do different jobs, even if one line of a library sets them all.
const startTimer = (delay: number, detail = String(clz32(delay))) =>
  delay > LongestAwaitedTimer ? startLate("a timer", delay) : startRepeatable("a timer", detail, allowance());

function startTimeout(delay: number, run: () => void): number {
  const work = startTimer(delay);
  const alarm = setAlarm(delay, false, () => {
    timers.delete(id);
    finish(work);
    run();
  });
  const id = alarm.native;
  timers.set(id, { work, first: work, alarm });
  return id;
}

// An interval counts for the ticks that fall within the allowance. One that once spent it all and changed nothing,
// as a focus trap's does, is not waited for again.
function startInterval(delay: number, run: () => void): number {
  const until = now() + allowance().ms;
  const tickCounts = () => delay <= LongestAwaitedTimer && now() + delay < until;
  const first = isLoading() && !tickCounts() ? background() : startTimer(delay, `every ${delay}`);
  const { site } = first;
  const isInert = site?.outwaited && !site.changedSomething;
  if (isInert) cancel(first);
  const alarm = setAlarm(delay, true, () => {
    const tick = timer.work;
    timer.work = tickCounts() ? continueWork(tick) : background();
    if (site && tick.step && !timer.work.step) site.outwaited = true;
    tick.watched = site;
    finish(tick);
    run();
  });
  const timer = { work: isInert ? background() : first, first, alarm };
  timers.set(alarm.native, timer);
  return alarm.native;
}

function trackSetting(name: string, start: typeof startTimeout): void {
  wrap(window, name, (original, self, args) => {
    if ((self ?? window) !== window) return apply(original, self, args);
    const callback = args[0] as AnyFunction;
    const delay = max(0, args[1] | 0);
    if (typeof callback !== "function") {
      // Code in a string cannot be wrapped, so its timer cannot be moved.
      const due = start === startInterval ? Infinity : now() + delay;
      runsInRealTime(() => now() <= due);
      return apply(original, self, args);
    }
    const values: unknown[] = [];
    for (let i = 2; i < args.length; i++) values[i - 2] = args[i];
    return start(delay, () => apply(callback, window, values));
  });
}

function trackClearing(name: string): void {
  wrap(window, name, (original, self, args) => {
    const id = args[0] | 0;
    const timer = (self ?? window) === window ? timers.get(id) : undefined;
    if (!timer) return apply(original, self, args);
    timers.delete(id);
    clearAlarm(timer.alarm);
    cancel(timer.work);
  });
}

// The signal aborts when the page's clock says so, whatever the browser's own says.
function trackTimeoutSignals(): void {
  const { AbortController, DOMException } = window;
  const abort = unbind(AbortController.prototype.abort);
  wrap(AbortSignal, "timeout", (original, self, args) => {
    const signal = apply(original, self, args);
    if (args[0] >= 2 ** 31) return signal;
    const controller = new AbortController();
    setAlarm(+args[0], false, () => abort(controller, new DOMException("signal timed out", "TimeoutError")));
    return controller.signal;
  });
}

export function lateTimers(): Questions["late"] {
  const listed: LateTimer[] = [];
  const lengths: number[] = [];
  timers.forEach(({ work, first, alarm }) => {
    if (isOfThisStep(first) && lengths.length < MOST_LISTED) lengths[lengths.length] = first.delay ?? 0;
    if (!work.owner || !work.delay || work.delay > LongestLaterTimer || listed.length === MOST_LISTED) return;
    listed[listed.length] = { step: work.owner.number, length: work.delay, firesIn: ceil(max(0, alarm.due - now())), stack: work.stack ?? "" };
  });
  return { timers: listed, lengths };
}

export function trackTimers(): void {
  trackSetting("setTimeout", startTimeout);
  trackSetting("setInterval", startInterval);
  trackClearing("clearTimeout");
  trackClearing("clearInterval");
  trackTimeoutSignals();
  for (const name of ["postTask", "yield"]) {
    wrap(prototypeOf("Scheduler"), name, (original, self, args) => {
      const delay = +args[1]?.delay || 0;
      const work = delay > LongestAwaitedTimer ? startLate("a task", delay) : startOnce("a task");
      return follow(work, callFor(work, original, self, args));
    });
  }
}
