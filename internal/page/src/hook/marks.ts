// Notes what only the app's world can see of a node: its listeners and its shadow root.
import type { Mark } from "../bridge";
import { SafeMap, WeakRef, apply, unbind, watchSetter, wrap } from "./builtins";

const { Element } = window;
const deref = unbind(WeakRef.prototype.deref);
const MARK_OF_EVENT = new SafeMap<unknown, Mark>()
  .set("click", "click")
  .set("dblclick", "click")
  .set("contextmenu", "click")
  .set("mousedown", "press")
  .set("pointerdown", "press")
  .set("wheel", "wheel")
  .set("dragover", "drop")
  .set("animationend", "animationEnd")
  .set("transitionend", "animationEnd")
  // Only a framework that delegates every event listens for this one.
  .set("dragexit", "frameworkRoot");

let unsent: { node: WeakRef<Node>; mark: Mark }[] = [];
let compactAt = 10000;
let keyListeners = false;

function note(node: Node, mark: Mark): void {
  unsent[unsent.length] = { node: new WeakRef(node), mark };
  if (unsent.length < compactAt) return;
  compactAt = Infinity;
  takeMarks(note);
  compactAt = unsent.length * 2 + 10000;
}

export function takeMarks(receive: (node: Node, mark: Mark) => void): void {
  const taken = unsent;
  unsent = [];
  for (let i = 0; i < taken.length; i++) {
    const node = deref(taken[i]!.node) as Node | undefined;
    if (node) receive(node, taken[i]!.mark);
  }
}

export const listensToKeys = () => keyListeners;

export function trackMarks(): void {
  wrap(Element.prototype, "attachShadow", (original, self, args) => {
    const root = apply(original, self, args);
    note(root, "shadowRoot");
    return root;
  });
  wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
    const type = args[0];
    const mark = MARK_OF_EVENT.get(type);
    if (mark && self instanceof Element) note(self, mark);
    if (type === "keydown" || type === "keyup" || type === "keypress" || type === "beforeinput") keyListeners = true;
    return apply(original, self, args);
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype]) {
    watchSetter(owner, "onclick", (self, handler) => handler && note(self, "click"));
    for (const name of ["onanimationend", "ontransitionend"]) watchSetter(owner, name, (self, handler) => handler && note(self, "animationEnd"));
  }
  for (const owner of [HTMLElement.prototype, Document.prototype, window]) {
    for (const name of ["onkeydown", "onkeyup", "onkeypress"]) watchSetter(owner, name, () => (keyListeners = true));
  }
}
