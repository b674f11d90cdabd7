// Work that outlives its step: whose it is, and when it has become polling.
import { LongestLaterTimer, PollingRounds } from "../../generated/protocol";
import { cancelLater, later } from "./builtins";

/** A step, as the work that it left remembers it. */
export interface Owner {
  /** The daemon's number for it, or 0 until the daemon has said. */
  number: number;
}

/** The late work that led to a piece of work, the nearest first. */
export interface Trail {
  key: string;
  before?: Trail;
  length: number;
  /** The sum of its timers. */
  ms: number;
}

/** A longer chain is polling whose delay varies. */
const LONGEST_TRAIL = 12;

/** Returns undefined for polling: work that has led to itself a few times, or once and over a long time. */
export function extend(trail: Trail | undefined, key: string, delay = 0): Trail | undefined {
  let rounds = 0;
  for (let earlier = trail; earlier; earlier = earlier.before) if (earlier.key === key) rounds++;
  const length = (trail?.length ?? 0) + 1;
  const ms = (trail?.ms ?? 0) + delay;
  const polls = length > LONGEST_TRAIL || rounds >= PollingRounds || (rounds > 0 && ms > LongestLaterTimer);
  return polls ? undefined : { key, before: trail, length, ms };
}

let tell: (step: number) => void = () => {};
let announced: Owner | undefined;
let retraction: number | undefined;

export function whenLateWorkRuns(notify: typeof tell): void {
  tell = notify;
}

function retract(): void {
  announced = undefined;
  tell(0);
}

/** Tells the daemon that the errors and requests of this task are that step's. */
export function announce(owner: Owner): void {
  if (owner !== announced) tell(owner.number);
  announced = owner;
  cancelLater(retraction);
  // An unhandled rejection is reported in a task of its own, which is queued after the first of these.
  retraction = later(() => (retraction = later(retract)));
}
