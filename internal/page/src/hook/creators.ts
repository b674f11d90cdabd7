// Notes the stack of each call that makes an element, which is all that tells of its source where there is no framework.
// The browser can do this by itself, but then for every node, which makes a large render several times slower.
import { CREATOR } from "../bridge";
import { CustomEvent, Error, SafeWeakMap, apply, getter, listen, realNow, unbind, watchSetter, wrap } from "./builtins";

const MOST_IN_A_BURST = 300;
const BURST_MS = 500;

type Link = "firstElementChild" | "lastElementChild" | "nextElementSibling" | "previousElementSibling";

/** Where insertAdjacentHTML puts the nearest new element, and which way the others lie. */
const SIDES: Record<string, [Link, Link]> = {
  beforebegin: ["previousElementSibling", "previousElementSibling"],
  afterbegin: ["firstElementChild", "nextElementSibling"],
  beforeend: ["lastElementChild", "previousElementSibling"],
  afterend: ["nextElementSibling", "nextElementSibling"],
};

const inElement = unbind(Element.prototype.querySelectorAll);
const inFragment = unbind(DocumentFragment.prototype.querySelectorAll);
const typeOf = getter<number>(Node.prototype, "nodeType");
const firstChildOf = getter<Node | null>(Node.prototype, "firstChild");
const detailOf = getter<{ element: Element; stack?: string }>(CustomEvent.prototype, "detail");
const creators = new SafeWeakMap<Node, Error>();
let left = 0;
let burstEnds = 0;

function hasRoom(): boolean {
  if (realNow() > burstEnds) {
    burstEnds = realNow() + BURST_MS;
    left = MOST_IN_A_BURST;
  }
  return left > 0;
}

function note(node: Node, call: Error): void {
  creators.set(node, call);
  left--;
}

function noteInside(parent: Node, call: Error): void {
  const inside = typeOf(parent) === 1 ? inElement(parent, "*") : typeOf(parent) === 11 ? inFragment(parent, "*") : [];
  for (let i = 0; i < inside.length && left > 0; i++) note(inside[i]!, call);
}

function insertMarkup(insert: () => void, el: Element, where: string, call: Error): void {
  const { 0: nearest, 1: onward } = SIDES[where]!;
  const old = el[nearest];
  insert();
  for (let made = el[nearest]; made && made !== old && left > 0; made = made[onward]) {
    note(made, call);
    noteInside(made, call);
  }
}

export function trackCreators(): void {
  const makesANode: Parameters<typeof wrap>[2] = (original, self, args) => {
    const node = apply(original, self, args);
    if (hasRoom()) {
      const call = new Error();
      note(node, call);
      if (firstChildOf(node)) noteInside(node, call);
    }
    return node;
  };
  for (const name of ["createElement", "createElementNS", "importNode"]) wrap(Document.prototype, name, makesANode);
  wrap(Node.prototype, "cloneNode", makesANode);
  for (const owner of [Element.prototype, ShadowRoot.prototype])
    watchSetter(owner, "innerHTML", (self) => hasRoom() && noteInside(self, new Error()));
  wrap(Element.prototype, "insertAdjacentHTML", (original, self, args) => {
    const insert = () => apply(original, self, args);
    return typeof args[0] === "string" && args[0] in SIDES && hasRoom() ? insertMarkup(insert, self, args[0], new Error()) : insert();
  });
  listen(window, CREATOR, (event) => (detailOf(event).stack = creators.get(detailOf(event).element)?.stack));
}
