import { PollingRounds } from "../../generated/protocol";
import { SafeMap, apply, now, wrap } from "./builtins";
import type { AnyFunction } from "./builtins";
import { background, callFor, cancel, continueWork, finish, follow, isLoading, startOnce, startRepeatable } from "./work";
import type { Allowance, Work } from "./work";

const LONGEST_TIMER_MS = 500;
// A loop that an action starts is often a finite animation; one that a page starts seldom is.
const AFTER_ACTION: Allowance = { rounds: PollingRounds, ms: 800 };
const WHILE_LOADING: Allowance = { rounds: 1, ms: 150 };

const allowance = () => (isLoading() ? WHILE_LOADING : AFTER_ACTION);

type Scheduled = SafeMap<number, { work: Work }>;

function trackOnce(name: string, scheduled: Scheduled, start: (args: unknown[]) => Work): void {
  wrap(window, name, (original, self, args) => {
    const callback = args[0] as AnyFunction;
    if (typeof callback !== "function") return apply(original, self, args);
    const work = start(args);
    args[0] = function (this: unknown, ...values: unknown[]) {
      scheduled.delete(id);
      finish(work);
      return apply(callback, this, values);
    };
    const id: number = callFor(work, original, self, args);
    if (work.step) scheduled.set(id, { work });
    return id;
  });
}

function trackCancel(name: string, scheduled: Scheduled): void {
  wrap(window, name, (original, self, args) => {
    const entry = scheduled.get(args[0]);
    if (entry) cancel(entry.work);
    scheduled.delete(args[0]);
    return apply(original, self, args);
  });
}

// An interval counts for the ticks that fall within the allowance.
function trackIntervals(scheduled: Scheduled): void {
  wrap(window, "setInterval", (original, self, args) => {
    const callback = args[0] as AnyFunction;
    if (typeof callback !== "function") return apply(original, self, args);
    const delay = +args[1] || 0;
    const until = now() + allowance().ms;
    const tickCounts = () => delay <= LONGEST_TIMER_MS && now() + delay < until;
    const entry = { work: tickCounts() ? startRepeatable("a timer", "", allowance()) : background() };
    args[0] = function (this: unknown, ...values: unknown[]) {
      const tick = entry.work;
      entry.work = tickCounts() ? continueWork(tick) : background();
      finish(tick);
      return apply(callback, this, values);
    };
    const id: number = callFor(entry.work, original, self, args);
    scheduled.set(id, entry);
    return id;
  });
}

export function trackTimers(): void {
  const timers: Scheduled = new SafeMap();
  trackOnce("setTimeout", timers, (args) => (+(args[1] as number) > LONGEST_TIMER_MS ? background() : startRepeatable("a timer", "", allowance())));
  trackIntervals(timers);
  trackCancel("clearTimeout", timers);
  trackCancel("clearInterval", timers);

  for (const kind of ["AnimationFrame", "IdleCallback"]) {
    const scheduled: Scheduled = new SafeMap();
    trackOnce(`request${kind}`, scheduled, () => startRepeatable("a frame", "", allowance()));
    trackCancel(`cancel${kind}`, scheduled);
  }

  const scheduler = (window as { Scheduler?: { prototype: object } }).Scheduler?.prototype;
  for (const name of ["postTask", "yield"]) {
    wrap(scheduler, name, (original, self, args) => {
      const work = args[1]?.delay > LONGEST_TIMER_MS ? background() : startOnce("a task");
      return follow(work, callFor(work, original, self, args));
    });
  }
}
