// Walks what is drawn, without recursion, and gathers the lines of the tree.
import { childrenOf, isElement, isText, parentOf, tidy } from "./dom";
import { surfaceOf, withoutCode } from "./editors";
import { fallbackLines } from "./graphics";
import { makeLine } from "./lines";
import type { Line } from "./lines";
import { forget, isLongList, recall, remember } from "./memo";
import { drawnOrder } from "./order";
import { isBuildOverlay } from "./overlays";
import { drawnContent } from "./pseudo";
import { CELL_ROLES, CONTROL_ROLES, STRUCTURE_ROLES, hasEditContext, isEditor, isField, roleOf } from "./roles";
import { markRepeatedRows } from "./rows";
import type { Span } from "./rows";
import { pointerUse, scrollsInside, shape, sortsChildren } from "./shape";
import type { Part } from "./shape";
import { lookAt, pageSight, sightOf } from "./sight";
import { isVisible, standInFor } from "./visibility";
import { isOpen } from "./states";
import type { Sight, Sights } from "./sight";

/** Their children are fallback or internals, not content. */
export const OPAQUE = new Set([
  "input",
  "textarea",
  "select",
  "iframe",
  "frame",
  "canvas",
  "video",
  "audio",
  "object",
  "progress",
  "meter",
  "noscript",
]);

const EMBEDDED_CONTROL = "a[href], button, input, select, [role=button], [role=checkbox]";

const HOLDS_CONTROLS = new Set(["listbox", "combobox", "treeitem"]);

interface Visit extends Part {
  nodes: Node[];
  next: number;
  /** Where its lines begin in `lines`. */
  start: number;
  /** Its text is not joined to the text around it. */
  breaks: boolean;
  inLabel: boolean;
  spans: Span[];
  /** Its styles may have changed since the last walk. */
  restyled: boolean;
  /** For a row of a long list: where its elements begin among those met. */
  firstMet: number | undefined;
}

/** The options of a select are drawn by the page only where its picker is styled, and open. */
const showsOptions = (el: Element, sight: Sight): el is HTMLSelectElement =>
  el.localName === "select" && isOpen(el) && sight.style.appearance === "base-select";

/** Moves the lines of an element's children into the order in which those are drawn. */
function reorder({ spans, sight }: Visit, lines: Line[]): void {
  const ordered = drawnOrder(spans, sight);
  if (!ordered) return;
  const first = spans[0]!.start;
  const old = lines.splice(first);
  const gaps = spans.map((span, i) => old.slice(span.end - first, (spans[i + 1]?.start ?? Infinity) - first));
  ordered.forEach((span, i) => {
    const start = lines.length;
    for (let at = span.start; at < span.end; at++) lines.push(old[at - first]!);
    spans[i] = { ...span, start, end: lines.length };
    for (const line of gaps[i]!) lines.push(line);
  });
}

