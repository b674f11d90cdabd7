// Notes what only the app's world can see of a node: its listeners, its shadow root and its ElementInternals.
import type { AriaMark, Mark } from "../bridge";
import { SafeMap, SafeWeakMap, WeakRef, apply, convertProperty, getter, matches, microtask, unbind, watchSetter, wrap } from "./builtins";

const { Element, Node } = window;
const deref = unbind(WeakRef.prototype.deref);
const MARK_OF_EVENT = new SafeMap<unknown, Mark>()
  .set("click", "click")
  .set("dblclick", "click")
  .set("contextmenu", "click")
  .set("mousedown", "press")
  .set("pointerdown", "press")
  .set("wheel", "wheel")
  .set("dragover", "drop")
  .set("scroll", "scroll")
  // Only a framework that delegates every event listens for this one.
  .set("dragexit", "frameworkRoot");

const ANIMATION_EVENTS = {
  animationStart: ["animationstart", "transitionrun", "transitionstart", "webkitAnimationStart"],
  animationEnd: ["animationend", "animationcancel", "transitionend", "transitioncancel", "webkitAnimationEnd", "webkitTransitionEnd"],
};

const SVELTE_DISPATCHER = "handle_event_propagation";

const ARIA_PROPERTIES = (
  "role ariaLabel ariaChecked ariaPressed ariaSelected ariaExpanded ariaDisabled ariaReadOnly ariaRequired ariaInvalid ariaCurrent " +
  "ariaValueNow ariaValueText ariaValueMin ariaValueMax ariaLevel ariaSort"
).split(" ");

let unsent: { node: WeakRef<Node>; mark: Mark | AriaMark }[] = [];
let compactAt = 10000;
let keyListeners = false;
/** The root on which a framework is now listening for every event, whether or not the app has a handler. */
let delegating: unknown;

function note(node: Node, mark: Mark | AriaMark): void {
  unsent[unsent.length] = { node: new WeakRef(node), mark };
  if (unsent.length < compactAt) return;
  compactAt = Infinity;
  takeMarks(note);
  compactAt = unsent.length * 2 + 10000;
}

export function takeMarks(receive: (node: Node, mark: Mark | AriaMark) => void): void {
  const taken = unsent;
  unsent = [];
  for (let i = 0; i < taken.length; i++) {
    const node = deref(taken[i]!.node) as Node | undefined;
    if (node) receive(node, taken[i]!.mark);
  }
}

export const listensToKeys = () => keyListeners;

function trackAria(): void {
  const owners = new SafeWeakMap<ElementInternals, Element>();
  wrap(HTMLElement.prototype, "attachInternals", (original, self, args) => {
    const internals = apply(original, self, args);
    owners.set(internals, self);
    return internals;
  });
  for (const property of ARIA_PROPERTIES) {
    const read = getter<string | null>(ElementInternals.prototype, property);
    watchSetter(ElementInternals.prototype, property, (self) => owners.has(self) && note(owners.get(self)!, { property, value: read(self) }));
  }
  for (const owner of [Element.prototype, Document.prototype]) {
    wrap(owner, "ariaNotify", (original, self, args) => {
      const result = apply(original, self, args);
      if (typeof args[0] === "string") note(self, { property: "ariaNotify", value: args[0] });
      return result;
    });
  }
}

/** A frame brings these events, so a step needs one only where something listens. */
function trackFrameListeners(): void {
  for (const phase of ["animationStart", "animationEnd"] as const) {
    for (const type of ANIMATION_EVENTS[phase]) {
      MARK_OF_EVENT.set(type, phase);
      for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window])
        watchSetter(owner, `on${type.toLowerCase()}`, (self, handler) => handler && note(nodeFor(self), phase));
    }
  }
  convertProperty(Animation.prototype, "ready", (ready) => (note(document, "animationStart"), ready));
  watchSetter(HTMLElement.prototype, "onscroll", (self, handler) => handler && note(self, "scroll"));
  for (const { owner, mark } of [
    { owner: ResizeObserver.prototype, mark: "resize" as const },
    { owner: IntersectionObserver.prototype, mark: "intersection" as const },
  ]) {
    wrap(owner, "observe", (original, self, args) => {
      apply(original, self, args);
      note(args[0], mark);
    });
  }
}

const nodeFor = (target: unknown) => (target instanceof Node ? target : document);

function noteListener(target: unknown, mark: Mark, name: string): void {
  if (mark === "frameworkRoot") {
    delegating = target;
    microtask(() => (delegating = undefined));
  }
  if (mark === "animationStart" || mark === "animationEnd") {
    if (target !== delegating || !matches(/^bound /, name)) note(nodeFor(target), mark);
  } else if (target instanceof Element) note(target, name === SVELTE_DISPATCHER ? "frameworkRoot" : mark);
}

export function trackMarks(): void {
  trackAria();
  trackFrameListeners();
  wrap(Element.prototype, "attachShadow", (original, self, args) => {
    const root = apply(original, self, args);
    note(root, "shadowRoot");
    return root;
  });
  wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
    const type = args[0];
    const mark = MARK_OF_EVENT.get(type);
    if (mark) noteListener(self ?? window, mark, args[1]?.name);
    if (type === "keydown" || type === "keyup" || type === "keypress" || type === "beforeinput") keyListeners = true;
    return apply(original, self, args);
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype]) watchSetter(owner, "onclick", (self, handler) => handler && note(self, "click"));
  for (const owner of [HTMLElement.prototype, Document.prototype, window]) {
    for (const name of ["onkeydown", "onkeyup", "onkeypress"]) watchSetter(owner, name, () => (keyListeners = true));
  }
}
