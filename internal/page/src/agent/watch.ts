// Watches the DOM for change, and decides whether the step under way had an effect.
import { keepAstroSources } from "./astro";
import { forgetSigns, noteSigns, saysBusy } from "./busy";
import { closest, findRoots, focusedElement, isElement, onMarked, onShadowRoot, syncMarks } from "./dom";
import { emit } from "./emit";
import { answerHook, ask } from "./hook";
import { noteLayoutChanges, watchLateChanges } from "./layout/changes";
import { checkLiveRegions, checkLiveRegionsSoon } from "./live";
import { forgetRows, noteMutations, touch } from "./memo";
import { describe, nameOf } from "./names";
import { isEditor, isField } from "./roles";
import { isSecret } from "./secrets";
import { isOpen } from "./states";

/** More changes than this are an effect, whatever they are. */
const MOST_WEIGHED = 200;
/** A node that has changed by itself this often says nothing of a step, unless input surely changed it. */
const RESTLESS = 3;
/** What kits add to a control merely because it was pointed at, pressed or focused. */
const COSMETIC = /[^\s;]*(hover|focus|ripple|wave|animating)[^\s;]*/gi;
const RIPPLE = '[class*="ripple" i], [class*="wave" i]';
const WATCHED = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };

const observer = new MutationObserver(onMutations);
/** How often each node has changed by itself, as a clock does. */
const unprompted = new WeakMap<Node, number>();
const restyledAt = new WeakMap<Node, number>();
const waiters = new Set<() => void>();

let watched: Document | undefined;
let changed = true;
let rootsKnown = false;
let loaded = false;
let handlingInput = false;
let step: { records: MutationRecord[]; effect: boolean; stored: string; url: string; focused: Element | null; picker: Element | null } | undefined;

/** Counters that settling compares from one moment to the next. */
export const tally = { mutations: 0, scrolls: 0 };

const hasText = (node: Node) => !/^(STYLE|SCRIPT|#comment)$/.test(node.nodeName) && /\S/.test(node.textContent ?? "");

function changesText({ type, target, addedNodes, removedNodes }: MutationRecord): boolean {
  if (type === "attributes" || document.head?.contains(target)) return false;
  return type === "characterData" || [...addedNodes, ...removedNodes].some(hasText);
}

function onMutations(records: MutationRecord[]): void {
  if (!records.length) return;
  changed = true;
  rootsKnown &&= !records.some((record) => record.addedNodes.length);
  noteMutations(records);
  keepAstroSources(records);
  noteLayoutChanges(records);
  checkLiveRegionsSoon(records);
  for (const wake of waiters) wake();
  const traced = ask("changed", +records.some(changesText)) ?? "unknown";
  const inBackground = traced === "background" || (!step && loaded);
  const isDirect = traced === "step" || handlingInput;
  if (!inBackground) tally.mutations++;
  if (!inBackground) noteSigns(records);
  if (step && !inBackground && records.length + step.records.length > MOST_WEIGHED) step.effect = true;
  for (const record of records.slice(0, MOST_WEIGHED)) {
    const times = unprompted.get(record.target) ?? 0;
    if (inBackground) {
      unprompted.set(record.target, times + 1);
      if (record.type === "attributes") restyledAt.set(record.target, performance.now());
    } else if (step && !step.effect && (isDirect || times < RESTLESS)) step.records.push(record);
  }
}

/** Whether the DOM may have changed since the last snapshot. */
export function hasChanged(): boolean {
  syncMarks();
  onMutations(observer.takeRecords());
  return changed;
}

/** Makes sure that every shadow root is known and watched. */
export function watchAllRoots(): void {
  if (hasChanged() && !rootsKnown) findRoots();
  rootsKnown = true;
}

export function takeChanged(): boolean {
  const was = hasChanged();
  changed = false;
  return was;
}

export const wasJustRestyled = (el: Element) => performance.now() - (restyledAt.get(el) ?? -Infinity) < 100;

/** Resolves at the next change, or after `ms`: styles can change with no mutation. */
export function nextChange(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      waiters.delete(wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    waiters.add(wake);
  });
}

function stored(): string {
  try {
    return JSON.stringify([localStorage, sessionStorage, document.cookie]);
  } catch {
    return ""; // A sandboxed frame has no storage.
  }
}

/** The picker of a select or a date field opens with no change to the DOM. */
const openPicker = () => closest(focusedElement(), (el) => isField(el) && isOpen(el));

export function beginWatching(): void {
  onMutations(observer.takeRecords());
  forgetSigns();
  step = { records: [], effect: false, stored: stored(), url: location.href, focused: focusedElement(), picker: openPicker() };
}

export function endWatching(): void {
  step = undefined;
  loaded = true;
}

/** What kits draw on a pressed control, or an empty box around that. */
export function isDecoration(node: Node): boolean {
  if (!isElement(node) || node.textContent || node.matches(":not(div, span)") || node.querySelector(":not(div, span)")) return false;
  return node.matches(RIPPLE) || node.querySelector(RIPPLE) !== null;
}

