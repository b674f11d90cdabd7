// The agent's end of the bridge to the hook.
import { HELLO } from "../bridge";
import type { Mark, Questions } from "../bridge";

const bus = new EventTarget();
const hello = new MouseEvent(HELLO, { relatedTarget: bus });
let answer: unknown;
let answered = false;

bus.addEventListener("answer", (event) => {
  answer = (event as CustomEvent).detail;
  answered = true;
});

/** Returns undefined where there is no hook, as in a frame that may not run scripts. */
export function ask<Q extends keyof Questions>(question: Q): Questions[Q] | undefined {
  if (!answered) dispatchEvent(hello);
  answer = undefined;
  bus.dispatchEvent(new CustomEvent("ask", { detail: question }));
  return answer as Questions[Q] | undefined;
}

export function onMark(receive: (node: Node, mark: Mark) => void): void {
  bus.addEventListener("mark", (event) => receive(hello.relatedTarget as Node, (event as CustomEvent<Mark>).detail));
}

export function onIdle(notify: () => void, signal: AbortSignal): void {
  bus.addEventListener("idle", notify, { signal });
}
