// Code editors that draw their own text, and take keys through a hidden textarea or an EditContext.
import { childrenOf, closest, contains, isElement, isText, marksOf, parentOf } from "./dom";
import { elementOf } from "./ids";
import { makeLine, textUnder } from "./lines";
import type { Line } from "./lines";
import { hasEditContext } from "./roles";
import { sightOf } from "./sight";
import type { Sights } from "./sight";

/** How far above its input an editor's box may be. */
const MOST_LEVELS = 3;

function takesPresses(el: Element): boolean {
  const marks = marksOf(el);
  return el.hasAttribute("onclick") || (marks !== undefined && !marks.has("frameworkRoot") && (marks.has("press") || marks.has("click")));
}

function isConcealed(input: HTMLElement, known: Sights): boolean {
  const sight = sightOf(input, known);
  if (!sight?.visible || !sight.hasArea) return true;
  // It may follow the caret, as large as a letter or a line, under the text that is drawn.
  return sight.position === "absolute" && Number(sight.style.zIndex) < 0;
}

/** The box in which an editor draws, if the element is the hidden input of one. */
export function surfaceOf(el: Element, known: Sights = new Map()): Element | null {
  if (el.localName !== "textarea" && !hasEditContext(el)) return null;
  const input = el as HTMLElement;
  if (input.ariaHidden === "true" || !input.checkVisibility({ visibilityProperty: true })) return null;
  if (getComputedStyle(input).position !== "absolute" || !isConcealed(input, known)) return null;
  for (let outer = parentOf(input), level = 0; outer && outer !== document.body && level < MOST_LEVELS; outer = parentOf(outer), level++) {
    const sight = sightOf(outer, known);
    if (!sight?.visible || !sight.hasArea || sight.position === "static") continue;
    if (takesPresses(outer) || [...outer.children].some((child) => takesPresses(child) && textLayerOf(outer))) return outer;
  }
  return null;
}

const showsCaret = (el: Element) => getComputedStyle(el).cursor === "text";

/** The part of a surface that holds the text, as against its gutter and its menus. */
export function textLayerOf(surface: Element): Element | undefined {
  const queue = [surface];
  for (const el of queue) {
    if (el !== surface && el.localName !== "textarea" && !hasEditContext(el) && el.childElementCount && showsCaret(el)) return el;
    queue.push(...el.children);
  }
  return undefined;
}

/** The lines that an editor has drawn, from the top. It draws only those near its viewport. */
export function drawnCode(surface: Element): string | undefined {
  const layer = textLayerOf(surface);
  if (!layer) return undefined;
  const isBlock = (el: Element) => !getComputedStyle(el).display.startsWith("inline");
  const lines = new Map<Element, string>();
  const stack: Node[] = [layer];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (isElement(node)) {
      if (node.localName === "br") addTo(lines, closest(parentOf(node), isBlock)!, "");
      else if (node.checkVisibility({ visibilityProperty: true }) && getComputedStyle(node).cursor !== "default")
        stack.push(...childrenOf(node).toReversed());
    } else if (isText(node)) addTo(lines, closest(parentOf(node), isBlock)!, node.data);
  }
  return [...lines]
    .map(([line, text]) => ({ top: line.getBoundingClientRect().top, text }))
    .toSorted((a, b) => a.top - b.top)
    .map((line) => line.text)
    .join("\n");
}

function addTo(lines: Map<Element, string>, line: Element, text: string): void {
  lines.set(line, (lines.get(line) ?? "") + text);
}

/** The lines of a surface without its text, which is the value of its input, and with its line numbers on one line. */
export function withoutCode(surface: Element, inner: Line[]): Line[] {
  const layer = textLayerOf(surface);
  if (!layer) return inner;
  const numbers: Line[] = [];
  const keep = (line: Line): Line[] => {
    const isPlain = /^(text|scrollable|clickable)$/.test(line.role);
    if (isPlain && /^[\d ]+$/.test(line.name) && getComputedStyle(line.el).cursor !== "text") numbers.push(line);
    else if (!contains(layer, line.el)) return isPlain && !line.name ? line.children.flatMap(keep) : [line];
    return [];
  };
  const kept = inner.flatMap(keep);
  // As a label, they do not make a clickable of a box around the editor.
  return numbers.length ? [...kept, { ...makeLine(surface, "text", textUnder(numbers), numbers[0]!.inView), isLabel: true }] : kept;
}

/** Says whether the page took the event for itself. */
export function sendClipboardEvent(target: EventTarget, type: string, clipboardData: DataTransfer): boolean {
  return !target.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

/** Offers text as a paste, which an editor takes as it is. The system's clipboard is not touched. Says whether the editor took it. */
export function paste(id: number, text: string): boolean {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  return sendClipboardEvent(elementOf(id), "paste", data);
}

/** The selection as the editor would copy it, or null if it leaves copying to the browser. */
export function copy(id: number): string | null {
  const data = new DataTransfer();
  sendClipboardEvent(elementOf(id), "copy", data);
  return data.types.includes("text/plain") ? data.getData("text/plain").toWellFormed() : null;
}
