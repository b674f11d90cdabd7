import type { Rendered } from "../../generated/protocol";

/** The renders of each component, by whatever its framework knows it by. */
export const tally = new Map<unknown, Rendered>();

/** Each of these takes back one change to the app's objects. */
export const undo: (() => void)[] = [];

export function count(component: unknown, describe: () => Omit<Rendered, "count">): void {
  if (!tally.has(component)) tally.set(component, { ...describe(), count: 0 });
  tally.get(component)!.count++;
}
