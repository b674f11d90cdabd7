// The timers that steps have left running.
import { rippleLengths } from "./animations";
import { ask } from "./hook";

/** A kit removes a ripple with a timer as long as its animation. That is part of the ripple, and no work of the app's. */
function withoutRipples<T>(timers: T[], lengthOf: (timer: T) => number, ripples: number[]): T[] {
  const unclaimed = [...ripples];
  return timers.filter((timer) => {
    const at = unclaimed.indexOf(lengthOf(timer));
    if (at >= 0) unclaimed.splice(at, 1);
    return at < 0;
  });
}

export function lateTimers() {
  const { timers = [], lengths = [] } = ask("late") ?? {};
  const ripples = timers.length || lengths.length ? rippleLengths() : [];
  return {
    timers: withoutRipples(timers, (timer) => timer.length, ripples),
    leftOne: withoutRipples(lengths, (length) => length, ripples).length > 0,
  };
}
