// Animation frames and idle callbacks. While time is skipped, the hook itself serves the frames' callbacks.
import { askAgent } from "./agent";
import { areAlarmsHeld, holdAlarms } from "./alarms";
import { SafeMap, apply, cancelLater, later, max, min, wrap } from "./builtins";
import type { AnyFunction } from "./builtins";
import { ahead, now } from "./clock";
import { allowance } from "./timers";
import { abandon, callFor, cancel, finish, inRealTime, isOfThisStep, startRepeatable } from "./work";
import type { Work } from "./work";

const FRAME_MS = 16;
/** After this many frames in a row, observers are no longer served between each two. */
const LOOP_ROUNDS = 3;
/** A busy machine may never be idle. */
const LONGEST_IDLE_WAIT_MS = 1000;
/** A hidden document draws nothing. */
const LONGEST_DRAWING_MS = 100;

interface Frame {
  work: Work;
  /** How many frames in a row led to this one. */
  rounds: number;
  /** In the page's time. */
  due: number;
  /** The browser's request. */
  native: number;
  run: (time: number) => void;
  /** The timer that stands in for the browser's frame. */
  standIn?: number;
}

const requestFrame = requestAnimationFrame.bind(window);
const cancelFrame = cancelAnimationFrame.bind(window);
const frames = new SafeMap<number, Frame>();
let running: Frame | undefined;
let lastFrame = 0;
/** The callbacks of one real frame share its time. */
let lastRealFrame = -1;

export function isLooping(): boolean {
  let looping = frames.size > 0;
  frames.forEach((frame) => (looping &&= frame.rounds >= LOOP_ROUNDS));
  return looping;
}

/** When the next frame is due, in the page's time. It is 0 while one is under way. */
export function nextFrame(): number {
  let due = areAlarmsHeld() ? 0 : Infinity;
  frames.forEach((frame) => (due = min(due, frame.standIn ? 0 : frame.due)));
  return due;
}

export function runDueFrame(): void {
  const time = now();
  if (time < nextFrame()) return;
  frames.forEach((frame) => {
    cancelFrame(frame.native);
    frame.standIn ??= later(() => frame.run((lastFrame = max(lastFrame, time))));
  });
  if (!isLooping()) later(finishFrame);
}

/** Observers hear of what a frame's callbacks changed before any timer or later frame runs, and only a real frame tells them. */
function finishFrame(): void {
  if (!askAgent("needsDrawing")) return;
  const release = holdAlarms();
  requestFrame(() => later(release));
  later(release, LONGEST_DRAWING_MS);
}

function trackAnimationFrames(): void {
  wrap(window, "requestAnimationFrame", (original, self, args) => {
    const callback = args[0] as AnyFunction;
    if (typeof callback !== "function") return apply(original, self, args);
    const frame: Frame = {
      work: startRepeatable("a frame", "", allowance()),
      rounds: running ? running.rounds + 1 : 0,
      due: (running ? lastFrame : now()) + FRAME_MS,
      native: 0,
      run(time) {
        frames.delete(id);
        finish(frame.work);
        running = frame;
        try {
          apply(callback, undefined, [time]);
        } finally {
          running = undefined;
        }
      },
    };
    const onFrame = (realTime: number) => {
      if (areAlarmsHeld()) return void (frame.native = requestFrame(onFrame));
      if (realTime !== lastRealFrame) lastFrame = max(lastFrame, realTime + ahead());
      lastRealFrame = realTime;
      frame.run(lastFrame);
    };
    const id: number = (frame.native = callFor(frame.work, original, self, [onFrame]));
    frames.set(id, frame);
    return id;
  });
  wrap(window, "cancelAnimationFrame", (original, self, args) => {
    apply(original, self, args);
    const frame = frames.get(args[0] | 0);
    if (!frame) return;
    frames.delete(args[0] | 0);
    cancelFrame(frame.native);
    cancelLater(frame.standIn);
    cancel(frame.work);
  });
}

function trackIdleCallbacks(): void {
  const waiting = new SafeMap<number, Work>();
  const giveUp = (id: number) => {
    const work = waiting.get(id);
    if (work && isOfThisStep(work)) abandon(work.label);
    if (work) cancel(work);
  };
  wrap(window, "requestIdleCallback", (original, self, args) => {
    const callback = args[0] as AnyFunction;
    if (typeof callback !== "function") return apply(original, self, args);
    const work = inRealTime(startRepeatable("an idle callback", "", allowance()));
    args[0] = function (this: unknown, ...values: unknown[]) {
      waiting.delete(id);
      finish(work);
      return apply(callback, this, values);
    };
    const id: number = callFor(work, original, self, args);
    waiting.set(id, work);
    later(giveUp, LONGEST_IDLE_WAIT_MS, id);
    return id;
  });
  wrap(window, "cancelIdleCallback", (original, self, args) => {
    apply(original, self, args);
    const work = waiting.get(args[0] | 0);
    waiting.delete(args[0] | 0);
    if (work) cancel(work);
  });
}

export function trackFrames(): void {
  trackAnimationFrames();
  trackIdleCallbacks();
}
