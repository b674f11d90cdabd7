// Text that has the colour of what is behind it.
import { intersection, isEmpty } from "../clip";
import type { Area } from "../clip";
import { isDisabled } from "../states";
import { colorOf, contrast, distance, fillOf, gradientColors, groundOf, hex, isPicture, over } from "./colors";
import type { Color } from "./colors";
import { isAnimated, isOrnament } from "./intent";
import { chain, holds, isPage, linesOf, ownTexts, scrolls, size } from "./scene";
import type { Part } from "./scene";
import { paintOrder, shownBox } from "./stacking";
import type { Layers } from "./stacking";
import type { Suspect } from "./suspect";

/** Far below any guideline: this is about what cannot be read, and axe-core about what is hard to. */
const LEAST_CONTRAST = 1.45;
/** Colours that are this far apart differ enough in hue. */
const LEAST_DISTANCE = 150;

/** Translucent text is faint by choice, so it is judged as if it were stronger. */
export function blendsIn(color: Color, ground: Color): boolean {
  const ink = over(color[3] === 1 ? color : [color[0], color[1], color[2], Math.max(color[3], 0.6)], ground);
  return distance(ink, ground) < LEAST_DISTANCE && contrast(ink, ground) < LEAST_CONTRAST;
}

const looksDisabled = ({ el, sight }: Part) =>
  isDisabled(el) || sight.style.cursor === "not-allowed" || /(^|[\s_-])disabled(\s|$)/i.test(el.getAttribute("class") ?? "");

function paintsPseudo(el: Element): boolean {
  return ["::before", "::after"].some((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    const hasFill = colorOf(style.backgroundColor)[3] > 0 || style.backgroundImage !== "none" || parseFloat(style.borderTopWidth) > 8;
    const isRule = Math.min(parseFloat(style.height), parseFloat(style.width)) < 8 && parseFloat(style.borderTopWidth) <= 8;
    return style.content !== "none" && style.position !== "static" && hasFill && !isRule;
  });
}

/** The colours that may be behind a line, or undefined where a picture is. */
function groundsAt(part: Part, line: Area, layers: Layers): Color[] | undefined {
  const near = layers.at(line, part).filter((other) => !holds(part, other) || other.sight.position !== "static");
  // What is scrolled out of view comes back over the boxes around it.
  const covers = (other: Part) =>
    isPage(other) ||
    (part.scrolled && holds(other, part) && (scrolls(other) || !other.scrolled)) ||
    size(intersection(shownBox(other), line)) > size(line) * 0.3;
  const under = [...chain(part), ...near].filter((other) => covers(other) && (holds(other, part) || paintOrder(other, part, false, true) < 0));
  under.sort((a, b) => (isPage(a) || isPage(b) ? b.index * +!isPage(b) - a.index * +!isPage(a) || b.index - a.index : paintOrder(b, a)));
  const coats: Color[][] = [];
  for (const other of under) {
    const { style, display } = other.sight;
    if (display === "contents") continue;
    if (isPicture(other) || other.el instanceof SVGElement || paintsPseudo(other.el) || /inset/.test(style.boxShadow)) return undefined;
    if (style.backdropFilter !== "none" || style.borderImageSource !== "none") return undefined;
    const gradient = style.backgroundImage === "none" ? [] : gradientColors(style.backgroundImage);
    if (!gradient) return undefined;
    if (gradient.length) coats.push(gradient);
    coats.push([fillOf(other)]);
    if (fillOf(other)[3] === 1 || (gradient.length && gradient.every((color) => color[3] === 1))) break;
  }
  const isSealed = coats.some((coat) => coat.every((color) => color[3] === 1));
  const base = groundOf(chain(part).at(-1)!) ?? (isSealed ? ([255, 255, 255, 1] as const) : null);
  if (!base || (!isSealed && near.some((other) => paintsPseudo(other.el)))) return undefined;
  return coats.reduceRight((grounds, coat) => grounds.flatMap((ground) => coat.map((color) => over(color, ground))).slice(0, 32), [base]);
}

export function unreadable(part: Part, layers: Layers): Suspect | undefined {
  const first = linesOf(part)[0];
  if (!first || !part.sight.visible) return undefined;
  const { style } = part.sight;
  const color = colorOf(style.webkitTextFillColor);
  const likely = groundOf(part);
  if (!likely || !(blendsIn(color, likely) || mayLieOnGradient(part))) return undefined;
  const line = intersection(first, part.sight.clip.reach);
  const grounds = isEmpty(line) ? undefined : groundsAt(part, line, layers);
  if (!grounds?.every((ground) => blendsIn(color, ground))) return undefined;
  const path = chain(part);
  const isRecolored = ({ sight }: Part) =>
    sight.style.filter !== "none" || sight.style.mixBlendMode !== "normal" || sight.style.backgroundClip.includes("text");
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0 || path.some(isRecolored) || path.some(isAnimated)) return undefined;
  if (!ownTexts(part).some((text) => /[\p{L}\p{N}]/u.test(text.data)) || isOrnament(part)) return undefined;
  // What is disabled or very large may be faint, so long as it shows at all.
  const ratio = contrast(over(color, grounds[0]!), grounds[0]!);
  if ((ratio > 1.1 && parseFloat(style.fontSize) >= 48) || (ratio > 1.05 && path.some(looksDisabled))) return undefined;
  // The cause is where the colour was set, and not each element that inherits it.
  const setter = path.find((at) => !at.parent || at.parent.sight.style.color !== style.color || groundOf(at.parent) !== groundOf(at))!;
  const values = [hex(over(color, grounds[0]!)), hex(grounds[0]!)];
  return { symptom: "unreadable", subject: part, cause: isPage(setter) ? part : setter, area: line, pixels: 0, values };
}

export function mayLieOnGradient(part: Part): boolean {
  const unknown: Part[] = [];
  let at: Part | null = part;
  for (; at && at.onGradient === undefined; at = at.parent) {
    at.onGradient = at.sight.style.backgroundImage.includes("gradient(");
    if (at.onGradient || fillOf(at)[3] === 1) break;
    unknown.push(at);
  }
  for (const inner of unknown) inner.onGradient = at?.onGradient ?? false;
  return part.onGradient!;
}
