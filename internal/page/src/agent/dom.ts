// The page as it is drawn: through slots and shadow roots, open or closed.
import type { Mark, Observation } from "../bridge";
import { noteAria } from "./aria";
import { ask, onMark } from "./hook";

const closedRoots = new WeakMap<Element, ShadowRoot>();
const marks = new WeakMap<Node, Set<Mark>>();
const knownRoots = new Set<WeakRef<ShadowRoot>>();
const registered = new WeakSet<ShadowRoot>();
const rootWatchers: ((root: ShadowRoot) => void)[] = [];
let markWatcher: (node: Node, changedState: boolean) => void = () => {};
let observationWatcher: (el: Element, how: Observation) => void = () => {};

onMark((node, mark) => {
  if (typeof mark !== "string") return markWatcher(node, noteAria(node, mark));
  if (mark === "shadowRoot") register(node as ShadowRoot);
  else marks.set(node, (marks.get(node) ?? new Set()).add(mark));
  if (mark === "resize" || mark === "intersection" || mark === "scroll") observationWatcher(node as Element, mark);
  else markWatcher(node, false);
});

function register(root: ShadowRoot): void {
  if (registered.has(root)) return;
  registered.add(root);
  knownRoots.add(new WeakRef(root));
  if (root.mode === "closed") closedRoots.set(root.host, root);
  for (const watch of rootWatchers) watch(root);
}

/** Fetches what the hook has learnt since the last call. */
export const syncMarks = () => ask("marks");

export const marksOf = (node: Node) => marks.get(node);

export function onMarked(watch: typeof markWatcher): void {
  markWatcher = watch;
}

export function onObserved(watch: typeof observationWatcher): void {
  observationWatcher = watch;
}

export function onShadowRoot(watch: (root: ShadowRoot) => void): void {
  rootWatchers.push(watch);
}

export function shadowOf(el: Element): ShadowRoot | undefined {
  const root = el.shadowRoot ?? closedRoots.get(el);
  // A declarative root never passes through the hook.
  if (root) register(root);
  return root;
}

/** Finds the declarative roots without a walk. A set's loop takes in what is added to it. */
export function findRoots(): void {
  const roots = new Set<ParentNode>(allRoots());
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const inner = shadowOf(walker.currentNode as Element);
      if (inner) roots.add(inner);
    }
  }
}

/** The document and every shadow root in it. */
export function allRoots(): (Document | ShadowRoot)[] {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const weak of knownRoots) {
    const root = weak.deref();
    if (!root) knownRoots.delete(weak);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

export const queryAll = (selector: string) => allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);

const { ELEMENT_NODE, TEXT_NODE } = Node;

export const isElement = (node: Node): node is Element => node.nodeType === ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === TEXT_NODE;

export function childrenOf(el: Element): Node[] {
  const tag = el.localName;
  if (tag === "slot" && el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  if (tag === "details" && !el.hasAttribute("open")) return [...el.querySelectorAll(":scope > summary")].slice(0, 1);
  const children: Node[] = [];
  for (let child: Node | null = (shadowOf(el) ?? el).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (!parent) return null;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!isElement(parent)) return null;
  const closed = closedRoots.get(parent);
  const slot = closed
    ? [...closed.querySelectorAll("slot")].find((candidate) => candidate.assignedNodes().includes(node))
    : (node as Element).assignedSlot;
  return slot ?? parent;
}

/** The nearest of the element and its ancestors that passes the test. */
export function closest(start: Element | null, test: (el: Element) => unknown): Element | null {
  for (let el = start; el; el = parentOf(el)) if (test(el)) return el;
  return null;
}

export const contains = (outer: Element, inner: Element | null) => closest(inner, (el) => el === outer) !== null;

/** Leaves some siblings out of a search. */
export type Sieve = <T extends Node>(siblings: T[]) => T[];

/** Every element under `scope`, in drawing order. */
export function descendants(scope: Element, sieve?: Sieve): Element[] {
  const found: Element[] = [];
  const stack = [scope];
  for (let el = stack.pop(); el; el = stack.pop()) {
    if (el !== scope) found.push(el);
    const children = sieve ? sieve(childrenOf(el)) : childrenOf(el);
    for (let i = children.length - 1; i >= 0; i--) if (isElement(children[i]!)) stack.push(children[i] as Element);
  }
  return found;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (inner && inner !== hit && contains(hit, inner)) hit = inner;
    else return slotAt(hit, x, y) ?? hit;
  }
  return null;
}

// A hit on slotted text is reported as the host, though events go through the slot.
function slotAt(host: Element, x: number, y: number): Element | null {
  if (!shadowOf(host)) return null;
  const range = new Range();
  for (const child of host.childNodes) {
    if (!isText(child)) continue;
    range.selectNode(child);
    const box = range.getBoundingClientRect();
    if (x >= box.left && x <= box.right && y >= box.top - 8 && y <= box.bottom + 8) return parentOf(child);
  }
  return null;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}

/** The elements that an attribute such as aria-labelledby points to. */
export function referencedBy(el: Element, attribute: string): Element[] {
  // A script may set the elements themselves, which leaves the attribute empty.
  if (attribute === "aria-labelledby" && el.ariaLabelledByElements) return [...el.ariaLabelledByElements];
  const root = el.getRootNode() as Document | ShadowRoot;
  return (el.getAttribute(attribute) ?? "").split(/\s+/).flatMap((id) => (id && root.getElementById(id)) || []);
}

/** Collapses white space, and drops the private-use glyphs of icon fonts and zero-width characters. */
export function tidy(text: string): string {
  return /^[!-~]+(?: [!-~]+)*$/.test(text)
    ? text
    : text
        .replace(/[\p{Co}\u200b\ufeff\u00ad]/gu, "")
        .replace(/\s+/g, " ")
        .trim()
        .toWellFormed();
}

/** Text as CSS draws it, which is how Chromium names a control. */
export function asDrawn(text: string, style: CSSStyleDeclaration): string {
  const transform = style.textTransform;
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase()) : text;
}
