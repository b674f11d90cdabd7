// Decides which asynchronous work belongs to the step under way. docs/architecture.md gives the rule.
import type { Cause, WorkStatus } from "../bridge";
import { Error, SafeMap, String, apply, getter, microtask, now, chain } from "./builtins";
import type { AnyFunction } from "./builtins";

export interface Work {
  label: string;
  /** The step that waits for this work, or 0. */
  step: number;
  site?: Site;
}

interface Site {
  /** Times that work began here with no step behind it. */
  unprompted: number;
  step: number;
  since: number;
  rounds: number;
}

/** Work that repeats is polling once it has had both this many rounds and this much time. */
export interface Allowance {
  rounds: number;
  ms: number;
}

const MAX_SITES = 2000;
/** How many chained awaits keep their cause. */
const AWAIT_DEPTH = 24;

const currentEvent = getter<Event | undefined>(window, "event");
const { KeyboardEvent, MouseEvent, InputEvent, SubmitEvent } = window;
const sites = new SafeMap<string, Site>();
const pending = new SafeMap<Work, true>();

// Loading the document is its first step.
let step = 1;
let stepOpen = true;
let running: Work | undefined;
let hopsLeft = 0;
let onIdle = () => {};

export const status: WorkStatus = { pending: [], activity: 0, posts: 0, observes: false, sideEffect: false, abandoned: [] };

export const isLoading = () => step === 1;

export function beginStep(): void {
  step++;
  stepOpen = true;
  pending.clear();
  status.sideEffect = false;
  status.abandoned = [];
}

export function endStep(): void {
  stepOpen = false;
}

export function whenIdle(notify: () => void): void {
  onIdle = notify;
}

export function currentStatus(): WorkStatus {
  const labels: string[] = [];
  pending.forEach((_, work) => {
    if (labels.length < 20) labels[labels.length] = work.label;
  });
  status.pending = labels;
  return status;
}

export function cause(): Cause {
  if (running) return running.step === step ? "step" : "background";
  const event = currentEvent(window);
  const isInput = event instanceof MouseEvent || event instanceof KeyboardEvent || event instanceof InputEvent || event instanceof SubmitEvent;
  return isInput && event.isTrusted ? "step" : "unknown";
}

export function noteSideEffect(): void {
  if (cause() !== "background") status.sideEffect = true;
}

export function abandon(label: string): void {
  if (status.abandoned.length < 20) status.abandoned[status.abandoned.length] = label;
}

/** Work that no step waits for; what it sets off is background too. */
export const background = (): Work => ({ label: "", step: 0 });

/** Work that belongs to the step unless known background code began it. */
export function startOnce(label: string): Work {
  return stepOpen && cause() !== "background" ? count({ label, step }) : background();
}

/** Work that may turn out to be polling. `detail` tells apart work begun by the same line of code. */
export function startRepeatable(label: string, detail: string, allowance: Allowance, why = cause()): Work {
  if (why === "background" || (why === "step" && !stepOpen)) return background();
  const site = siteOf(detail + String(new Error().stack));
  if (!stepOpen) site.unprompted++;
  if (!stepOpen || (why === "unknown" && site.unprompted > 1)) return background();
  if (site.step !== step) {
    site.step = step;
    site.since = now();
    site.rounds = 0;
  }
  if (site.rounds >= allowance.rounds && now() - site.since > allowance.ms) {
    site.unprompted = 2;
    return { label, step: 0, site };
  }
  return count({ label, step, site });
}

/** The next stage of `earlier`, such as the body of a response. */
export function continueWork(earlier: Work): Work {
  return earlier.step === step ? count({ label: earlier.label, step }) : background();
}

function siteOf(key: string): Site {
  let site = sites.get(key);
  if (!site) {
    if (sites.size >= MAX_SITES) sites.clear();
    site = { unprompted: 0, step: 0, since: 0, rounds: 0 };
    sites.set(key, site);
  }
  return site;
}

function count(work: Work): Work {
  pending.set(work, true);
  status.activity++;
  return work;
}

export function cancel(work: Work): void {
  if (!pending.delete(work)) return;
  status.activity++;
  if (pending.size === 0) onIdle();
}

/** Ends the work, and makes it the cause of the code that runs next. */
export function finish(work: Work): void {
  if (work.site) work.site.rounds++;
  cancel(work);
  running = work;
  if (hopsLeft === 0) microtask(hop);
  hopsLeft = AWAIT_DEPTH;
}

// Nothing says when a task ends, so the cause is dropped after a chain of microtasks, always within the task.
function hop(): void {
  if (--hopsLeft > 0) microtask(hop);
  else running = undefined;
}

/** Makes the code that runs next the direct result of a new step. */
export function resumeAsStep(): void {
  beginStep();
  finish({ label: "", step });
}

/** Finishes the work with the promise. The app gets a derived one, so an unhandled rejection stays unhandled. */
export function follow<T>(work: Work, promise: Promise<T>, onValue?: (value: T) => void): Promise<T> {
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
