// Finds the animations that a step or a screenshot must wait for.
import type { AnimationPhase } from "../bridge";
import { allRoots, closest, marksOf } from "./dom";
import { ask } from "./hook";
import { nextFrame, until } from "./schedule";
import { isDecoration } from "./watch";

/** Longer animations are countdowns or decoration: waiting would outlast the toast that they time. */
const LONGEST_ANIMATION_MS = 3000;
const LONGEST_EMPTY_ANIMATION_MS = 1000;
const HALF_A_FRAME_MS = 8;
const PAINT_ONLY = /color$|^background|shadow$|^outline|^fill|^stroke|filter$|^text-?decoration|radius$/i;
const KEYFRAME_FIELDS = new Set(["offset", "computedOffset", "easing", "composite"]);

function changesOnlyPaint(effect: KeyframeEffect): boolean {
  return effect.getKeyframes().every((frame) => Object.keys(frame).every((key) => KEYFRAME_FIELDS.has(key) || PAINT_ONLY.test(key)));
}

export function playingAnimations(): Animation[] {
  return allRoots()
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running" && animation.timeline instanceof DocumentTimeline);
}

/** Keyframes are slow to read, and a step asks many times. */
const moving = new WeakMap<Animation, boolean>();

function canMove(animation: Animation): boolean {
  if (animation instanceof CSSTransition) return !PAINT_ONLY.test(animation.transitionProperty);
  if (!moving.has(animation)) moving.set(animation, animation instanceof CSSAnimation || !changesOnlyPaint(animation.effect as KeyframeEffect));
  return moving.get(animation)!;
}

/** Running animations that can move, show or hide something. */
export const runningAnimations = () => playingAnimations().filter(canMove);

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

const HANDLER_ATTRIBUTES = {
  animationStart: "[onanimationstart],[ontransitionrun],[ontransitionstart]",
  animationEnd: "[onanimationend],[ontransitionend]",
};

const isFromCSS = (animation: Animation) => animation instanceof CSSAnimation || animation instanceof CSSTransition;

/** Whether an element has a listener for that phase. The end of one that a script made may always set off work. */
function hasListener(animation: Animation, phase: AnimationPhase): boolean {
  const { target } = animation.effect as KeyframeEffect;
  const listens = (node: Node) => marksOf(node)?.has(phase);
  if (!isFromCSS(animation)) return phase === "animationEnd";
  return (
    closest(
      target,
      (el) => listens(el) || (el.parentNode instanceof ShadowRoot && listens(el.parentNode)) || el.matches(HANDLER_ATTRIBUTES[phase]),
    ) !== null
  );
}

/** Whether any of the app's code runs at that phase. */
export function isHeard(animation: Animation, phase: AnimationPhase): boolean {
  const target = (animation.effect as KeyframeEffect | null)?.target;
  if (!target || isOfViewTransition(animation) || marksOf(document)?.has(phase) || hasListener(animation, phase)) return true;
  return isFromCSS(animation) && ask("reactHears", target)?.includes(phase) === true;
}

const isRipple = (animation: Animation) => {
  const { target } = animation.effect as KeyframeEffect;
  return target !== null && isDecoration(target);
};

/** The lengths of the ripples that are running. */
export const rippleLengths = () => playingAnimations().filter(isRipple).map(lengthOf);

/** Whether the app may act on its end. */
export const endMatters = (animation: Animation) => (canMove(animation) && !isRipple(animation)) || hasListener(animation, "animationEnd");

export const isOfViewTransition = (animation: Animation) => !!(animation.effect as KeyframeEffect).pseudoElement?.startsWith("::view-transition");

export function isWorthWaiting(animation: Animation): boolean {
  const { target, pseudoElement } = animation.effect as KeyframeEffect;
  const isEmpty = !target?.hasChildNodes() || (pseudoElement !== null && !isOfViewTransition(animation));
  const limit = isEmpty ? LONGEST_EMPTY_ANIMATION_MS : LONGEST_ANIMATION_MS;
  return lengthOf(animation) <= limit && canMove(animation) && endMatters(animation);
}

/** The time until it ends, which is infinite for one that loops or stands still. */
export function timeLeft(animation: Animation): number {
  const { playbackRate } = animation;
  const at = Number(animation.currentTime);
  return playbackRate === 0 ? Infinity : (playbackRate > 0 ? lengthOf(animation) - at : at) / Math.abs(playbackRate);
}

const advanced = new WeakSet<Animation>();

export function advance(animation: Animation, ms: number): void {
  // A new animation starts with the next frame, and so ends after a timer of the same length.
  if (animation.pending && !advanced.has(animation)) ms = Math.max(0, ms - HALF_A_FRAME_MS);
  advanced.add(animation);
  if (timeLeft(animation) <= ms) animation.currentTime = animation.playbackRate > 0 ? lengthOf(animation) : 0;
  else animation.currentTime = Number(animation.currentTime) + ms * animation.playbackRate;
}

/** From the call that starts a view transition until its last animation has ended. */
export const isInViewTransition = () =>
  CSS.supports("selector(:active-view-transition)") && !!document.documentElement?.matches(":active-view-transition");
