import { PollingRounds, RequestInBackground, RequestOfEarlierStep, RequestOfStep, VaryingInURL } from "../../generated/protocol";
import { SafeMap, SafeWeakMap, String, apply, getter, later, listen, chain, matches, unbind, wrap } from "./builtins";
import type { AnyFunction } from "./builtins";
import { announce } from "./late";
import type { Allowance } from "./polling";
import { abandon, callFor, cancel, cause, continueWork, finish, follow, inRealTime, isLoading, resume, startRepeatable } from "./work";
import type { Work } from "./work";

const REPEATS: Allowance = { rounds: PollingRounds, ms: 1000 };
const MAX_PATHS = 2000;
const VARYING_IN_URL = new RegExp(VaryingInURL, "g");

const { Request } = window;
const urlOf = getter<string>(Request.prototype, "url");
const methodOf = getter<string>(Request.prototype, "method");
const bodyUsed = getter<boolean>(Response.prototype, "bodyUsed");
const headersOf = getter<Headers>(Response.prototype, "headers");
const header = unbind(Headers.prototype.get);
const clone = unbind(Response.prototype.clone);
const readAll = unbind(Response.prototype.arrayBuffer);
const replace = unbind(RegExp.prototype[Symbol.replace] as (text: string, by: string) => string);

// The daemon reads these names in a request's initiator stack. Method names survive minifying.
const via = {
  [RequestOfStep]: (work: Work, original: AnyFunction, self: unknown, args: unknown[]) => callFor(work, original, self, args),
  [RequestOfEarlierStep]: (work: Work, original: AnyFunction, self: unknown, args: unknown[]) => callFor(work, original, self, args),
  [RequestInBackground]: (work: Work, original: AnyFunction, self: unknown, args: unknown[]) => callFor(work, original, self, args),
};

const knownPaths = new SafeMap<string, true>();

function start(method: string, url: string): Work {
  const path = method + replace(VARYING_IN_URL, url, "");
  // A poller's tick can flush work that the step queued, so only a request seen before is surely the poller's.
  const why = cause() === "background" && !knownPaths.has(path) ? "unknown" : cause();
  if (knownPaths.size >= MAX_PATHS) knownPaths.clear();
  knownPaths.set(path, true);
  const work = startRepeatable("", method + url, REPEATS, why);
  if (!isLoading() && work.site?.rounds === 2) abandon(`${method} ${url} (keeps repeating)`);
  return work;
}

function send(work: Work, original: AnyFunction, self: unknown, args: unknown[]) {
  if (work.step) return via[RequestOfStep](work, original, self, args);
  if (!work.owner) return via[RequestInBackground](work, original, self, args);
  announce(work.owner);
  return via[RequestOfEarlierStep](work, original, self, args);
}

// Chromium buffers an unread body unless it is no-store. Then the request never ends, and its body is never known.
function drainIfUnread(response: Response): void {
  const headers = headersOf(response);
  if (!matches(/no-store/, header(headers, "cache-control") ?? "")) return;
  if (matches(/event-stream/, header(headers, "content-type") ?? "")) return;
  later(() => {
    try {
      if (!bodyUsed(response)) chain(readAll(clone(response)), undefined, () => {});
    } catch {
      // The app holds a reader, so it will read the body itself.
    }
  });
}

function trackFetch(): void {
  const workOf = new SafeWeakMap<Response, Work>();
  wrap(window, "fetch", (original, self, args) => {
    const request = args[0] instanceof Request ? args[0] : undefined;
    const work = start(String(args[1]?.method ?? (request ? methodOf(request) : "GET")), request ? urlOf(request) : String(args[0]));
    return follow<Response>(work, send(work, original, self, args), (response) => {
      workOf.set(response, work);
      drainIfUnread(response);
    });
  });
  for (const name of ["json", "text", "arrayBuffer", "blob", "bytes", "formData"]) {
    wrap(Response.prototype, name, (original, self, args) => {
      const earlier = workOf.get(self);
      const body = apply(original, self, args);
      return earlier ? follow(continueWork(earlier), body) : body;
    });
  }
}

function trackXHR(): void {
  const readyState = getter<number>(XMLHttpRequest.prototype, "readyState");
  const calls = new SafeWeakMap<XMLHttpRequest, { method: string; url: string; work?: Work }>();
  function onProgress(this: XMLHttpRequest): void {
    const work = calls.get(this)?.work;
    if (work && readyState(this) === 4) resume(work);
  }
  function onEnd(this: XMLHttpRequest): void {
    const work = calls.get(this)?.work;
    if (work && readyState(this) !== 1) finish(work);
  }
  wrap(XMLHttpRequest.prototype, "open", (original, self, args) => {
    apply(original, self, args);
    const replaced = calls.get(self)?.work;
    if (replaced) cancel(replaced);
    calls.set(self, { method: String(args[0]), url: String(args[1]) });
    listen(self, "readystatechange", onProgress, true);
    listen(self, "loadend", onEnd, true);
  });
  wrap(XMLHttpRequest.prototype, "send", (original, self, args) => {
    const call = calls.get(self);
    if (!call || call.work) return apply(original, self, args);
    call.work = inRealTime(start(call.method, call.url));
    return send(call.work, original, self, args);
  });
}

export function trackRequests(): void {
  trackFetch();
  trackXHR();
}
