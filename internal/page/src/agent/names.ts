// Accessible names, after the W3C's algorithm and Chromium's reading of it.
import { isMadeUp } from "./address";
import { ariaOf } from "./aria";
import { asDrawn, childrenOf, isElement, isText, referencedBy, tidy } from "./dom";
import { spokenContent } from "./pseudo";
import { CONTROL_ROLES, NAMED_BY_CONTENT, isField, roleOf } from "./roles";
import { mayGenerateText } from "./sheets";

/** Deeper content is taken as plain text, which bounds the recursion. */
const MAX_DEPTH = 100;
/** Containers whose content is not part of the name of the item around them. */
const OWN_CONTENT = new Set([
  "menu",
  "menubar",
  "listbox",
  "tree",
  "treegrid",
  "grid",
  "dialog",
  "navigation",
  "tablist",
  "toolbar",
  "group",
  "status",
]);
const DEFAULT_LABELS: Record<string, string> = { submit: "Submit", reset: "Reset", image: "Submit" };
const CAPTION_TAGS: Record<string, string> = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" };

interface Search {
  visited: Set<Element>;
  /** Inside the target of aria-labelledby. */
  referenced: boolean;
  includeHidden: boolean;
}

export function nameOf(el: Element, role = roleOf(el), style?: CSSStyleDeclaration): string {
  const byContent = NAMED_BY_CONTENT.has(role);
  const only = el.firstChild;
  if (byContent && only && only === el.lastChild && isText(only) && !el.shadowRoot && !mayBeLabelled(el) && !mayGenerateText(el)) {
    const text = tidy(only.data);
    if (text) return asDrawn(text, style ?? getComputedStyle(el));
  }
  const search = { visited: new Set([el]), referenced: false, includeHidden: false };
  return (
    tidy(givenName(el, search, 0)) ||
    (byContent ? tidy(contentOf(el, search, 0)) : "") ||
    tidy(el.getAttribute("title") || el.getAttribute("placeholder") || el.getAttribute("aria-placeholder") || "")
  );
}

function mayBeLabelled(el: Element): boolean {
  const tag = el.localName;
  return el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby") || tag.includes("-") || (tag === "button" && labelsOf(el).length > 0);
}

/** The name from a label of any kind, which is what `label=` matches. */
export function labelOf(el: Element): string {
  return tidy(labelText(el, { visited: new Set([el]), referenced: false, includeHidden: false }, 0));
}

let labelIndex: Map<Element, HTMLLabelElement[]> | undefined;
let indexedRoots = new Set<Node>();

/** `el.labels` scans the document for each control, so labels are indexed once for each call from the daemon. */
export function labelsOf(el: Element): HTMLLabelElement[] {
  if (!labelIndex) {
    labelIndex = new Map();
    indexedRoots = new Set();
    queueMicrotask(() => (labelIndex = undefined));
  }
  const root = el.getRootNode() as Document | ShadowRoot;
  if (!indexedRoots.has(root)) {
    indexedRoots.add(root);
    for (const label of root.querySelectorAll("label")) {
      if (label.control) labelIndex.set(label.control, [...(labelIndex.get(label.control) ?? []), label]);
    }
  }
  return labelIndex.get(el) ?? [];
}

function labelText(el: Element, search: Search, depth: number): string {
  if (!search.referenced && el.hasAttribute("aria-labelledby")) {
    // A control inside an item may be labelled by that item, whose text is already being read.
    const labels = referencedBy(el, "aria-labelledby").filter((label) => label === el || !search.visited.has(label));
    for (const label of labels) search.visited.add(label);
    const text = labels
      .map((label) => textOf(label, { visited: new Set(), referenced: true, includeHidden: isHidden(label) }, depth + 1, label === el))
      .join(" ");
    if (text.trim()) return text;
  }
  const label = ariaOf(el, "aria-label");
  if (label?.trim()) return label;
  return labelsOf(el)
    .filter((native) => !search.visited.has(native))
    .map((native) => textOf(native, { ...search, includeHidden: !native.checkVisibility() }, depth + 1, true))
    .join(" ");
}

