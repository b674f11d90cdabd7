// Numbers by which the daemon knows elements. They live here, never in the app's markup.
import { CallError } from "./failure";

const ids = new WeakMap<Element, number>();
const lent = new Map<number, WeakRef<Element>>();
let lastID = 0;
let sweepAt = 5000;

export function idOf(el: Element): number {
  let id = ids.get(el);
  if (!id) ids.set(el, (id = ++lastID));
  return id;
}

/** An id that the daemon may later hand back. */
export function lend(el: Element): number {
  const id = idOf(el);
  if (lent.has(id)) return id;
  if (lent.size >= sweepAt) {
    for (const [key, weak] of lent) if (!weak.deref()) lent.delete(key);
    sweepAt = lent.size * 2 + 5000;
  }
  lent.set(id, new WeakRef(el));
  return id;
}

export const isPresent = (id: number) => lent.get(id)?.deref()?.isConnected;

export function elementOf(id: number): Element {
  const el = lent.get(id)?.deref();
  if (!el?.isConnected) throw new CallError("elementGone", "the element is gone");
  return el;
}
