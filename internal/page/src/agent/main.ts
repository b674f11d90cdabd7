// The agent: runs in an isolated world of every frame, gathers facts and watches. The daemon decides.
import type { Calls, Request, Response, StepCalls } from "../../generated/protocol";
import { addressOf } from "./address";
import { anchorOf } from "./anchor";
import { offerPaste, watchClipboard } from "./clipboard";
import { astroMakers } from "./astro";
import { approach, settleAndRead } from "./combined";
import { coverSecrets, keepSecretsCovered, secretFields } from "./cover";
import { descendants, syncMarks } from "./dom";
import { listPoint, noteBeforeOpening, openOptions, shownChoice } from "./dropdown";
import { copy, paste } from "./editors";
import { emit } from "./emit";
import { failureOf } from "./failure";
import { blur, field, focus, focusedField, nativeOptions, selectNative, setValue, showPicker, valuesFrom } from "./fields";
import { installGuard } from "./guard";
import { ask, onLateWork } from "./hook";
import { elementOf, idOf } from "./ids";
import { around, boxOf, endScreenshot, frameOrigin, inspect, prepareForScreenshot } from "./inspect";
import { defects } from "./layout/watch";
import { showMarker } from "./marker";
import { dropPoint, isDraggable, throughFrame } from "./pointer";
import { matchAt, matchByID, query } from "./query";
import { nextFrame } from "./schedule";
import { scroll, scrollIntoView } from "./scroll";
import { begin, catchUp, end } from "./settle";
import { snapshot } from "./snapshot";
import { guardSockets } from "./sockets";
import { readStorage, writeStorage } from "./storage";
import { text } from "./text";
import { toolkit } from "./toolkit";
import { beginUnfolding, extent, scrollBack, sweep } from "./unfold";
import { nextChange, startWatching, watchDocument } from "./watch";

const calls: Calls & StepCalls = {
  snapshot,
  begin,
  catchUp,
  settle: settleAndRead,
  end,
  nextFrame,
  nextChange,
  query,
  matchAt,
  matchByID,
  approach,
  dropPoint,
  isDraggable,
  throughFrame,
  text,
  field,
  focusedField,
  focus,
  blur,
  setValue,
  valuesFrom,
  paste,
  copy,
  offerPaste,
  nativeOptions,
  selectNative,
  noteBeforeOpening,
  openOptions,
  listPoint,
  shownChoice,
  scroll,
  scrollIntoView,
  inspect,
  defects,
  frameOrigin,
  prepareForScreenshot,
  beginUnfolding,
  scrollBack,
  extent,
  sweep,
  coverSecrets,
  secretFields,
  around,
  showMarker,
  endScreenshot,
  astroMakers,
  readStorage,
  writeStorage,
  boxes: (ids) => (ids ?? []).map(boxOf),
  address: (id) => addressOf(elementOf(id)),
  anchor: (id) => anchorOf(elementOf(id), "itself"),
  idsInside: (id) => [elementOf(id), ...descendants(elementOf(id))].map(idOf),
};

async function answer({ name, args, endedStep }: Request): Promise<Response> {
  try {
    watchDocument();
    ask("inUse");
    if (endedStep !== null) end(endedStep);
    const run = calls[name as keyof typeof calls] as (...values: unknown[]) => unknown;
    return { value: (await run(...args)) ?? undefined };
  } catch (thrown) {
    return { error: failureOf(thrown) };
  }
}

const call = async (request: string) => JSON.stringify(await answer(JSON.parse(request)));

if (!("agentBrowser" in globalThis)) {
  Object.assign(globalThis, {
    agentBrowser: { call, elementOf, showPicker, keepSecretsCovered, toolkit, extend: (more: object) => Object.assign(calls, more) },
  });
  guardSockets();
  installGuard();
  watchClipboard();
  startWatching();
  onLateWork((step) => emit("lateWork", String(step)));
  syncMarks();
}
