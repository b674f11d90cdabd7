// Walks what is drawn, without recursion, and gathers the lines of the tree.
import { childrenOf, isElement, isText, tidy } from "./dom";
import { makeLine } from "./lines";
import type { Line } from "./lines";
import { LONG_LIST, forget, recall, remember } from "./memo";
import { isBuildOverlay } from "./overlays";
import { CELL_ROLES, CONTROL_ROLES, STRUCTURE_ROLES, isEditor, isField, roleOf } from "./roles";
import { markRepeatedRows } from "./rows";
import type { Span } from "./rows";
import { pointerUse, scrollsInside, shape, sortsChildren } from "./shape";
import type { Part } from "./shape";
import { lookAt, pageSight, standInFor } from "./visibility";
import type { Sight } from "./visibility";

/** Their children are fallback or internals, not content. */
const OPAQUE = new Set(["input", "textarea", "select", "iframe", "frame", "canvas", "video", "audio", "object", "progress", "meter", "noscript"]);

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

/** With `restyled`, rows that are off screen and unchanged are taken from the last such walk. */
export function walk(root: Element, restyled?: Set<Node>): Line[] {
  const rootParent = pageSight();
  const met: Element[] = [];
  let lastRecalled = -1;
  const lines: Line[] = [];
  const sights = new Map<Element, Sight | null>();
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

  function takeRecalled(row: Element, parent: Visit): boolean {
    const recalled = recall(row);
    if (!recalled) return false;
    flush();
    const start = lines.length;
    for (const line of recalled) lines.push(line);
    if (recalled.length) parent.spans.push({ el: row, start, end: lines.length });
    lastRecalled = met.length;
    return true;
  }

  function enter(el: Element, parent: Visit | undefined): void {
    if (el.localName === "br") return flush();
    const isRestyled = (parent?.restyled ?? false) || (restyled?.has(el) ?? false);
    const inLongList = restyled !== undefined && parent !== undefined && parent.nodes.length > LONG_LIST;
    if (inLongList && !isRestyled && takeRecalled(el, parent)) return;
    met.push(el);
    let sight = lookAt(el, parent?.sight ?? rootParent);
    if (isField(el) && !(sight?.visible && sight.hasArea)) {
      sight = parent && standInFor(el, sights) ? { ...parent.sight, visible: true, hasArea: true, overflow: "visible" } : null;
    }
    // A dropdown that cannot be typed in may keep its input in a transparent wrapper.
    if (!sight && el.firstElementChild?.matches("input[role=combobox]")) enter(el.firstElementChild, parent);
    if (!sight || isBuildOverlay(el)) return forget(el);
    const role = sight.visible ? roleOf(el) : "";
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
    const opaque = OPAQUE.has(el.localName) || (role === "textbox" && isEditor(el));
    const inControl = parent !== undefined && (parent.inControl || (parent.isControl && !HOLDS_CONTROLS.has(parent.role)));
    stack.push({
      el,
      sight,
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
      nodes: opaque ? [] : childrenOf(el),
      next: 0,
      start: lines.length,
      spans: [],
      restyled: isRestyled,
      firstMet: inLongList ? met.length - 1 : undefined,
    });
  }

  function leave(visit: Visit): void {
    if (visit.breaks) flush();
    else if (visit.sight.display !== "inline" && visit.sight.display !== "contents") run += " ";
    if (visit.spans.length) markRepeatedRows(visit.el, visit.spans, lines);
    if (visit.hasLine) for (const line of shape(visit, lines.splice(visit.start))) lines.push(line);
    if (visit.firstMet !== undefined) {
      if (visit.breaks && !visit.sight.inView && lastRecalled <= visit.firstMet)
        remember(visit.el, met.slice(visit.firstMet), lines.slice(visit.start));
      else forget(visit.el);
    }
    if (lines.length > visit.start) stack.at(-1)?.spans.push({ el: visit.el, start: visit.start, end: lines.length });
  }

  enter(root, undefined);
  for (let visit = stack.at(-1); visit; visit = stack.at(-1)) {
    const node = visit.nodes[visit.next++];
    if (!node) leave(stack.pop()!);
    else if (isElement(node)) enter(node, visit);
    else if (isText(node) && visit.sight.visible) {
      run += node.data;
      if (!runOwner && run.trim()) runOwner = visit;
    }
  }
  flush();
  return lines;
}
