// Finds how long nothing will happen in this document, and skips that time when the daemon says so.
import type { WorkStatus } from "../bridge";
import { advance, endMatters, isHeard, playingAnimations, timeLeft } from "./animations";
import { ask } from "./hook";
import { checkLiveRegions } from "./live";

/** Stands for "for ever", which JSON cannot hold. */
const LONGEST_IDLE_MS = 60_000;

/** The animations that ran at the last look, and whose end the app may act on. */
let watched: Animation[] = [];
const started = new WeakSet<Animation>();

/** Changes whenever any of the app's code is known to have run. */
export const stirs = (status: WorkStatus) => status.activity + status.posts + status.callbacks;

/**
 * The events of an animation's start and end are sent with the next frame, which must come before any later timer if they are heard.
 * Once the step `waits` for nothing more, only an end that came while it did counts.
 */
export function animationsNeedFrame(playing: Animation[], waits: boolean): boolean {
  const ended = watched.some((animation) => animation.playState !== "running" && isHeard(animation, "animationEnd"));
  watched = waits ? playing.filter(endMatters) : [];
  const starting = watched.filter((animation) => animation.pending && !started.has(animation));
  for (const animation of starting) started.add(animation);
  return ended || starting.some((animation) => isHeard(animation, "animationStart"));
}

export function forgetAnimations(): void {
  watched = [];
}

/** The time until the next timer, frame or end of an animation, whoever's it is. */
export function idleFor(playing: Animation[], clock = ask("clock")): number {
  const times = playing.filter(endMatters).map(timeLeft);
  return Math.ceil(times.reduce((a, b) => Math.min(a, b), Math.min(clock?.idleFor ?? Infinity, LONGEST_IDLE_MS)));
}

/** Returns how much was skipped, which is less if something has come nearer. */
export function skip(ms: number): number {
  // A toast may come and go in the time that is skipped.
  checkLiveRegions();
  const playing = playingAnimations();
  const by = Math.min(ms, idleFor(playing));
  if (by === 0) return 0;
  for (const animation of playing) advance(animation, by);
  ask("skip", by);
  return by;
}
