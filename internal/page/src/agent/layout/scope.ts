// Chooses what a step examines: the viewport and what changed, less what lies as it did and is far from any change.
import type { Area } from "../clip";
import type { Sight } from "../sight";
import type { Changes } from "./changes";
import { Scene } from "./scene";
import type { Part } from "./scene";

/** How many changed elements beyond the viewport a step checks. */
const MOST_OFF_SCREEN = 1000;
/** The later rows of a long list are like the first, and are checked when they are scrolled to or change by themselves. */
const MOST_ROWS = 20;
/** The viewport is cut into this many strips. With one for each side beyond it, a set of them fits in a small integer. */
const STRIPS = 28;

export class StepScene extends Scene {
  private bottom = innerHeight;
  private left = MOST_OFF_SCREEN;
  /** The depths of the changed subtree that the walk is in, and of the outermost element that is being left out. */
  private changedAt: number;
  private passedAt = Infinity;
  private passed: Element[] = [];
  private passedSights: Sight[] = [];
  private changed: Part[] = [];

  constructor(readonly changes: Changes) {
    super();
    this.changedAt = changes.all ? -1 : Infinity;
  }

  see = (el: Element, sight: Sight, depth: number): void => {
    const inView = sight.box.bottom > 0 && sight.box.top < this.bottom;
    if (depth >= this.passedAt) {
      this.passed[depth] = el;
      this.passedSights[depth] = sight;
      if (!inView) return;
      for (let at = this.passedAt; at < depth; at++) this.add(this.passed[at]!, this.passedSights[at]!, at);
    }
    const part = this.add(el, sight, depth);
    const { all, subtrees, parents } = this.changes;
    const isLateRow = depth > this.changedAt && part.nth > MOST_ROWS;
    if (depth <= this.changedAt) this.changedAt = subtrees.has(el) ? depth : Infinity;
    const isChanged = (depth >= this.changedAt && !isLateRow) || parents.has(el);
    // What is cut off, or hangs from a fixed box, is missing from the viewport.
    const isMissed = part.parent?.examined === true && (sight.cutOffBy !== null || (part.fixed !== null && !part.scrolled));
    part.examined = inView || ((isChanged || isMissed) && this.left-- > 0);
    this.passedAt = isLateRow && !part.examined ? depth + 1 : Infinity;
    // A selector may restyle the siblings of what changed.
    if (isChanged && !all) this.changed.push(part, (depth === this.changedAt && part.parent) || part);
  };

  private stripsOf({ box, lines }: Part): number {
    const scale = STRIPS / this.bottom;
    const top = lines?.length ? Math.min(box.top, lines[0]!.top) : box.top;
    const bottom = lines?.length ? Math.max(box.bottom, lines[lines.length - 1]!.bottom) : box.bottom;
    return (2 << Math.max(0, Math.min(bottom * scale + 1, STRIPS + 1))) - (1 << Math.max(0, Math.min(top * scale + 1, STRIPS + 1)));
  }

  /** Says whether anything has come, gone, moved or changed since an earlier scene. With `spares`, only what is near that stays examined. */
  compare(before: Part[], spares: boolean): boolean {
    const { parts } = this;
    const shorter = Math.min(parts.length, before.length);
    let head = 0;
    let tail = 0;
    while (head < shorter && parts[head]!.el === before[head]!.el) head++;
    while (head + tail < shorter && parts[parts.length - 1 - tail]!.el === before[before.length - 1 - tail]!.el) tail++;
    const earlier = (i: number) => (i < head ? before[i] : i < parts.length - tail ? undefined : before[i + before.length - parts.length]);
    let stirred = 0;
    for (const part of [...this.changed, ...before.slice(head, before.length - tail)]) stirred |= this.stripsOf(part);
    for (const part of parts) {
      const old = earlier(part.index);
      if (!old || !isSame(part.box, old.box)) stirred |= this.stripsOf(part) | this.stripsOf(old ?? part);
    }
    for (const part of parts) {
      const old = part.examined ? earlier(part.index) : undefined;
      if (!old || (stirred && !spares) || stirred & this.stripsOf(old)) continue;
      part.examined = false;
      part.lines = old.lines;
    }
    return stirred !== 0;
  }
}

const isSame = (a: Area, b: Area) => a.left === b.left && a.top === b.top && a.right === b.right && a.bottom === b.bottom;
