// The agent's end of the bridge to the hook.
import { HELLO } from "../bridge";
import type { AriaMark, HookQuestion, Mark, Questions } from "../bridge";

const bus = new EventTarget();
const hello = new MouseEvent(HELLO, { relatedTarget: bus });
let answer: string | null = null;
let answered = false;

bus.addEventListener("answer", (event) => {
  answer = (event as CustomEvent<string | null>).detail;
  answered = true;
});

/** Returns undefined where there is no hook, as in a frame that may not run scripts. */
export function ask<Q extends keyof Questions>(question: Q, value: number | Element = 0): Questions[Q] | undefined {
  if (!answered) dispatchEvent(hello);
  if (value instanceof Element && answered) hello.initMouseEvent("", false, false, window, 0, 0, 0, 0, 0, false, false, false, false, 0, value);
  answer = null;
  bus.dispatchEvent(new CustomEvent(question, { detail: value instanceof Element ? 0 : value }));
  return answer === null ? undefined : JSON.parse(answer);
}

export function onMark(receive: (node: Node, mark: Mark | AriaMark) => void): void {
  bus.addEventListener("mark", (event) => receive(hello.relatedTarget as Node, (event as CustomEvent<Mark | AriaMark>).detail));
}

/** Calls back when a piece of work ends. */
export function onProgress(notify: () => void, signal: AbortSignal): void {
  bus.addEventListener("progress", notify, { signal });
}

/** Calls back with a step's number when work that it left begins to run, and with 0 when that has run. */
export function onLateWork(notify: (step: number) => void): void {
  bus.addEventListener("lateWork", (event) => notify((event as CustomEvent<number>).detail));
}

export function answerHook(question: HookQuestion, isSo: () => boolean): void {
  bus.addEventListener(question, (event) => isSo() && event.preventDefault());
}
