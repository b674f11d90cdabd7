// Finds the animations that a step or a screenshot must wait for.
import { allRoots, closest, marksOf } from "./dom";
import { nextFrame, until } from "./schedule";
import { isDecoration } from "./watch";

/** Longer animations are countdowns or decoration: waiting would outlast the toast that they time. */
const LONGEST_ANIMATION_MS = 3000;
const LONGEST_EMPTY_ANIMATION_MS = 1000;
const PAINT_ONLY = /color$|^background|shadow$|^outline|^fill|^stroke|filter$|^text-decoration|radius$/i;
const KEYFRAME_FIELDS = new Set(["offset", "computedOffset", "easing", "composite"]);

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

export async function finishing(animations: Animation[], ms: number): Promise<void> {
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

export function isWorthWaiting(animation: Animation): boolean {
  const { target, pseudoElement } = animation.effect as KeyframeEffect;
  const limit = target?.hasChildNodes() && !pseudoElement ? LONGEST_ANIMATION_MS : LONGEST_EMPTY_ANIMATION_MS;
  return lengthOf(animation) <= limit && !isMereRipple(animation);
}
