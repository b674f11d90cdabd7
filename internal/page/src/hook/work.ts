// Decides which asynchronous work belongs to which step. docs/architecture.md gives the rule.
import type { Cause, WorkStatus } from "../bridge";
import { Error, SafeMap, String, apply, getter, microtask, chain } from "./builtins";
import type { AnyFunction } from "./builtins";
import { now } from "./clock";
import { announce, extend } from "./late";
import type { Owner, Trail } from "./late";
import { descend, polls, siteOf } from "./polling";
import type { Allowance, Lineage, Site } from "./polling";

export interface Work {
  label: string;
  /** The step that waits for this work, or 0. */
  step: number;
  /** The step that caused it, which may have ended. */
  owner?: Owner;
  trail?: Trail;
  site?: Site;
  lineage?: Lineage;
  /** The site to which any change that it makes is credited. */
  watched?: Site;
  /** For a timer that is too long to wait for, its length and where it was set. */
  delay?: number;
  stack?: string;
}

/** How many chained awaits keep their cause. */
const AWAIT_DEPTH = 24;

const currentEvent = getter<Event | undefined>(window, "event");
const { KeyboardEvent, MouseEvent, InputEvent, SubmitEvent, MessagePort } = window;
/** Unfinished work: what this step waits for, what any step caused, and what the page's clock does not drive. */
const pending = new SafeMap<Work, true>();
const owned = new SafeMap<Work, true>();
const outside = new SafeMap<Work, true>();

// Loading the document is its first step.
let step = 1;
let stepOpen = true;
let owner: Owner = { number: 0 };
/** In a step that catches up, the longest timer that it waits for. */
let catchesUpTo = 0;
let running: Work | undefined;
/** The work that last posted a task, as a UI scheduler does to render. */
let poster: Work | undefined;
let hopsLeft = 0;
let onWorkEnd = () => {};
let agentWaits = false;

export const status: WorkStatus = { pending: [], activity: 0, posts: 0, callbacks: 0, sideEffect: false, abandoned: [] };
/** Counts changes to the page's text: in all, and before the step began. */
export const textChanges = { total: 0, beforeStep: 0 };

export const isLoading = () => step === 1;
export const isStepOpen = () => stepOpen;
export const isOfThisStep = (work: Work) => work.owner === owner;
export const awaitsTheOutside = () => outside.size > 0;

export function beginStep(): void {
  step++;
  stepOpen = true;
  owner = { number: 0 };
  catchesUpTo = 0;
  pending.clear();
  status.sideEffect = false;
  status.abandoned = [];
  textChanges.beforeStep = textChanges.total;
}

export function catchUp(longestTimer: number): void {
  if (!catchesUpTo) beginStep();
  catchesUpTo = longestTimer;
  stepOpen = true;
  owned.forEach((_, work) => {
    if ((work.delay ?? 0) <= longestTimer) awaitInStep(work);
  });
}

export function numberStep(number: number): void {
  owner.number ||= number;
}

export function endStep(): void {
  stepOpen = false;
}

export function whenWorkEnds(notify: () => void): void {
  onWorkEnd = notify;
}

export function currentStatus(): WorkStatus {
  const labels: string[] = [];
  pending.forEach((_, work) => {
    if (labels.length < 20) labels[labels.length] = work.label;
  });
  status.pending = labels;
  agentWaits = true;
  return status;
}

export function cause(): Cause {
  if (running) return running.step === step ? "step" : "background";
  const event = currentEvent(window);
  const isInput = event instanceof MouseEvent || event instanceof KeyboardEvent || event instanceof InputEvent || event instanceof SubmitEvent;
  return isInput && event.isTrusted ? "step" : "unknown";
}

/** The work behind the running code. A posted task may hold other work too, so that only says whose it may be. */
const parentWork = () => running ?? (currentEvent(window)?.target instanceof MessagePort ? poster : undefined);

function noteChange(): void {
  if (running?.watched) running.watched.changedSomething = true;
}

export function noteMutation(toText: boolean): Cause {
  noteChange();
  const why = cause();
  if (toText && why !== "background") textChanges.total++;
  return why;
}

export function notePost(): void {
  noteChange();
  status.posts++;
  poster = parentWork();
}

export function noteSideEffect(): void {
  noteChange();
  if (cause() !== "background") status.sideEffect = true;
}

export function abandon(label: string): void {
  if (status.abandoned.length < 20) status.abandoned[status.abandoned.length] = label;
}

/** Work that no step waits for; what it sets off is background too. */
export const background = (): Work => ({ label: "", step: 0 });

function own(work: Work): Work {
  if (work.owner) owned.set(work, true);
  return work;
}

function awaitInStep(work: Work): Work {
  work.step = step;
  pending.set(work, true);
  status.activity++;
  return work;
}

