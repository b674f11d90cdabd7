// Waits, inside one frame, for what the step set off.
import { ShortestSkip } from "../../generated/protocol";
import type { Pace } from "../../generated/protocol";
import type { WorkStatus } from "../bridge";
import { isInViewTransition, isOfViewTransition, isWorthWaiting, playingAnimations, timeLeft } from "./animations";
import { syncMarks } from "./dom";
import { armGuard, disarmGuard } from "./guard";
import { answerHook, ask, onProgress } from "./hook";
import { animationsNeedFrame, forgetAnimations, idleFor, skip, stirs } from "./idle";
import { lateTimers } from "./late";
import { takeNews } from "./observed";
import { nextFrame, nextTask, until } from "./schedule";
import { beginWatching, endWatching, hadEffect, hasChanged, listenTo, tally } from "./watch";

const NO_HOOK: WorkStatus = { pending: [], activity: 0, posts: 0, callbacks: 0, sideEffect: false, abandoned: [] };
/** Nothing says when an animation is cancelled or a video pauses, so a wait looks again this often. */
const LOOK_AGAIN_MS = 50;

/** What is under way, and whether it waits only for the clock. */
interface Look {
  pending: string[];
  /** If it waits only for the clock, for how long. */
  idleFor?: number;
}

let earlierAnimations = new WeakSet<Animation>();
let scrollsFramed = 0;
/** What the page had done when observers were last considered, and whether they have waited for a frame since. */
let considered = { mutations: 0, activity: 0, owed: false };
let lastActivity = 0;
let lastStirs = 0;
let framesLeft = 0;
let scrollAtBegin = 0;
let stepNumber = 0;
/** The app posts tasks without pause, so they say nothing about a step. */
let spins = false;

const workStatus = () => ask("status") ?? NO_HOOK;

/** Starts a step. `pointerTarget` is the id that a press must land on, 0 for none in this frame, or null for no guard. */
export function begin(pointerTarget: number | null): void {
  ask("begin");
  watchStep(pointerTarget);
}

export function catchUp(longestMS: number): void {
  ask("catchUp", longestMS);
  watchStep(null);
}

function watchStep(pointerTarget: number | null): void {
  stepNumber++;
  scrollAtBegin = scrollY;
  syncMarks();
  listenTo(window);
  earlierAnimations = new WeakSet(playingAnimations());
  forgetAnimations();
  beginWatching();
  scrollsFramed = tally.scrolls;
  lastActivity = workStatus().activity;
  takeNews(false);
  // Input can scroll or restyle with no sign of it, so the first look always measures.
  considered = { mutations: tally.mutations, activity: -1, owed: false };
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

async function draw(name: string): Promise<Look> {
  scrollsFramed = tally.scrolls;
  observersWait(workStatus());
  considered.owed = false;
  await nextFrame();
  return { pending: [name] };
}

/** Whether the step has changed something that the app observes, of which the next frame will tell. */
function observersWait({ activity }: WorkStatus): boolean {
  const mutated = tally.mutations !== considered.mutations;
  if (mutated || activity !== considered.activity) considered = { mutations: tally.mutations, activity, owed: takeNews(mutated) || considered.owed };
  return considered.owed;
}

answerHook("needsDrawing", () => {
  // A real frame would have applied the styles, and so started their transitions.
  playingAnimations();
  hasChanged();
  return observersWait(workStatus());
});

/** One look at what is under way. Unless that is nothing, or only waits for a clock that may be moved, it also waits a little. */
async function waitOnce(ms: number, maySkip: boolean): Promise<Look> {
  const before = workStatus();
  await nextTask();
  if (before.posts) await nextTask();
  const status = workStatus();
  const clock = maySkip ? ask("clock") : undefined;
  const canSkip = maySkip && (clock?.idleFor ?? Infinity) >= ShortestSkip;
  if (status.pending.length && !canSkip) {
    await until(Math.min(ms, LOOK_AGAIN_MS), onProgress);
    // After input, Chromium may run no idle task until it has drawn again.
    if (stirs(workStatus()) === stirs(status)) requestAnimationFrame(() => {});
    return status;
  }
  spins &&= status.posts !== before.posts;
  if (status.activity !== before.activity || (status.posts !== before.posts && !spins)) return { pending: ["a script"] };

  syncMarks();
  const playing = playingAnimations();
  const awaited = playing.filter((animation) => !earlierAnimations.has(animation) && isWorthWaiting(animation));
  const waits = status.pending.length > 0 || awaited.length > 0;
  if (tally.scrolls !== scrollsFramed) return draw("scrolling");
  if (animationsNeedFrame(playing, waits)) return draw("an animation");
  if (!waits) {
    if (ask("awaitRestOfAnswer")) return { pending: ["a script"] };
    if (isInViewTransition() && !playing.some(isOfViewTransition)) return draw("a view transition");
    return observersWait(status) && framesLeft-- > 0 ? draw("a frame") : { pending: [] };
  }

  const pending = status.pending.length ? status.pending : ["an animation"];
  // Observers hear of a change with the next frame, which must come before any later timer.
  if (canSkip && !clock?.looping && observersWait(status)) return draw(pending[0]!);
  if (canSkip && status.callbacks !== before.callbacks) return { pending };
  const idle = canSkip && status.posts === before.posts ? idleFor(playing, clock) : 0;
  if (idle >= ShortestSkip) return { pending, idleFor: idle };
  await until(Math.min(ms, canSkip ? ShortestSkip : LOOK_AGAIN_MS, ...awaited.slice(0, 100).map(timeLeft)), onProgress);
  return { pending };
}

export async function settle(pace: Pace) {
  const deadline = performance.now() + pace.limit;
  ask("number", pace.step);
  if (pace.lead) ask("align", pace.lead);
  const stirsBefore = lastStirs;
  const skipped = pace.skip && stirs(workStatus()) === lastStirs ? skip(pace.skip) : 0;
  // Animations move what they are skipped through.
  if (skipped) considered.activity = -1;
  // Observers can feed on each other's changes without end.
  framesLeft = 3;
  if (pace.afterFrame || scrollY !== scrollAtBegin) await nextFrame();
  let look: Look;
  do look = await waitOnce(deadline - performance.now(), pace.maySkip);
  while (look.pending.length && !look.idleFor && performance.now() < deadline);
  spins ||= look.pending[0] === "a script";
  scrollAtBegin = scrollY;

  const status = workStatus();
  const busy = status.activity !== lastActivity;
  lastActivity = status.activity;
  lastStirs = stirs(status);
  const idle = look.idleFor !== undefined;
  const late = idle ? undefined : lateTimers();
  const timedOut = look.pending.length > 0 && !idle;
  const clock = ask("clock");
  return {
    pending: [...new Set(look.pending.filter(Boolean))],
    timedOut,
    idle,
    clock: {
      idleFor: look.idleFor ?? (pace.maySkip && !timedOut ? idleFor(playingAnimations(), clock) : 0),
      lead: Math.floor(clock?.lead ?? 0),
      skipped,
      stirred: lastStirs !== stirsBefore,
    },
    later: late?.timers ?? [],
    abandoned: status.abandoned,
    busy,
    step: stepNumber,
    // Asked too soon, a change that is about to be undone would count.
    effect: !idle && (status.sideEffect || late?.leftOne === true || hadEffect()),
  };
}
