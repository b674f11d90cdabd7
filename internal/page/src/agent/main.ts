// The agent: runs in an isolated world of every frame, gathers facts and watches. The daemon decides.
import { addressOf } from "./address";
import { approach, settleAndLook } from "./combined";
import { descendants, syncMarks } from "./dom";
import { listPoint, noteBeforeOpening, openOptions, shownChoice } from "./dropdown";
import { blur, field, focus, focusedField, nativeOptions, selectNative, setValue, showPicker } from "./fields";
import { installGuard } from "./guard";
import { elementOf, idOf } from "./ids";
import { boxOf, frameOrigin, inspect, prepareForPicture } from "./inspect";
import { dropPoint, throughFrame } from "./pointer";
import { matchAt, matchByID, query } from "./query";
import { scroll, scrollIntoView } from "./scroll";
import { begin, end, nextFrame } from "./settle";
import { snapshot } from "./snapshot";
import { readStorage, writeStorage } from "./storage";
import { text } from "./text";
import { nextChange, startWatching, watchDocument } from "./watch";

const calls = {
  snapshot,
  begin,
  settleAndLook,
  end,
  nextFrame,
  nextChange,
  query,
  matchAt,
  matchByID,
  approach,
  dropPoint,
  throughFrame,
  text,
  field,
  focusedField,
  focus,
  blur,
  setValue,
  nativeOptions,
  selectNative,
  noteBeforeOpening,
  openOptions,
  listPoint,
  shownChoice,
  scroll,
  scrollIntoView,
  inspect,
  frameOrigin,
  prepareForPicture,
  readStorage,
  writeStorage,
  boxesOf: (ids: number[]) => ids.map(boxOf),
  addressOf: (id: number) => addressOf(elementOf(id)),
  idsInside: (id: number) => [elementOf(id), ...descendants(elementOf(id))].map(idOf),
};

async function call(request: string): Promise<string> {
  const [name, args, endedStep] = JSON.parse(request) as [keyof typeof calls, unknown[], number | null];
  watchDocument();
  if (endedStep !== null) end(endedStep);
  const run = calls[name] as (...values: unknown[]) => unknown;
  return JSON.stringify((await run(...args)) ?? null);
}

if (!("agentBrowser" in globalThis)) {
  Object.assign(globalThis, { agentBrowser: { call, elementOf, showPicker } });
  installGuard();
  startWatching();
  syncMarks();
}