/** Work that the step under way has caused. One that catches up only carries on what others caused. */
function ofStep(label: string): Work {
  const parent = parentWork();
  const lineage = parent?.step === step ? parent.lineage : undefined;
  return { label, step: 0, lineage, owner: (catchesUpTo && parent?.owner) || owner, trail: catchesUpTo ? parent?.trail : undefined };
}

/** Work that no step waits for yet. It is an earlier step's if its parent is, unless it is polling. */
function ofEarlierStep(label: string, detail: string, delay?: number): Work {
  const parent = parentWork();
  const trail = parent?.owner && extend(parent.trail, detail + String(new Error().stack), delay);
  return trail ? own({ label, step: 0, owner: parent.owner, trail, delay }) : background();
}

/** The site of work that belongs to the step under way, or undefined for any other. */
function siteInStep(key: () => string, why: Cause): Site | undefined {
  noteChange();
  if (why === "background" || (why === "step" && !stepOpen)) return undefined;
  const site = siteOf(key());
  if (!stepOpen) site.unprompted++;
  return stepOpen && (why === "step" || site.unprompted <= 1) ? site : undefined;
}

/** Work that belongs to the step unless known background code began it. */
export function startOnce(label: string): Work {
  noteChange();
  return stepOpen && cause() !== "background" ? awaitInStep(own(ofStep(label))) : ofEarlierStep(label, "");
}

/** Work that may turn out to be polling. `detail` tells apart work begun by the same line of code. */
export function startRepeatable(label: string, detail: string, allowance: Allowance, why = cause()): Work {
  const site = siteInStep(() => detail + String(new Error().stack), why);
  if (!site) return ofEarlierStep(label, detail);
  if (site.step !== step) {
    site.step = step;
    site.since = now();
    site.rounds = 0;
  }
  const work = { ...ofStep(label), site };
  work.lineage = descend(work.lineage, site);
  if (!polls(work.lineage, why === "step", allowance)) return awaitInStep(own(work));
  site.unprompted = 2;
  return { label, step: 0, site };
}

/** A timer that is too long for its step to wait for. */
export function startLate(label: string, delay: number): Work {
  let stack = "";
  if (!siteInStep(() => (stack = String(new Error().stack)), cause())) return ofEarlierStep(label, String(delay), delay);
  const work = { ...ofStep(label), delay, stack };
  work.trail = extend(work.trail, delay + stack, delay);
  if (!work.trail) return background();
  return delay <= catchesUpTo ? awaitInStep(own(work)) : own(work);
}

/** The next stage of `earlier`, such as the body of a response. */
export function continueWork(earlier: Work): Work {
  const work = own({ label: earlier.label, step: 0, owner: earlier.owner, trail: earlier.trail, lineage: earlier.lineage });
  return earlier.step === step ? awaitInStep(work) : work;
}

/** Marks work that takes real time, whoever's it is. No time is skipped until it ends. */
export function inRealTime(work: Work): Work {
  outside.set(work, true);
  return work;
}

export function cancel(work: Work): void {
  owned.delete(work);
  outside.delete(work);
  if (pending.delete(work)) status.activity++;
  if (!agentWaits) return;
  agentWaits = false;
  onWorkEnd();
}

/** Makes the work the cause of the code that runs next. */
export function resume(work: Work): void {
  status.callbacks++;
  if (work.owner && (work.owner !== owner || !stepOpen)) announce(work.owner);
  running = work;
  if (hopsLeft === 0) microtask(hop);
  hopsLeft = AWAIT_DEPTH;
}

/** Ends the work, and makes it the cause of the code that runs next. */
export function finish(work: Work): void {
  if (work.site) work.site.rounds++;
  cancel(work);
  resume(work);
}

// Nothing says when a task ends, so the cause is dropped after a chain of microtasks, always within the task.
function hop(): void {
  if (--hopsLeft > 0) microtask(hop);
  else running = undefined;
}

/** Makes the code that runs next the direct result of a new step. */
export function resumeAsStep(): void {
  beginStep();
  resume({ label: "", step, owner });
}

/** Finishes the work with the promise. The app gets a derived one, so an unhandled rejection stays unhandled. */
export function follow<T>(work: Work, promise: Promise<T>, onValue?: (value: T) => void): Promise<T> {
  inRealTime(work);
  return chain(
    promise,
    (value: T) => {
      finish(work);
      onValue?.(value);
      return value;
    },
    (reason: unknown) => {
      finish(work);
      throw reason;
    },
  );
}

/** Calls the browser for work that has been started; a call that throws began nothing. */
export function callFor(work: Work, original: AnyFunction, self: unknown, args: unknown[]) {
  try {
    return apply(original, self, args);
  } catch (error) {
    cancel(work);
    throw error;
  }
}
