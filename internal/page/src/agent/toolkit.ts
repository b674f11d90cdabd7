// What the agent lends to the scripts that join it later. They cannot import it, since a copy would not share its state.
import { playingAnimations } from "./animations";
import { allRoots, closest, descendants, focusedElement, marksOf, parentOf, shadowOf, syncMarks } from "./dom";
import { elementOf, idOf, isPresent } from "./ids";
import { markupOf, named } from "./layout/check";
import { roleOf } from "./roles";
import { nextFrame } from "./schedule";
import { isDrawn } from "./sight";
import { isDisabled, isInert } from "./states";

export const toolkit = {
  allRoots,
  closest,
  descendants,
  elementOf,
  focusedElement,
  idOf,
  isDisabled,
  isDrawn,
  isInert,
  isPresent,
  marksOf,
  markupOf,
  named,
  nextFrame,
  parentOf,
  playingAnimations,
  roleOf,
  shadowOf,
  syncMarks,
};

/** The global `agentBrowser`, as such a script sees it. */
export interface Host {
  toolkit: typeof toolkit;
  /** Adds calls that the daemon can make. */
  extend(calls: object): void;
}
