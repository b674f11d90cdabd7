import type { Group } from "../../generated/protocol";
import { agent } from "../agent/host";

const MOST_GROUPS = 100;

/** One element stands for all that have the same key. */
export function grouped(elements: Element[], keyOf = agent.markupOf): Group[] {
  const groups = [...Map.groupBy(elements, keyOf)];
  return groups.slice(0, MOST_GROUPS).map(([markup, members]) => ({ element: agent.named(members[0]!), markup, alike: members.length - 1 }));
}

/** Jumps to what a person sees a moment later. */
export function finishTransitions(): void {
  // The end of one transition can start another in what inherits from it.
  for (let round = 0; round < 3; round++) {
    const running = agent.playingAnimations().filter((animation) => animation instanceof CSSTransition);
    if (!running.length) return;
    for (const transition of running) transition.finish();
  }
}

export const allElements = () => (document.documentElement ? [document.documentElement, ...agent.descendants(document.documentElement)] : []);
