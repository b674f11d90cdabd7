// Sends the tree to the daemon as a patch on the one that it already has.
import { BehindModal, InView, Row } from "../../generated/protocol";
import type { Node as WireNode, Piece, Reading, SnapshotPatch } from "../../generated/protocol";
import { paintedLines } from "./graphics";
import { idOf, lend } from "./ids";
import type { StepScene } from "./layout/scope";
import { beginScene, defectsAfterStep } from "./layout/watch";
import { flatten, isTextLine } from "./lines";
import type { Line } from "./lines";
import { checkLiveRegions } from "./live";
import { beginWalk, forgetRows, notePageSize } from "./memo";
import { frontLines } from "./modal";
import { buildError } from "./overlays";
import { reportBlockedScripts } from "./sandbox";
import { end } from "./settle";
import { walk } from "./walk";
import { hasChanged, takeChanged } from "./watch";

let previous: WireNode[] = [];
let version = 0;

function same(a: WireNode | undefined, b: WireNode): boolean {
  return (
    a !== undefined &&
    a.id === b.id &&
    a.depth === b.depth &&
    a.flags === b.flags &&
    a.name === b.name &&
    a.role === b.role &&
    a.kind === b.kind &&
    (a.states === b.states || JSON.stringify(a.states) === JSON.stringify(b.states))
  );
}

function patchTo(nodes: WireNode[]): Piece[] {
  const pieces: Piece[] = [];
  let positions: Map<number, number> | undefined;
  let expected = 0;
  for (const node of nodes) {
    let at = expected++;
    if (previous[at]?.id !== node.id) {
      positions ??= new Map(previous.map((old, i) => [old.id, i]));
      at = positions.get(node.id) ?? -1;
      expected = at < 0 ? expected - 1 : at + 1;
    }
    const last = pieces.at(-1);
    if (!same(previous[at], node)) {
      if (last?.nodes) last.nodes.push(node);
      else pieces.push({ from: 0, count: 0, nodes: [node] });
    } else if (last && !last.nodes && last.from + last.count === at) last.count++;
    else pieces.push({ from: at, count: 1 });
  }
  return pieces;
}

function toWire(line: Line, depth: number, behind: boolean): WireNode {
  return {
    id: (line.id ||= line.kind ? lend(line.el) : idOf(line.el)),
    depth,
    role: line.role,
    name: line.name,
    kind: line.kind || undefined,
    states: line.isInert && !behind ? [...line.states, ["inert"]] : line.states.length ? line.states : undefined,
    flags: (line.inView ? InView : 0) | (line.isRow ? Row : 0) | (behind ? BehindModal : 0),
  };
}

function gather(scene: StepScene | undefined): WireNode[] {
  // Scripts put overlays beside the body too.
  const root = document.documentElement;
  const roots = root ? walk(root, beginWalk(), scene?.see) : [];
  if (root && !roots.length && window === top) roots.push(...paintedLines());
  const all: Line[] = [];
  const depths: number[] = [];
  flatten(roots, (line, depth) => {
    all.push(line);
    depths.push(depth);
  });
  notePageSize(all.length);
  const controlNames = () => all.filter((line) => line.kind && line.role !== "link").map((line) => line.name);
  let names: Set<string> | undefined;
  const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  // An empty cell's text keeps a column in place, and says nothing on a line of its own.
  const addsNothing = (line: Line) => (isTextLine(line) && !line.name) || repeatsName(line);
  const repeatsName = (line: Line) => line.isLabel && (names ??= new Set(controlNames().map(letters)).add("")).has(letters(line.name));

  const nodes: WireNode[] = [];
  const front = frontLines(all) ?? [];
  const sent = new Set<Line>();
  flatten(front, (line, depth) => {
    sent.add(line);
    if (!addsNothing(line)) nodes.push(toWire(line, depth, false));
  });
  const behind = front.length > 0;
  all.forEach((line, i) => {
    if (!(behind && sent.has(line)) && !addsNothing(line)) nodes.push(toWire(line, depths[i]!, behind));
  });
  return nodes;
}

function readTree(have: number, reading: Reading) {
  const changed = takeChanged();
  if (reading === "thorough") forgetRows();
  if (have !== version) previous = [];
  const scene = reading === "lazy" || reading === "brief" ? undefined : beginScene();
  const nodes = !scene && !changed && have === version && version > 0 ? undefined : gather(scene);
  const patch = nodes ? patchTo(nodes) : [{ from: 0, count: previous.length }];
  previous = nodes ?? previous;
  return { version: ++version, patch, defects: scene && defectsAfterStep(scene) };
}

/** `have` is the version that the daemon holds. One that is taken `ahead` comes before the daemon knows that the step is over. */
export function snapshot(have: number, reading: Reading, ahead = false): SnapshotPatch {
  if (reading !== "lazy" && !ahead) end();
  hasChanged();
  reportBlockedScripts();
  if (reading !== "lazy") checkLiveRegions();
  const scroller = document.scrollingElement ?? document.documentElement;
  return {
    ...readTree(have, reading),
    url: location.href,
    title: document.title.toWellFormed(),
    above: Math.round(scrollY),
    below: Math.max(0, Math.round((scroller?.scrollHeight ?? 0) - innerHeight - scrollY)),
    buildError: buildError(),
  };
}