function isRealChange(record: MutationRecord, seen: Map<Node, Set<string>>): boolean {
  const { target, attributeName } = record;
  // CSS-in-JS adds the styles of a ripple on the first click.
  const addsStyle = !attributeName && (target.nodeName === "STYLE" || (target === document.head && record.addedNodes[0]?.nodeName === "STYLE"));
  if (!target.isConnected || addsStyle || isDecoration(target)) return false;
  if (record.type === "characterData") return true;
  if (!attributeName) {
    const moved = [...record.addedNodes, ...record.removedNodes];
    return moved.some(
      (node) =>
        !isDecoration(node) && !(isElement(node) && !node.isConnected && !node.hasChildNodes() && node.matches("div, span") && wasAdded(node)),
    );
  }
  // Only the first record of an attribute holds its value from before the step.
  const attributes = seen.get(target) ?? new Set();
  if (attributes.has(attributeName)) return false;
  seen.set(target, attributes.add(attributeName));
  const meaning = (value: string | null) =>
    (value ?? (attributeName === "class" || attributeName === "style" ? "" : "\0")).replace(COSMETIC, "").replace(/\s+/g, "");
  return attributeName.replace(COSMETIC, "") !== "" && meaning(record.oldValue) !== meaning((target as Element).getAttribute(attributeName));
}

const wasAdded = (node: Node) => step!.records.some((record) => [...record.addedNodes].includes(node));

export function hadEffect(): boolean {
  hasChanged();
  if (!step) return true; // The step loaded this document.
  const seen = new Map<Node, Set<string>>();
  const focused = focusedElement();
  const enteredField =
    focused !== step.focused && focused !== null && (isEditor(focused) || (isField(focused) && !/button|submit|reset/.test(focused.type)));
  step.effect ||= step.records.some((record) => isRealChange(record, seen)) || enteredField || location.href !== step.url;
  step.effect ||= openPicker() !== step.picker;
  // What is drawn on a canvas cannot be watched.
  return step.effect || stored() !== step.stored || document.getElementsByTagName("canvas").length > 0;
}

export function noteEffect(): void {
  changed = true;
  if (step) step.effect = true;
}

function onInput(event: Event): void {
  noteEffect();
  const field = event.composedPath()[0] as Element;
  if (isSecret(field)) emit("secret", (field as HTMLInputElement).value);
}

function onInvalid(event: Event): void {
  const field = event.target as HTMLInputElement;
  // An app that only asks whether its form is valid fires this too, but then nothing takes the focus.
  queueMicrotask(() =>
    setTimeout(() => {
      const focused = focusedElement() as HTMLInputElement | null;
      const blocked = !field.checkVisibility() || (focused?.form === field.form && focused?.validity?.valid === false);
      if (blocked) emit("invalid", `${JSON.stringify(nameOf(field) || field.name || describe(field))}: ${JSON.stringify(field.validationMessage)}`);
    }),
  );
  noteEffect();
}

function onClick(event: Event): void {
  if (event.target instanceof HTMLInputElement && event.target.type === "file") emit("chooser");
}

function onUserEvent(event: Event): void {
  if (!event.isTrusted) return;
  // However long its handlers take, what they change is seen before the next task.
  handlingInput = true;
  setTimeout(() => (handlingInput = false));
}

function onScroll(): void {
  tally.scrolls++;
  noteEffect();
}

/** Safe to repeat, which matters since document.open() drops every listener. */
export function listenTo(root: EventTarget): void {
  for (const type of ["input", "change", "toggle", "reset", "copy", "cut", "fullscreenchange"]) root.addEventListener(type, onInput, true);
  for (const type of ["pointerover", "pointerdown", "click", "keydown"]) root.addEventListener(type, onUserEvent, true);
  root.addEventListener("click", onClick, true);
  root.addEventListener("invalid", onInvalid, true);
  root.addEventListener("scroll", onScroll, { capture: true, passive: true });
}

/** The parser would make a record of every node, so the document is watched only once it has been parsed or is asked about. */
export function watchDocument(): void {
  // A new window keeps its scripts when its first page replaces the blank one.
  if (watched === document) return;
  watched = document;
  changed = true;
  observer.observe(document, WATCHED);
  watchLateChanges(document);
  tally.mutations++;
  checkLiveRegionsSoon([]);
}

export function startWatching(): void {
  if (document.readyState === "loading") document.addEventListener("readystatechange", watchDocument);
  else watchDocument();
  listenTo(window);
  answerHook("saysBusy", saysBusy);
  addEventListener("resize", forgetRows);
  onMarked((node, changedState) => {
    touch(node);
    if (changedState) noteEffect();
  });
  onShadowRoot((root) => {
    changed = true;
    touch(root);
    observer.observe(root, WATCHED);
    listenTo(root);
    watchLateChanges(root);
  });
  window.navigation?.addEventListener("navigate", (event) => {
    watchDocument();
    checkLiveRegions();
    if (event.downloadRequest !== null) emit("download");
  });
}
