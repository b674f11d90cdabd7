import type { State } from "./states";

/** One line of the tree. */
export interface Line {
  el: Element;
  /** The id of its element, or 0 until it has been sent. */
  id: number;
  role: string;
  name: string;
  /** The first half of its ref; empty for a line that gets none. */
  kind: string;
  states: State[];
  children: Line[];
  inView: boolean;
  isRow: boolean;
  /** The text of a control's label, which the control's name repeats. */
  isLabel: boolean;
  isInert: boolean;
  /** Lines in it and under it. */
  size: number;
  /** Lines with a ref in it and under it. */
  controls: number;
}

const NO_STATES: State[] = [];

export function makeLine(el: Element, role: string, name: string, inView: boolean, children: Line[] = [], kind = ""): Line {
  let size = 1;
  let controls = kind ? 1 : 0;
  for (const child of children) {
    size += child.size;
    controls += child.controls;
    inView ||= child.inView;
  }
  return { el, id: 0, role, name, kind, states: NO_STATES, children, inView, isRow: false, isLabel: false, isInert: false, size, controls };
}

export const isTextLine = (line: Line) => line.role === "text";

/** The lines and all that is under them, in order. */
export function flatten(lines: Line[], visit: (line: Line, depth: number) => void): void {
  const stack = lines.toReversed();
  const depths = stack.map(() => 0);
  for (let line = stack.pop(); line; line = stack.pop()) {
    const depth = depths.pop()!;
    visit(line, depth);
    for (let i = line.children.length - 1; i >= 0; i--) {
      stack.push(line.children[i]!);
      depths.push(depth + 1);
    }
  }
}

export function textUnder(lines: Line[]): string {
  const names: string[] = [];
  flatten(lines, (line) => line.name && names.push(line.name));
  return names.join(" ");
}
