// Animation frames and idle callbacks. While time is skipped, the hook itself serves a loop that asks for frame after frame.
import { SafeMap, apply, cancelLater, later, max, wrap } from "./builtins";
import type { AnyFunction } from "./builtins";
import { ahead, now } from "./clock";
import { allowance } from "./timers";
import { abandon, callFor, cancel, finish, inRealTime, isOfThisStep, startRepeatable } from "./work";
import type { Work } from "./work";

const FRAME_MS = 16;
/** Code that waits for a frame or two wants the browser to have drawn, and gets real frames. */
const LOOP_ROUNDS = 3;
/** A busy machine may never be idle. */
const LONGEST_IDLE_WAIT_MS = 1000;

interface Frame {
  work: Work;
  /** How many frames in a row led to this one. */
  rounds: number;
  run: (time: number) => void;
  /** The timer that stands in for the browser's frame. */
  standIn?: number;
}

const cancelFrame = cancelAnimationFrame.bind(window);
const frames = new SafeMap<number, Frame>();
let running: Frame | undefined;
let lastFrame = 0;
/** The callbacks of one real frame share its time. */
let lastRealFrame = -1;

export const isLooping = () => frames.size > 0;

/** When the next frame is due, in the page's time. It is 0 if that must be a real one. */
export function nextFrame(): number {
  let due = frames.size ? lastFrame + FRAME_MS : Infinity;
  frames.forEach((frame) => {
    if (frame.rounds < LOOP_ROUNDS || frame.standIn) due = 0;
  });
  return due;
}

export function runDueFrame(): void {
  const time = now();
  if (time < lastFrame + FRAME_MS) return;
  frames.forEach((frame, id) => {
    cancelFrame(id);
    frame.standIn ??= later(() => frame.run((lastFrame = max(lastFrame, time))));
  });
}

function trackAnimationFrames(): void {
  wrap(window, "requestAnimationFrame", (original, self, args) => {
    const callback = args[0] as AnyFunction;
    if (typeof callback !== "function") return apply(original, self, args);
    const frame: Frame = {
      work: startRepeatable("a frame", "", allowance()),
      rounds: running ? running.rounds + 1 : 0,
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
      if (realTime !== lastRealFrame) lastFrame = max(lastFrame, realTime + ahead());
      lastRealFrame = realTime;
      frame.run(lastFrame);
    };
    const id: number = callFor(frame.work, original, self, [onFrame]);
    frames.set(id, frame);
    return id;
  });
  wrap(window, "cancelAnimationFrame", (original, self, args) => {
    apply(original, self, args);
    const frame = frames.get(args[0] | 0);
    if (!frame) return;
    frames.delete(args[0] | 0);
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
