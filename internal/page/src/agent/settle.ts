// Waits, inside one frame, for what the step set off.
import type { WorkStatus } from "../bridge";
import { allRoots, closest, marksOf, syncMarks } from "./dom";
import { armGuard, disarmGuard } from "./guard";
import { ask, onIdle } from "./hook";
import { beginWatching, endWatching, hadEffect, isDecoration, listenTo, tally } from "./watch";

/** Longer animations are countdowns or decoration: waiting would outlast the toast that they time. */
const LONGEST_ANIMATION_MS = 3000;
const LONGEST_EMPTY_ANIMATION_MS = 1000;
const PAINT_ONLY = /color$|^background|shadow$|^outline|^fill|^stroke|filter$|^text-decoration|radius$/i;
const KEYFRAME_FIELDS = new Set(["offset", "computedOffset", "easing", "composite"]);
const NO_HOOK: WorkStatus = { pending: [], activity: 0, posts: 0, observes: false, sideEffect: false, abandoned: [] };

const tasks = new MessageChannel();
const taskWaiters: (() => void)[] = [];
tasks.port1.addEventListener("message", () => taskWaiters.shift()?.());
tasks.port1.start();

let earlierAnimations = new WeakSet<Animation>();
let framed = { ...tally };
let lastActivity = 0;
let framesLeft = 0;
let scrollAtBegin = 0;
let stepNumber = 0;
/** The app posts tasks without pause, so they say nothing about a step. */
let spins = false;

const workStatus = () => ask("status") ?? NO_HOOK;

function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    taskWaiters.push(resolve);
    tasks.port2.postMessage(0);
  });
}

/** Resolves when `subscribe` calls back, or after `ms`. */
function until(ms: number, subscribe: (done: () => void, signal: AbortSignal) => void): Promise<void> {
  return new Promise((resolve) => {
    const stop = new AbortController();
    const done = () => {
      clearTimeout(timer);
      stop.abort();
      resolve();
    };
    const timer = setTimeout(done, ms);
    subscribe(done, stop.signal);
  });
}

/** Resolves after the next frame and its observers. Hidden frames draw nothing, hence the limit. */
export async function nextFrame(): Promise<void> {
  await until(100, (done) => requestAnimationFrame(done));
  await nextTask();
}

function changesOnlyPaint(effect: KeyframeEffect): boolean {
  return effect.getKeyframes().every((frame) => Object.keys(frame).every((key) => KEYFRAME_FIELDS.has(key) || PAINT_ONLY.test(key)));
}

function playingAnimations(): Animation[] {
  return allRoots()
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running" && animation.timeline instanceof DocumentTimeline);
}

/** Running animations that can move, show or hide something. */
export function runningAnimations(): Animation[] {
  return playingAnimations().filter((animation) => animation instanceof CSSAnimation || !changesOnlyPaint(animation.effect as KeyframeEffect));
}

const lengthOf = (animation: Animation) => Number(animation.effect!.getComputedTiming().endTime);

async function finishing(animations: Animation[], ms: number): Promise<void> {
  await until(ms, (done) => void Promise.allSettled(animations.map((animation) => animation.finished)).then(done));
  // The frame after an animation fires its end event.
  await nextFrame();
}

/** A step leaves ripples and changes of colour under way, and a picture would show them. */
export async function shortAnimationsEnded(): Promise<void> {
  const animations = playingAnimations().filter((animation) => lengthOf(animation) <= LONGEST_EMPTY_ANIMATION_MS);
  if (animations.length) await finishing(animations, LONGEST_EMPTY_ANIMATION_MS);
}

/** One that a script made, or whose end anything but a framework's root listens for, may set off work. */
function isMereRipple(animation: Animation): boolean {
  const { target } = animation.effect as KeyframeEffect;
  const listens = (el: Element) => marksOf(el)?.has("animationEnd") && !marksOf(el)!.has("frameworkRoot");
  const fromCSS = animation instanceof CSSAnimation || animation instanceof CSSTransition;
  return fromCSS && target !== null && isDecoration(target) && !closest(target, listens);
}

function isWorthWaiting(animation: Animation): boolean {
  const { target, pseudoElement } = animation.effect as KeyframeEffect;
  const limit = target?.hasChildNodes() && !pseudoElement ? LONGEST_ANIMATION_MS : LONGEST_EMPTY_ANIMATION_MS;
  return !earlierAnimations.has(animation) && lengthOf(animation) <= limit && !isMereRipple(animation);
}

/** Starts a step. `pointerTarget` is the id that a press must land on, 0 for none in this frame, or null for no guard. */
export function begin(pointerTarget: number | null, ignoresStorage = false): void {
  stepNumber++;
  scrollAtBegin = scrollY;
  syncMarks();
  listenTo(window);
  earlierAnimations = new WeakSet(runningAnimations());
  beginWatching(ignoresStorage);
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
  const animations = runningAnimations().filter(isWorthWaiting);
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
