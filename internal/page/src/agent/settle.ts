// Waits, inside one frame, for what the step set off.
import type { WorkStatus } from "../bridge";
import { finishing, isWorthWaiting, runningAnimations } from "./animations";
import { syncMarks } from "./dom";
import { armGuard, disarmGuard } from "./guard";
import { ask, onIdle } from "./hook";
import { nextFrame, nextTask, until } from "./schedule";
import { beginWatching, endWatching, hadEffect, listenTo, tally } from "./watch";

const NO_HOOK: WorkStatus = { pending: [], activity: 0, posts: 0, observes: false, sideEffect: false, abandoned: [] };

let earlierAnimations = new WeakSet<Animation>();
let framed = { ...tally };
let lastActivity = 0;
let framesLeft = 0;
let scrollAtBegin = 0;
let stepNumber = 0;
/** The app posts tasks without pause, so they say nothing about a step. */
let spins = false;

const workStatus = () => ask("status") ?? NO_HOOK;

/** Starts a step. `pointerTarget` is the id that a press must land on, 0 for none in this frame, or null for no guard. */
export function begin(pointerTarget: number | null): void {
  stepNumber++;
  scrollAtBegin = scrollY;
  syncMarks();
  listenTo(window);
  earlierAnimations = new WeakSet(runningAnimations());
  beginWatching();
  framed = { ...tally };
  ask("begin");
  lastActivity = workStatus().activity;
  if (pointerTarget === null) disarmGuard();
  else armGuard(pointerTarget);
}

/** The daemon may say this late, so it names the step. */
export function end(which = stepNumber): void {
  if (which !== stepNumber) return;
  ask("end");
  endWatching();
  disarmGuard();
}

/** One look at what is under way. Returns its name once the wait for it is over, or "" when nothing is. */
async function waitOnce(ms: number): Promise<string[]> {
  const before = workStatus();
  await nextTask();
  if (before.posts) await nextTask();
  const status = workStatus();
  if (status.pending.length) {
    await until(ms, onIdle);
    return status.pending;
  }
  spins &&= status.posts !== before.posts;
  if (status.activity !== before.activity || (status.posts !== before.posts && !spins)) return ["a script"];

  syncMarks();
  const animations = runningAnimations().filter((animation) => !earlierAnimations.has(animation) && isWorthWaiting(animation));
  if (animations.length) {
    await finishing(animations, ms);
    return ["an animation"];
  }
  const scrolled = tally.scrolls !== framed.scrolls;
  if (!scrolled && !(status.observes && tally.mutations !== framed.mutations && framesLeft-- > 0)) return [];
  framed = { ...tally };
  await nextFrame();
  return [scrolled ? "scrolling" : "a frame"];
}

export async function settle(ms: number, afterFrame: boolean) {
  const deadline = performance.now() + ms;
  // Observers can feed on each other's changes without end.
  framesLeft = 3;
  if (afterFrame || scrollY !== scrollAtBegin) await nextFrame();
  let pending: string[];
  do pending = await waitOnce(deadline - performance.now());
  while (pending.length && performance.now() < deadline);
  spins ||= pending[0] === "a script";
  scrollAtBegin = scrollY;

  const status = workStatus();
  const busy = status.activity !== lastActivity;
  lastActivity = status.activity;
  return {
    pending: [...new Set(pending.filter(Boolean))],
    timedOut: pending.length > 0,
    abandoned: status.abandoned,
    busy,
    step: stepNumber,
    effect: status.sideEffect || hadEffect(),
  };
}
