// Messages that expect an answer: to a WebSocket server or a worker. Nothing says whether one has any, so the waits are short.
import { PollingRounds, SocketSendEvent } from "../../generated/protocol";
import { askAgent } from "./agent";
import {
  CustomEvent,
  SafeWeakMap,
  String,
  apply,
  cancelLater,
  dispatch,
  getter,
  later,
  listen,
  matches,
  realNow,
  watchConstructor,
  wrap,
} from "./builtins";
import {
  abandon,
  cancel,
  continueWork,
  isOfThisStep,
  textChanges,
  finish,
  inRealTime,
  isLoading,
  notePost,
  noteSideEffect,
  resume,
  startRepeatable,
  status,
} from "./work";
import type { Work } from "./work";

const ANSWER_MS = 1500;
const ANSWER_WHILE_LOADING_MS = 700;
/** A server may answer in parts. The answer is whole after this much silence, or the second if no part has shown yet. */
const AFTER_SHOWN_MS = 120;
const AFTER_UNSHOWN_MS = 500;
const LONGEST_ANSWER_MS = 3000;
/** A socket that got this many messages unasked, the last of them just now, never falls silent. */
const FEED_MESSAGES = 3;
const DEV_SERVER_SOCKET = /\/_next\/|(webpack|rsbuild)-hmr|\/__(nuxt_)?devtools|\/sockjs-node|vite-(hmr|ping)/;

interface Wait {
  work: Work;
  timer: number;
  since: number;
  /** The count of changes to the page when the first part of the answer came. */
  changesBefore?: number;
}

const waits = new SafeWeakMap<EventTarget, Wait>();
const unasked = new SafeWeakMap<EventTarget, { count: number; last: number }>();
/** The last wait that ended in silence. */
let answered: { socket: EventTarget; work: Work } | undefined;

function stopWaiting(peer: EventTarget, end: (work: Work) => void): void {
  const wait = waits.get(peer);
  if (!wait) return;
  waits.delete(peer);
  cancelLater(wait.timer);
  end(wait.work);
}

function giveUp(peer: EventTarget, label = waits.get(peer)!.work.label): void {
  if (waits.get(peer)!.work.step && (!isLoading() || askAgent("saysBusy"))) abandon(label);
  stopWaiting(peer, cancel);
}

function onAnswer(this: EventTarget): void {
  stopWaiting(this, finish);
}

function awaitAnswer(peer: EventTarget, label: string): void {
  const work = inRealTime(startRepeatable(label, "", { rounds: PollingRounds, ms: 800 }));
  // A heartbeat does not end the step's wait.
  if (!work.step && waits.get(peer)?.work.step) return cancel(work);
  stopWaiting(peer, cancel);
  waits.set(peer, { work, since: realNow(), timer: later(giveUp, isLoading() ? ANSWER_WHILE_LOADING_MS : ANSWER_MS, peer) });
}

function isFeed(socket: EventTarget): boolean {
  const messages = unasked.get(socket);
  return !!messages && messages.count >= FEED_MESSAGES && waits.get(socket)!.since - messages.last < AFTER_UNSHOWN_MS;
}

function onSilence(socket: EventTarget, wait: Wait, silence: number): void {
  const hasShown = textChanges.total !== wait.changesBefore;
  // A step that has changed nothing so far, or only shows that it is at work, is most likely still waiting for its result.
  const awaitsResult = (textChanges.total === textChanges.beforeStep && !isLoading()) || askAgent("saysBusy");
  const enough = awaitsResult ? ANSWER_MS : hasShown ? AFTER_SHOWN_MS : AFTER_UNSHOWN_MS;
  if (silence < enough) wait.timer = later(onSilence, AFTER_SHOWN_MS, socket, wait, silence + AFTER_SHOWN_MS);
  else if (awaitsResult) giveUp(socket);
  else {
    answered = { socket, work: wait.work };
    stopWaiting(socket, cancel);
  }
}

/** An app may show that it is at work only after a delay, by when its socket's answer was taken as whole. Says whether the wait goes on. */
export function awaitRestOfAnswer(): boolean {
  if (!answered || !isOfThisStep(answered.work) || waits.has(answered.socket) || !askAgent("saysBusy")) return false;
  const { socket, work } = answered;
  answered = undefined;
  waits.set(socket, { work: inRealTime(continueWork(work)), since: realNow(), timer: later(giveUp, ANSWER_MS, socket) });
  return true;
}

function onSocketMessage(this: WebSocket): void {
  const wait = waits.get(this);
  if (!wait) {
    const earlier = unasked.get(this);
    unasked.set(this, { count: earlier && realNow() - earlier.last < AFTER_UNSHOWN_MS ? earlier.count + 1 : 1, last: realNow() });
    status.callbacks++;
    return;
  }
  if (!wait.work.step || isFeed(this)) return stopWaiting(this, finish);
  resume(wait.work);
  if (realNow() - wait.since > LONGEST_ANSWER_MS) return giveUp(this, "WebSocket messages (still streaming)");
  wait.changesBefore ??= textChanges.total;
  cancelLater(wait.timer);
  wait.timer = later(onSilence, AFTER_SHOWN_MS, this, wait, AFTER_SHOWN_MS);
}

function trackSockets(): void {
  const socketURL = getter<string>(WebSocket.prototype, "url");
  const devSockets = new SafeWeakMap<WebSocket, true>();
  watchConstructor<WebSocket>("WebSocket", (socket, args) => {
    if (matches(DEV_SERVER_SOCKET, socketURL(socket) + String(args[1]))) return void devSockets.set(socket, true);
    awaitAnswer(socket, "a WebSocket connection");
    listen(socket, "open", onAnswer, true);
    listen(socket, "close", onAnswer, true);
    listen(socket, "message", onSocketMessage, true);
  });
  wrap(WebSocket.prototype, "send", (original, self, args) => {
    if (devSockets.has(self)) return apply(original, self, args);
    const detail = { url: socketURL(self), message: typeof args[0] === "string" && args[0].length < 100 ? args[0] : "" };
    noteSideEffect();
    if (!dispatch(window, new CustomEvent(SocketSendEvent, { detail, cancelable: true }))) return;
    apply(original, self, args);
    awaitAnswer(self, "the answer to a WebSocket message");
  });
}

export function trackMessages(): void {
  trackSockets();
  wrap(Worker.prototype, "postMessage", (original, self, args) => {
    apply(original, self, args);
    noteSideEffect();
    awaitAnswer(self, "the answer from a worker");
    listen(self, "message", onAnswer, true);
    listen(self, "error", onAnswer, true);
  });
  wrap(MessagePort.prototype, "postMessage", (original, self, args) => {
    notePost();
    return apply(original, self, args);
  });
  listen(window, "message", () => status.callbacks++, true);
}
