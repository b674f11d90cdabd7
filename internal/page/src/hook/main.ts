// The hook: runs in the app's world before the app, watches, and changes no behaviour.
import { ClockEvent } from "../../generated/protocol";
import { HELLO, PROBE } from "../bridge";
import type { Questions } from "../bridge";
import { CustomEvent, dispatch, getter, listen, unbind } from "./builtins";
import { shiftClock } from "./clock";
import { listensToKeys, takeMarks, trackMarks } from "./marks";
import { trackMessages } from "./messages";
import { trackPlatform } from "./platform";
import { trackRequests } from "./requests";
import { trackTimers } from "./timers";
import { beginStep, cause, currentStatus, endStep, whenIdle } from "./work";

const detailOf = getter<keyof Questions>(CustomEvent.prototype, "detail");
const relatedTarget = getter<EventTarget>(MouseEvent.prototype, "relatedTarget");
const reinitialise = unbind(MouseEvent.prototype.initMouseEvent);

function serve(hello: Event): void {
  const bus = relatedTarget(hello);
  const say = (type: string, detail?: unknown) => dispatch(bus, new CustomEvent(type, { detail }));
  const answers: { [Q in keyof Questions]: () => Questions[Q] | void } = {
    begin: beginStep,
    end: endStep,
    status: currentStatus,
    cause,
    listensToKeys,
    // Dispatching would hide a node inside a shadow root, so the spent hello event carries it instead.
    marks: () =>
      takeMarks((node, mark) => {
        reinitialise(hello, "", false, false, window, 0, 0, 0, 0, 0, false, false, false, false, 0, node);
        say("mark", mark);
      }),
  };
  listen(bus, "ask", (question) => say("answer", answers[detailOf(question)]()));
  whenIdle(() => say("idle"));
}

if (dispatchEvent(new Event(PROBE, { cancelable: true }))) {
  listen(window, PROBE, (event) => event.preventDefault());
  listen(window, HELLO, serve, { once: true });
  listen(window, ClockEvent, (event) => shiftClock(+detailOf(event)));
  trackMarks();
  trackTimers();
  trackRequests();
  trackMessages();
  trackPlatform();
}
