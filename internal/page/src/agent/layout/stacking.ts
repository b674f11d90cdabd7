// What lies where, and in which order it is painted. A hit test cannot say so off screen, or of what lets the pointer through.
import { intersection } from "../clip";
import type { Area } from "../clip";
import { holdsFixed } from "../transforms";
import { isOpaque, isPicture } from "./colors";
import { chain, commonAncestor, height, holds, isPage, isScrolling, linesOf, size, width } from "./scene";
import type { Part, Scene } from "./scene";

/** The steps in which CSS paints a stacking context. */
const enum Phase {
  Background,
  Sunken,
  Block,
  Float,
  Inline,
  Positioned,
  TopLayer,
}

const BAND = 48;
const NONE: Part[] = [];

const isItem = (part: Part) => /flex|grid/.test(part.parent?.sight.display ?? "");

function zIndexOf(part: Part): number | undefined {
  const { style, position } = part.sight;
  if (style.zIndex !== "auto" && (position !== "static" || isItem(part))) return Number(style.zIndex);
  const blends = style.opacity !== "1" || style.isolation === "isolate" || style.mixBlendMode !== "normal" || style.clipPath !== "none";
  return position === "fixed" || position === "sticky" || blends || holdsFixed(style) ? 0 : undefined;
}

/** Numbers that sort in the order of painting: of a part's text, or else of its box. */
function paintKey(part: Part, ofText: boolean): number[] {
  const isInline = ofText || isPicture(part) || part.sight.display === "inline";
  const key = [isInline ? Phase.Inline : Phase.Block, 0, part.index + (ofText ? 0.5 : 0)];
  let inLayer = false;
  for (const at of chain(part)) {
    const { display, position, style } = at.sight;
    if (display === "contents" || !at.parent) continue;
    const inTopLayer = position !== "static" && at.el.matches(":modal, :popover-open");
    const z = zIndexOf(at);
    let phase: Phase | undefined;
    if (inTopLayer) phase = Phase.TopLayer;
    else if (z !== undefined) phase = z < 0 ? Phase.Sunken : Phase.Positioned;
    else if (inLayer) continue;
    else if (position !== "static") phase = Phase.Positioned;
    else if (isItem(at) || display.startsWith("inline-")) phase = Phase.Inline;
    else if (style.float !== "none") phase = Phase.Float;
    else continue;
    if (at === part && !ofText) key[0] = Phase.Background;
    key.unshift(phase, z ?? 0, at.index);
    inLayer ||= phase !== Phase.Inline && phase !== Phase.Float;
    if (inTopLayer) break;
  }
  return key;
}

/** Positive where the first is painted later. Each is a box, unless it is said to be text. */
export function paintOrder(a: Part, b: Part, aIsText = false, bIsText = false): number {
  const [first, second] = [paintKey(a, aIsText), paintKey(b, bIsText)];
  const at = first.findIndex((value, i) => value !== second[i]);
  return at < 0 ? 0 : first[at]! - (second[at] ?? -1);
}

/** The area in which a part's box can be drawn. */
export const shownBox = (part: Part) => intersection(part.box, reachAround(part));

function reachAround({ sight, el }: Part): Area {
  let { clip } = sight;
  while (clip.by === el) clip = clip.outer!;
  return clip.reach;
}

/** The box that scrolls a part, or that it is fixed or stuck in. Two parts of one carrier always lie the same way to each other. */
export function carrierOf(part: Part, outer: Part): Part | undefined {
  return chain(part, outer).find((at) => at.fixed === at || at.sight.position === "sticky" || (at !== part && isScrolling(at)));
}

/** Says whether a splash screen hides a part, as it does also those beyond the viewport. */
export function behindCurtain({ parts }: Scene): (part: Part) => boolean {
  const curtains = parts.filter((part) => part.fixed === part && width(part.box) >= innerWidth - 20 && height(part.box) >= innerHeight);
  return (part) => curtains.some((curtain) => !holds(curtain, part) && !holds(part, curtain) && isOpaque(curtain) && paintOrder(curtain, part) > 0);
}

/** Finds the parts at a place, by the horizontal bands that they lie in. */
export class Layers {
  private bands = new Map<number, Part[]>();

  /** Only the bands of the examined parts are filled. */
  constructor(parts: Part[], examined: Part[]) {
    let first = Infinity;
    let last = -Infinity;
    for (const part of examined) {
      const lines = linesOf(part);
      if (!lines.length && part.last !== part.index) continue;
      first = Math.min(first, part.box.top, lines[0]?.top ?? first);
      last = Math.max(last, part.box.bottom, lines[lines.length - 1]?.bottom ?? last);
    }
    for (const part of parts) {
      const { box, lines } = part;
      const top = lines?.length ? Math.min(box.top, lines[0]!.top) : box.top;
      const bottom = lines?.length ? Math.max(box.bottom, lines[lines.length - 1]!.bottom) : box.bottom;
      if (bottom < first || top > last || !part.sight.visible || isPage(part)) continue;
      // An empty box that is millions of pixels high sizes a virtual list.
      const from = Math.floor(Math.max(top, first) / BAND);
      for (let band = from, end = Math.min(Math.min(bottom, last) / BAND, from + 5000); band <= end; band++) {
        const others = this.bands.get(band);
        if (others) others.push(part);
        else this.bands.set(band, [part]);
      }
    }
  }

  /** The parts whose box or text enters an area, but for `except` and those around it. */
  at(area: Area, except: Part): Part[] {
    const found: Part[] = [];
    const inner = except.index;
    for (let band = Math.floor(area.top / BAND); band <= area.bottom / BAND; band++) {
      const parts = this.bands.get(band) ?? NONE;
      for (let i = 0; i < parts.length; i++) {
        const part = parts[i]!;
        if (part.index <= inner && inner <= part.last) continue;
        let meets = enters(part.box, area);
        for (let at = part.lines?.length ?? 0; !meets && at > 0; at--) meets = enters(part.lines![at - 1]!, area);
        if (meets && !found.includes(part)) found.push(part);
      }
    }
    return found;
  }

  /** Whether something opaque hides nearly all of an area of a part's content, as a menu or a later slide does. */
  hides(part: Part, area: Area): boolean {
    return this.at(area, part).some(
      (other) =>
        size(intersection(shownBox(other), area)) > size(area) * 0.9 &&
        !carrierOf(other, commonAncestor(part, other))?.sight.position.match(/sticky/) &&
        isOpaque(other) &&
        paintOrder(other, part, false, true) > 0,
    );
  }
}

export const enters = (a: Area, b: Area) => a.right - b.left > 2 && b.right - a.left > 2 && a.bottom - b.top > 1.5 && b.bottom - a.top > 1.5;
