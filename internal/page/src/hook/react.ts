// React listens for every event at its root, so only an element's props say whether the app has a handler.
import type { AnimationPhase } from "../bridge";
import { getter, matches, ownKeys } from "./builtins";

interface Fiber {
  return: Fiber | null;
  type: unknown;
  stateNode: object;
}

const parentOf = getter<Node | null>(Node.prototype, "parentNode");

function noteOn<T>(owner: object, name: RegExp): T | undefined {
  const keys = ownKeys(owner);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (typeof key === "string" && matches(name, key) && owner[key as never]) return owner[key as never];
  }
  return undefined;
}

export function reactHears(target: Node): AnimationPhase[] {
  const phases: AnimationPhase[] = [];
  let fiber: Fiber | null | undefined;
  for (let node: Node | null = target; node && !fiber; node = parentOf(node)) fiber = noteOn(node, /^__reactFiber\$/);
  // Events bubble through portals, so they follow the fibers and not the DOM.
  for (; fiber; fiber = fiber.return) {
    const props = typeof fiber.type === "string" && fiber.stateNode && noteOn<object>(fiber.stateNode, /^__reactProps\$/);
    if (props && noteOn(props, /^on(Animation|Transition)(Start|Run)/)) phases[phases.length] = "animationStart";
    if (props && noteOn(props, /^on(Animation|Transition)(End|Cancel)/)) phases[phases.length] = "animationEnd";
  }
  return phases;
}
