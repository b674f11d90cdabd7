// Messages that expect an answer: to a WebSocket server or a worker.
import { PollingRounds } from "../../generated/protocol";
import { SafeWeakMap, String, apply, cancelLater, construct, getter, later, listen, unbind, wrap } from "./builtins";
import { abandon, cancel, finish, isLoading, noteSideEffect, startRepeatable, status } from "./work";
import type { Work } from "./work";

// Nothing says whether a message has an answer, so the wait for one is short.
const ANSWER_MS = 1500;
const ANSWER_WHILE_LOADING_MS = 700;
const DEV_SERVER_SOCKET = /\/_next\/|webpack-hmr|\/sockjs-node|vite-(hmr|ping)/;

const matches = unbind(RegExp.prototype.test);
const awaited = new SafeWeakMap<EventTarget, { work: Work; timer: number }>();

function onAnswer(this: EventTarget): void {
  const wait = awaited.get(this);
  if (!wait) return;
  awaited.delete(this);
  cancelLater(wait.timer);
  finish(wait.work);
}

function awaitAnswer(peer: EventTarget, label: string, events: string[], reportSilence: boolean): void {
  const work = startRepeatable(label, "", { rounds: PollingRounds, ms: 800 });
  if (!work.step) return;
  const earlier = awaited.get(peer);
  if (earlier) {
    cancel(earlier.work);
    cancelLater(earlier.timer);
  }
  const giveUp = () => {
    awaited.delete(peer);
    if (reportSilence && !isLoading()) abandon(label);
    cancel(work);
  };
  awaited.set(peer, { work, timer: later(giveUp, isLoading() ? ANSWER_WHILE_LOADING_MS : ANSWER_MS) });
  for (let i = 0; i < events.length; i++) listen(peer, events[i]!, onAnswer, true);
}

/** Tells `notice` of every instance that the app makes. */
function watchConstructor(name: "WebSocket", notice: (instance: WebSocket, args: unknown[]) => void): void {
  const proxy = new Proxy(window[name], {
    construct(original, args, newTarget) {
      const instance = construct(original, args as never, newTarget);
      notice(instance, args);
      return instance;
    },
  });
  window[name].prototype.constructor = proxy;
  window[name] = proxy;
}

export function trackMessages(): void {
  const socketURL = getter<string>(WebSocket.prototype, "url");
  const devSockets = new SafeWeakMap<WebSocket, true>();
  watchConstructor("WebSocket", (socket, args) => {
    if (matches(DEV_SERVER_SOCKET, socketURL(socket) + String(args[1]))) devSockets.set(socket, true);
    else awaitAnswer(socket, "a WebSocket connection", ["open", "close"], true);
  });
  wrap(WebSocket.prototype, "send", (original, self, args) => {
    apply(original, self, args);
    if (devSockets.has(self)) return;
    noteSideEffect();
    awaitAnswer(self, "the answer to a WebSocket message", ["message", "close"], true);
  });
  wrap(Worker.prototype, "postMessage", (original, self, args) => {
    apply(original, self, args);
    noteSideEffect();
    awaitAnswer(self, "the answer from a worker", ["message", "error"], true);
  });
  wrap(MessagePort.prototype, "postMessage", (original, self, args) => {
    status.posts++;
    return apply(original, self, args);
  });
}
