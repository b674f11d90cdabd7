// Things with a clock of their own, which cannot be moved. No time is skipped while one of them runs.
import { SafeMap, SafeWeakMap, WeakRef, apply, getter, listen, prototypeOf, unbind, watchConstructor, wrap } from "./builtins";

const MOST_KEPT = 1000;

const deref = unbind(WeakRef.prototype.deref);
/** Each says whether its source runs now, or gives undefined once it never will again. */
const sources = new SafeMap<() => boolean | undefined, true>();

export function anyRunsInRealTime(): boolean {
  let any = false;
  sources.forEach((_, runs) => {
    const answer = runs();
    if (answer === undefined) sources.delete(runs);
    any ||= answer === true;
  });
  return any;
}

function add(runs: () => boolean | undefined): void {
  if (sources.size % MOST_KEPT === MOST_KEPT - 1) anyRunsInRealTime();
  sources.set(runs, true);
}

/** Adds something that runs until `stillRuns` first says no. */
export function runsInRealTime(stillRuns: () => boolean): void {
  add(() => stillRuns() || undefined);
}

const known = new SafeWeakMap<object, true>();

/** Adds something that can stop and start, and does not keep it alive. */
function watch<T extends object>(source: T, runs: (source: T) => boolean): void {
  if (known.has(source)) return;
  known.set(source, true);
  const reference = new WeakRef(source);
  add(() => {
    const alive = deref(reference) as T | undefined;
    return alive && runs(alive);
  });
}

function trackMedia(): void {
  const { HTMLMediaElement } = window;
  const isPaused = getter<boolean>(HTMLMediaElement.prototype, "paused");
  const watchMedia = (media: unknown) => media instanceof HTMLMediaElement && watch(media, (each) => !isPaused(each));
  listen(window, "play", (event) => watchMedia(event.target), true);
  wrap(HTMLMediaElement.prototype, "play", (original, self, args) => {
    watchMedia(self);
    return apply(original, self, args);
  });
  watchConstructor<AudioContext>("AudioContext", (audio) => watch(audio, (each) => each.state === "running"));
}

function trackWorkers(): void {
  const ended = new SafeWeakMap<object, true>();
  for (const name of ["Worker", "SharedWorker"]) watchConstructor<object>(name, (worker) => watch(worker, (each) => !ended.has(each)));
  wrap(prototypeOf("Worker"), "terminate", (original, self, args) => {
    apply(original, self, args);
    ended.set(self, true);
  });
}

export function trackRealTime(): void {
  trackMedia();
  trackWorkers();
  watchConstructor<RTCPeerConnection>("RTCPeerConnection", (peer) => watch(peer, (each) => each.connectionState !== "closed"));
}
