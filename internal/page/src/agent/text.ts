// The page's visible text, as one would copy it.
import { areaOf, isEmpty } from "./clip";
import { asDrawn, childrenOf, isElement, isText, parentOf, syncMarks, tidy } from "./dom";
import { fallbackRows } from "./graphics";
import { elementOf, lend } from "./ids";
import { drawnOrder } from "./order";
import { isBuildOverlay } from "./overlays";
import { drawnContent } from "./pseudo";
import { isField, isToggle } from "./roles";
import { valueOf } from "./states";
import { lookAt, pageSight, sightOf } from "./sight";
import type { Sight, Sights } from "./sight";

const NO_TEXT = new Set(["head", "script", "style", "noscript", "template", "canvas", "video", "audio", "textarea"]);

/** A field shows text only where it is a button or a dropdown; what was typed is its value. */
function textOfField(el: Element): string {
  const isButton = el instanceof HTMLInputElement && /^(button|submit|reset)$/.test(el.type);
  return !isToggle(el) && (isButton || el instanceof HTMLSelectElement) ? ` ${valueOf(el)} ` : "";
}

function separator(el: Element, sight: Sight): string {
  if (el.localName === "br") return "\n";
  if (sight.display === "inline" || sight.display === "contents") return "";
  return sight.display === "table-cell" || sight.display.startsWith("inline") ? " " : "\n";
}

function inDrawnOrder(el: Element, children: Node[], sight: Sight): Node[] {
  // Only flex and grid boxes, and scripts that write styles, move children about.
  if (el.childElementCount < 2 || !(/flex|grid/.test(sight.display) || el.lastElementChild!.hasAttribute("style"))) return children;
  const placed = children.filter(isElement).map((child) => ({ el: child, box: areaOf(child) }));
  const sized = placed.filter(({ box }) => !isEmpty(box));
  const ordered = drawnOrder(sized, sight);
  if (!ordered) return children;
  const replacements = new Map<Node, Node>(sized.map((item, i) => [item.el, ordered[i]!.el]));
  return children.map((child) => replacements.get(child) ?? child);
}

/** What a reading of the whole page gathers besides. */
interface Extras {
  frames: Element[];
  /** Text that CSS draws in another case, as it is drawn. */
  recased: string[];
  /** Unless it is empty, the reading ends once it has met this text. */
  enough: string;
}

export function visibleText(root: Element, includeHidden = false, known?: Sights, extras?: Extras): string {
  const parent = parentOf(root);
  const outer = parent ? sightOf(parent, known) : pageSight();
  if (!outer) return "";
  const parts: string[] = [];
  const stack: ([Node, Sight] | string)[] = [[root, outer]];
  for (let item = stack.pop(); item !== undefined; item = stack.pop()) {
    if (typeof item === "string") {
      parts.push(item);
      continue;
    }
    const [node, above] = item;
    const sight = isElement(node) && node !== document.documentElement ? (lookAt(node, above) ?? (includeHidden ? above : null)) : above;
    if (!sight) continue;
    if (isText(node) && (sight.visible || includeHidden)) {
      parts.push(node.data.replace(/\s+/g, " "));
      const drawn = extras && node.data.trim() ? asDrawn(node.data, sight.style) : node.data;
      if (drawn !== node.data) extras!.recased.push(drawn);
      if (extras?.enough && tidy(parts.at(-1)!).includes(extras.enough)) break;
    }
    if (!isElement(node)) continue;
    if (node.localName === "canvas" && sight.visible) for (const row of fallbackRows(node)) parts.push(`\n${row.cells.join(" ")}\n`);
    if (NO_TEXT.has(node.localName) || isBuildOverlay(node)) continue;
    if (node instanceof HTMLIFrameElement) {
      if (includeHidden || (sight.visible && sight.hasArea)) extras?.frames.push(node);
      continue;
    }
    if (isField(node)) {
      if (sight.visible) parts.push(textOfField(node));
      continue;
    }
    const gap = separator(node, sight);
    parts.push(gap, sight.visible ? drawnContent(node, "::before") : "");
    stack.push(gap, sight.visible ? drawnContent(node, "::after") : "");
    const children = includeHidden && node.localName === "details" ? [...node.childNodes] : childrenOf(node);
    const ordered = extras?.enough ? children : inDrawnOrder(node, children, sight);
    for (let i = ordered.length - 1; i >= 0; i--) stack.push([ordered[i]!, sight]);
  }
  return parts.join("").split("\n").map(tidy).filter(Boolean).join("\n");
}

/** The text of an element, or of the page when `id` is 0. */
export function text(id: number, includeHidden: boolean, enough: string) {
  syncMarks();
  const root = id ? elementOf(id) : document.documentElement;
  const extras: Extras = { frames: [], recased: [], enough };
  return {
    text: root ? visibleText(root, includeHidden, undefined, extras) : "",
    recased: tidy(extras.recased.join(" ")),
    frames: extras.frames.map(lend),
  };
}