/** With `restyled`, rows that are off screen and unchanged are taken from the last such walk. `see` is told of each other element that is drawn. */
export function walk(root: Element, restyled?: Set<Node>, see?: (el: Element, sight: Sight, depth: number) => void): Line[] {
  const above = parentOf(root);
  const rootParent = (above && sightOf(above)) ?? pageSight();
  const surfaces = new Set<Element | null>();
  const met: Element[] = [];
  let lastRecalled = -1;
  const lines: Line[] = [];
  const sights: Sights = new Map();
  const stack: Visit[] = [];
  let run = "";
  let runOwner: Visit | undefined;

  function flush(): void {
    const text = run && tidy(run);
    if (text) {
      const line = makeLine(runOwner!.el, "text", text, runOwner!.sight.inView);
      line.isLabel = runOwner!.inLabel;
      lines.push(line);
    }
    run = "";
    runOwner = undefined;
  }

  function addText(text: string, owner: Visit): void {
    run += text;
    if (!runOwner && text.trim()) runOwner = owner;
  }

  function takeRecalled(row: Element, parent: Visit): boolean {
    const recalled = recall(row, parent.sight.clip);
    if (!recalled) return false;
    flush();
    const start = lines.length;
    for (const line of recalled.lines) lines.push(line);
    if (lines.length > start) parent.spans.push({ el: row, box: recalled.box, start, end: lines.length });
    lastRecalled = met.length;
    return true;
  }

  function enter(el: Element, parent: Visit | undefined): void {
    if (el.localName === "br") return flush();
    const isRestyled = (parent?.restyled ?? false) || (restyled?.has(el) ?? false);
    const inLongList = restyled !== undefined && parent !== undefined && isLongList(parent.nodes.length);
    if (inLongList && !isRestyled && takeRecalled(el, parent)) return;
    met.push(el);
    let sight = el === document.documentElement ? rootParent : lookAt(el, parent?.sight ?? rootParent);
    const drawn = sight;
    if (!(sight?.visible && sight.hasArea) && (isField(el) || hasEditContext(el))) {
      const standIn = standInFor(el, sights);
      const seen = standIn && parent && (sightOf(standIn, sights) ?? parent.sight);
      if (seen || isField(el)) sight = seen ? { ...seen, display: "block", visible: true, hasArea: true, overflow: "visible" } : null;
    }
    // A dropdown that cannot be typed in may keep its input in a transparent wrapper.
    if (!sight && el.firstElementChild?.matches("input[role=combobox]")) enter(el.firstElementChild, parent);
    if (!sight || isBuildOverlay(el)) return forget(el);
    if (drawn) see?.(el, drawn, stack.length);
    let role = sight.visible || sight.cutOffBy ? roleOf(el) : "";
    // A list or a dialog whose own box is cut off may still have content that is not.
    if (!sight.visible && !STRUCTURE_ROLES.has(role)) role = "";
    if (!sight.hasArea && CONTROL_ROLES.has(role) && !isVisible(el, sights)) role = "";
    if (role === "textbox") surfaces.add(surfaceOf(el, sights));
    const isControl = CONTROL_ROLES.has(role);
    const cursor = sight.style.cursor;
    const inLabel = (parent?.inLabel ?? false) || (el.localName === "label" && ((el as HTMLLabelElement).control !== null || el.id !== ""));
    const use = sight.visible && !isControl && !inLabel ? pointerUse(el, cursor, parent) : "";
    const scrolls = scrollsInside(el, sight);
    const hasLine = isControl || use !== "" || scrolls || STRUCTURE_ROLES.has(role) || CELL_ROLES.has(role);
    const display = sight.display;
    const breaks = hasLine || inLabel !== parent?.inLabel || !(display.startsWith("inline") || display === "contents");
    if (breaks) flush();
    else if (display !== "inline" && display !== "contents") run += " ";
    const opaque = OPAQUE.has(el.localName) || (role === "textbox" && isEditor(el) && !el.querySelector(EMBEDDED_CONTROL));
    const inControl = parent !== undefined && (parent.inControl || (parent.isControl && !HOLDS_CONTROLS.has(parent.role)));
    const hasPicker = showsOptions(el, sight);
    const visit: Visit = {
      el,
      sight: hasPicker ? { ...sight, clip: pageSight().clip } : sight,
      inert: el.hasAttribute("inert") || (parent?.inert === true && !el.matches("dialog:modal")),
      role,
      isControl,
      inControl,
      cursor,
      use,
      scrolls,
      sorts: sortsChildren(el),
      hasLine,
      breaks,
      inLabel,
      nodes: hasPicker ? [...el.options] : opaque ? [] : childrenOf(el),
      next: 0,
      start: lines.length,
      spans: [],
      restyled: isRestyled,
      firstMet: inLongList ? met.length - 1 : undefined,
    };
    stack.push(visit);
    if (role === "canvas" && sight.hasArea) lines.push(...fallbackLines(el, sight.inView));
    if (sight.visible && !opaque) addText(drawnContent(el, "::before"), visit);
  }

  function leave(visit: Visit): void {
    if (visit.sight.visible && !OPAQUE.has(visit.el.localName) && visit.role !== "textbox") addText(drawnContent(visit.el, "::after"), visit);
    if (visit.breaks) flush();
    else if (visit.sight.display !== "inline" && visit.sight.display !== "contents") run += " ";
    if (visit.spans.length > 1) reorder(visit, lines);
    if (visit.spans.length) markRepeatedRows(visit.el, visit.spans, lines);
    if (surfaces.has(visit.el)) lines.push(...withoutCode(visit.el, lines.splice(visit.start)));
    else if (visit.hasLine) for (const line of shape(visit, lines.splice(visit.start))) lines.push(line);
    if (visit.firstMet !== undefined) {
      if (visit.breaks && !visit.sight.inView && !visit.sight.cutOffBy && lastRecalled <= visit.firstMet)
        remember(visit.el, visit.sight.box, met.slice(visit.firstMet), lines.slice(visit.start));
      else forget(visit.el);
    }
    if (lines.length > visit.start) stack.at(-1)?.spans.push({ el: visit.el, box: visit.sight.box, start: visit.start, end: lines.length });
  }

  enter(root, undefined);
  for (let visit = stack.at(-1); visit; visit = stack.at(-1)) {
    const node = visit.nodes[visit.next++];
    if (!node) leave(stack.pop()!);
    else if (isElement(node)) enter(node, visit);
    else if (isText(node) && visit.sight.visible) addText(node.data, visit);
  }
  flush();
  return lines;
}