function givenName(el: Element, search: Search, depth: number): string {
  const label = labelText(el, search, depth);
  if (label.trim()) return label;
  if (el instanceof HTMLInputElement) {
    if (el.type === "file") return el.multiple ? "Choose Files" : "Choose File";
    if (el.type !== "button" && !(el.type in DEFAULT_LABELS)) return "";
    return el.getAttribute("alt") || el.value || DEFAULT_LABELS[el.type] || "";
  }
  const tag = el.localName;
  if (tag === "img" || tag === "area") return el.getAttribute("alt") ?? "";
  if (tag === "optgroup" || tag === "option") return el.getAttribute("label") ?? "";
  const caption = Object.hasOwn(CAPTION_TAGS, tag) && el.querySelector(`:scope > ${CAPTION_TAGS[tag]}`);
  if (!caption) return "";
  return tag === "svg" ? caption.textContent : contentOf(caption, search, depth + 1);
}

function isHidden(el: Element): boolean {
  if (el.getAttribute("aria-hidden") === "true") return true;
  const style = getComputedStyle(el);
  return style.visibility !== "visible" || (style.display !== "contents" && !el.checkVisibility());
}

/** What an element adds to the name of another. */
function textOf(el: Element, search: Search, depth: number, isLabel = false): string {
  if (search.visited.has(el) || el.localName === "style" || el.localName === "script") return "";
  search.visited.add(el);
  if (!isLabel && !search.includeHidden && isHidden(el)) return "";
  if (depth > MAX_DEPTH) return el.textContent;
  const role = roleOf(el);
  const value = isLabel ? "" : embeddedValue(el, role);
  if (value) return ` ${value} `;
  const given = givenName(el, search, depth);
  if (given.trim()) return ` ${given} `;
  if (!search.referenced && !isLabel && OWN_CONTENT.has(role) && el.hasAttribute("role")) return "";
  const content = isField(el) ? "" : contentOf(el, search, depth);
  if (content.trim()) return CONTROL_ROLES.has(role) && role !== "link" ? ` ${content} ` : content;
  return role || search.referenced || isLabel ? (el.getAttribute("title") ?? el.getAttribute("placeholder") ?? content) : content;
}

function embeddedValue(el: Element, role: string): string {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(" ");
  if (role === "slider" || role === "spinbutton") {
    const written = el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow");
    if (written) return written;
  }
  return isField(el) && el.type !== "password" && /box$|^slider|^spinbutton/.test(role) && role !== "checkbox" ? el.value : "";
}

function contentOf(el: Element, search: Search, depth: number): string {
  const style = getComputedStyle(el);
  // Pseudo-elements are slow to read. One without text can only part words, and only where the element does not part them itself.
  const readsPseudos = mayGenerateText(el) || (depth > 0 && style.display === "inline") || isStyledFromAnotherRoot(el);
  let text = readsPseudos ? spokenContent(el, "::before") : "";
  for (const child of childrenOf(el)) {
    if (isText(child)) text += asDrawn(child.data, style);
    if (!isElement(child)) continue;
    const inner = textOf(child, search, depth + 1);
    const display = getComputedStyle(child).display;
    const flows = (display === "inline" && child.localName !== "br") || display === "contents" || (display === "none" && !inner);
    text += flows ? inner : ` ${inner} `;
  }
  return readsPseudos ? text + spokenContent(el, "::after") : text;
}

const isStyledFromAnotherRoot = (el: Element) => el.shadowRoot !== null || el.assignedSlot !== null || el.hasAttribute("part");

/** Something to tell a nameless control by. */
export function hintOf(el: Element): string {
  const box = el.getBoundingClientRect();
  if (box.width >= innerWidth - 20 && box.height >= innerHeight - 20) return "backdrop";
  const inner = [el, ...[...el.querySelectorAll("*")].slice(0, 8)];
  for (const attribute of ["title", "data-testid", "id", "data-icon", "name"]) {
    for (const candidate of attribute === "id" ? [el] : inner) {
      const value = candidate.getAttribute(attribute);
      if (value && !isMadeUp(value)) return attribute === "id" ? `#${value}` : `${attribute.replace("data-", "")}=${value}`;
    }
  }
  const classes = inner.flatMap((candidate) => [...candidate.classList]);
  const icon = classes.findLast((name) => /icon.|^(fa|bi|mdi|ri|lucide|ti|pi)-/.test(name)) ?? el.classList[0];
  return icon ? `.${icon}` : "";
}

/** An element as its author would recognise it, for error messages. */
export function describe(el: Element): string {
  const classes = [...el.classList]
    .slice(0, 2)
    .map((name) => `.${name}`)
    .join("");
  const text = tidy(nameOf(el) || ((el as HTMLElement).innerText ?? "")).slice(0, 60);
  return `${tidy(`<${el.localName}${el.id ? `#${el.id}` : classes}>`).slice(0, 80)}${text ? ` ${JSON.stringify(text)}` : ""}`;
}
