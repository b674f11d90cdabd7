// The hook: runs in the app's world before the app, and watches. It also keeps the page's clock, and stands in for the clipboard.
import { ClockEvent } from "../../generated/protocol";
import { HELLO, PROBE } from "../bridge";
import type { Questions } from "../bridge";
import { connect } from "./agent";
import { CustomEvent, dispatch, getter, listen, ownKeys, unbind } from "./builtins";
import { replaceClipboard } from "./clipboard";
import { alignLead, inheritLead, shiftDate } from "./clock";
import { trackCreators } from "./creators";
import { trackFrames } from "./frames";
import { whenLateWorkRuns } from "./late";
import { listensToKeys, takeMarks, trackMarks } from "./marks";
import { awaitRestOfAnswer, trackMessages } from "./messages";
import { trackPlatform } from "./platform";
import { convertReadings } from "./readings";
import { reactHears } from "./react";
import { trackRealTime } from "./realtime";
import { trackRequestsToUser } from "./requested";
import { trackRequests } from "./requests";
import { trackScrolling } from "./scrolling";
import { clockStatus, postponeRepayment, skip } from "./skip";
import { lateTimers, trackTimers } from "./timers";
import { beginStep, catchUp, currentStatus, endStep, noteMutation, numberStep, whenWorkEnds } from "./work";

const detailOf = getter<unknown>(CustomEvent.prototype, "detail");
const relatedTarget = getter<EventTarget>(MouseEvent.prototype, "relatedTarget");
const reinitialise = unbind(MouseEvent.prototype.initMouseEvent);
const { stringify } = JSON;

/** Passes over a toJSON that the app has put on a prototype. */
function asItIs(this: Record<string, unknown>, key: string): unknown {
  return this[key];
}

function serve(hello: Event): void {
  const bus = relatedTarget(hello);
  const say = (type: string, detail?: unknown) => dispatch(bus, new CustomEvent(type, { detail }));
  const answers: { [Q in keyof Questions]: (value: number) => Questions[Q] | void } = {
    begin: beginStep,
    end: endStep,
    status: currentStatus,
    catchUp,
    number: numberStep,
    changed: (toText) => noteMutation(toText === 1),
    late: lateTimers,
    clock: clockStatus,
    skip,
    align: alignLead,
    inUse: postponeRepayment,
    listensToKeys,
    awaitRestOfAnswer,
    reactHears: () => reactHears(relatedTarget(hello) as Node),
    marks: () =>
      takeMarks((node, mark) => {
        reinitialise(hello, "", false, false, window, 0, 0, 0, 0, 0, false, false, false, false, 0, node);
        say("mark", mark);
      }),
  };
  const questions = ownKeys(answers) as (keyof Questions)[];
  for (let i = 0; i < questions.length; i++) {
    const question = questions[i]!;
    listen(bus, question, (event) => say("answer", stringify(answers[question](detailOf(event) as number), asItIs)));
  }
  connect(bus);
  whenWorkEnds(() => say("progress"));
  whenLateWorkRuns((step) => say("lateWork", step));
}

if (dispatchEvent(new Event(PROBE, { cancelable: true }))) {
  listen(window, PROBE, (event) => event.preventDefault());
  listen(window, HELLO, serve, { once: true });
  listen(window, ClockEvent, (event) => shiftDate(detailOf(event) as number));
  inheritLead();
  convertReadings();
  trackMarks();
  trackCreators();
  trackTimers();
  trackFrames();
  trackRealTime();
  trackRequests();
  trackMessages();
  replaceClipboard();
  trackRequestsToUser();
  trackPlatform();
  trackScrolling();
}
