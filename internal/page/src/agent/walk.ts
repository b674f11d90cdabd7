// Walks what is drawn, without recursion, and gathers the lines of the tree.
import { childrenOf, isElement, isText, tidy } from "./dom";
import { makeLine } from "./lines";
import type { Line } from "./lines";
import { isBuildOverlay } from "./overlays";
import { CELL_ROLES, CONTROL_ROLES, STRUCTURE_ROLES, isEditor, isField, roleOf } from "./roles";
import { markRepeatedRows } from "./rows";
import type { Span } from "./rows";
import { pointerUse, scrollsInside, shape } from "./shape";
import type { Part } from "./shape";
import { lookAt, pageSight, standInFor } from "./visibility";
import type { Sight } from "./visibility";

/** Their children are fallback or internals, not content. */
const OPAQUE = new Set(["input", "textarea", "select", "iframe", "frame", "canvas", "video", "audio", "object", "progress", "meter", "noscript"]);

interface Visit extends Part {
  nodes: Node[];
  next: number;
  /** Where its lines begin in `lines`. */
  start: number;
  /** Its text is not joined to the text around it. */
  breaks: boolean;
  inLabel: boolean;
  spans: Span[];
}

export function walk(root: Element, rootParent: Sight = pageSight()): Line[] {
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

  function enter(el: Element, parent: Visit | undefined): void {
    if (el.localName === "br") return flush();
    let sight = lookAt(el, parent?.sight ?? rootParent);
    if (isField(el) && !(sight?.visible && sight.hasArea)) {
      sight = parent && standInFor(el, sights) ? { ...parent.sight, visible: true, hasArea: true, overflow: "visible" } : null;
    }
    if (!sight || isBuildOverlay(el)) return;
    const role = sight.visible ? roleOf(el) : "";
    const isControl = CONTROL_ROLES.has(role);
    const cursor = sight.style.cursor;
    const inLabel = (parent?.inLabel ?? false) || (el.localName === "label" && (el as HTMLLabelElement).control !== null);
    const use = sight.visible && !isControl && !inLabel ? pointerUse(el, cursor, parent) : "";
    const scrolls = scrollsInside(el, sight);
    const hasLine = isControl || use !== "" || scrolls || STRUCTURE_ROLES.has(role) || CELL_ROLES.has(role);
    const display = sight.display;
    const breaks = hasLine || inLabel !== parent?.inLabel || !(display.startsWith("inline") || display === "contents");
    if (breaks) flush();
    else if (display !== "inline" && display !== "contents") run += " ";
    const opaque = OPAQUE.has(el.localName) || (role === "textbox" && isEditor(el));
    const inControl = parent !== undefined && (parent.inControl || (parent.isControl && !/^(listbox|combobox|treeitem)$/.test(parent.role)));
    stack.push({
      el,
      sight,
      role,
      isControl,
      inControl,
      cursor,
      use,
      scrolls,
      hasLine,
      breaks,
      inLabel,
      nodes: opaque ? [] : childrenOf(el),
      next: 0,
      start: lines.length,
      spans: [],
    });
  }

  function leave(visit: Visit): void {
    if (visit.breaks) flush();
    else if (visit.sight.display !== "inline" && visit.sight.display !== "contents") run += " ";
    if (visit.spans.length) markRepeatedRows(visit.el, visit.spans, lines);
    if (visit.hasLine) for (const line of shape(visit, lines.splice(visit.start))) lines.push(line);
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
