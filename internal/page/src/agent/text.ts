// The page's visible text, as one would copy it.
import { asDrawn, childrenOf, isElement, isText, parentOf, syncMarks, tidy } from "./dom";
import { elementOf, lend } from "./ids";
import { isBuildOverlay } from "./overlays";
import { isField, isToggle } from "./roles";
import { valueOf } from "./states";
import { lookAt, pageSight, sightOf } from "./visibility";
import type { Sight } from "./visibility";

const NO_TEXT = new Set(["script", "style", "noscript", "template", "canvas", "video", "audio", "textarea"]);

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

/** What a reading of the whole page gathers besides. */
interface Extras {
  frames: Element[];
  /** Text that CSS draws in another case, as it is drawn. */
  recased: string[];
  /** Unless it is empty, the reading ends once it has met this text. */
  enough: string;
}

export function visibleText(root: Element, includeHidden = false, extras?: Extras): string {
  const parent = parentOf(root);
  const outer = parent ? sightOf(parent) : pageSight();
  if (!outer) return "";
  const parts: string[] = [];
  const stack: ([Node, Sight] | string)[] = [[root, outer]];
  for (let item = stack.pop(); item !== undefined; item = stack.pop()) {
    if (typeof item === "string") {
      parts.push(item);
      continue;
    }
    const [node, above] = item;
    if (isText(node) && (above.visible || includeHidden)) {
      parts.push(node.data.replace(/\s+/g, " "));
      const drawn = extras && node.data.trim() ? asDrawn(node.data, above.style) : node.data;
      if (drawn !== node.data) extras!.recased.push(drawn);
      if (extras?.enough && tidy(parts.at(-1)!).includes(extras.enough)) break;
    }
    if (!isElement(node) || NO_TEXT.has(node.localName) || isBuildOverlay(node)) continue;
    const sight = lookAt(node, above) ?? (includeHidden ? above : null);
    if (!sight) continue;
    if (node instanceof HTMLIFrameElement) {
      if (includeHidden || (sight.visible && sight.hasArea)) extras?.frames.push(node);
      continue;
    }
    if (isField(node)) {
      if (sight.visible) parts.push(textOfField(node));
      continue;
    }
    const gap = separator(node, sight);
    parts.push(gap);
    stack.push(gap);
    const children = includeHidden && node.localName === "details" ? [...node.childNodes] : childrenOf(node);
    for (let i = children.length - 1; i >= 0; i--) stack.push([children[i]!, sight]);
  }
  return parts.join("").split("\n").map(tidy).filter(Boolean).join("\n");
}

/** The text of an element, or of the page when `id` is 0. */
export function text(id: number, includeHidden: boolean, enough: string) {
  syncMarks();
  const root = id ? elementOf(id) : (document.body ?? document.documentElement);
  const extras: Extras = { frames: [], recased: [], enough };
  return { text: root ? visibleText(root, includeHidden, extras) : "", recased: tidy(extras.recased.join(" ")), frames: extras.frames.map(lend) };
}
