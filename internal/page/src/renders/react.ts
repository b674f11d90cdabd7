// React makes a commit by pointing its root at the finished tree. Watching that needs no DevTools hook, which must come before React does.
import { count, undo } from "./tally";

interface Component {
  name?: string;
  displayName?: string;
  render?: Component;
}

interface Fiber {
  tag: number;
  flags: number;
  type: Component;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  stateNode: { current: Fiber };
  _debugSource?: { fileName: string } | null;
  _debugStack?: Error | null;
}

/** The tags of functions, classes, forwardRef and memo. */
const COMPONENTS = new Set([0, 1, 11, 15]);
const PERFORMED_WORK = 1;

const watched = new WeakSet<object>();
export let isReactInDevelopment = false;

const nameOf = (type?: Component): string => (type ? type.displayName || type.name || nameOf(type.render) : "");

function countCommit(root: Fiber): void {
  const fibers = [root];
  for (let fiber = fibers.pop(); fiber; fiber = fibers.pop()) {
    const { type, alternate, _debugSource, _debugStack } = fiber;
    if (COMPONENTS.has(fiber.tag) && (!alternate || fiber.flags & PERFORMED_WORK)) {
      count(type, () => ({ name: nameOf(type), file: _debugSource?.fileName ?? "", stack: _debugStack?.stack ?? "" }));
    }
    // Children that the two trees share were not visited.
    if (fiber.child !== alternate?.child) for (let child = fiber.child; child; child = child.sibling) fibers.push(child);
  }
}

function watchRoot(container: object): void {
  const key = Object.keys(container).find((name) => name.startsWith("__reactContainer$"));
  const root = key && (Reflect.get(container, key) as Fiber | null)?.stateNode;
  if (!root || watched.has(root)) return;
  watched.add(root);
  let { current } = root;
  isReactInDevelopment ||= "_debugOwner" in current;
  Object.defineProperty(root, "current", {
    get: () => current,
    set(finished) {
      countCommit((current = finished));
    },
  });
  undo.push(() => Object.defineProperty(root, "current", { value: current, writable: true }));
}

export function watchReact(elements: Element[]): void {
  for (const container of [document, ...elements]) watchRoot(container);
  // A new root listens on its container before it renders.
  const { prototype } = EventTarget;
  const original = prototype.addEventListener;
  const watching = new Proxy(original, {
    apply(listen, self, args) {
      if (args[0] === "compositionend" && self instanceof Node) watchRoot(self);
      return Reflect.apply(listen, self, args);
    },
  });
  prototype.addEventListener = watching;
  undo.push(() => prototype.addEventListener === watching && (prototype.addEventListener = original));
}
