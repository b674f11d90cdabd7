// The private parts of React that tell of an element.
import { chain, noteOn } from "./chain";

interface Named {
  name?: string;
  displayName?: string;
  render?: Named;
  type?: Named;
}

interface Hook {
  memoizedState: unknown;
  queue?: { lastRenderedReducer?: unknown } | null;
  next: Hook | null;
}

/** A fiber, or React's note of a server component. */
export interface Fiber extends Named {
  return?: Fiber | null;
  child?: Fiber | null;
  sibling?: Fiber | null;
  alternate?: Fiber | null;
  stateNode?: { current?: Fiber; state?: object } | null;
  memoizedProps?: Record<string, unknown>;
  memoizedState?: Hook | null;
  props?: Record<string, unknown>;
  _debugOwner?: Fiber | null;
  owner?: Fiber | null;
  _debugStack?: Error | null;
  debugStack?: Error | null;
  _debugSource?: { fileName: string; lineNumber: number };
}

export const fiberOf = (node: object) => noteOn<Fiber>(node, /^__reactFiber\$/);
export const ownerOf = (fiber: Fiber) => fiber._debugOwner ?? fiber.owner;
export const nameOf = (named?: Named | null): string => (named ? named.displayName || named.name || nameOf(named.render) : "");

/** React keeps two copies of each fiber, and only the way down from the root tells which is on the screen. */
function current(fiber: Fiber): Fiber {
  const [root, ...below] = chain(fiber, (inner) => inner.return).toReversed();
  let shown = root?.stateNode?.current;
  for (const copy of below) shown = chain(shown?.child, (child) => child.sibling).find((child) => child === copy || child === copy.alternate);
  return shown ?? fiber;
}

export function propsOf(fiber: Fiber): Record<string, unknown> {
  const shown = current(fiber);
  return shown.memoizedProps ?? shown.props ?? {};
}

/** A fiber keeps the stack of its first element for good. That of the latest is among its parent's children, unless a component returned it. */
export function latestStackOf(fiber: Fiber): Error | null | undefined {
  const { memoizedProps, return: parent } = current(fiber);
  const given = parent && propsOf(parent);
  const children = [Array.isArray(given) ? given : given?.children].flat(3) as (Fiber | undefined)[];
  return children.find((child) => memoizedProps && child?.props === memoizedProps)?._debugStack;
}

export function functionOf(fiber: Fiber): unknown {
  const { type } = current(fiber);
  return type?.render ?? type?.type ?? type;
}

/** Hooks have no names, so those that hold state are numbered in the order of their calls. */
export function stateOf(fiber: Fiber): object {
  const { stateNode, memoizedState } = current(fiber);
  if (stateNode) return stateNode.state ?? {};
  const hooks = chain(memoizedState, (hook) => hook.next).filter((hook) => hook.queue?.lastRenderedReducer);
  return Object.fromEntries(hooks.map((hook, i) => [`#${i + 1}`, hook.memoizedState]));
}
