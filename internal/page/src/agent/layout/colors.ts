// Colours as numbers, and what a box paints.
import type { Part, Side } from "./scene";

/** Red, green and blue from 0 to 255, and alpha from 0 to 1. */
export type Color = readonly [number, number, number, number];

const MOST_KNOWN = 2000;
const PICTURES = new Set(["img", "video", "canvas", "svg", "iframe", "object", "embed"]);

export const CLEAR: Color = [0, 0, 0, 0];
const known = new Map<string, Color>();
let canvas: OffscreenCanvasRenderingContext2D | undefined;

/** Only the browser knows every colour space, so it paints those that are not rgb(). */
function painted(css: string): Color {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [r, g, b, a] = canvas.getImageData(0, 0, 1, 1).data;
  return [r!, g!, b!, a! / 255];
}

export function colorOf(css: string): Color {
  let color = known.get(css);
  if (color) return color;
  const [r, g, b, a = 1] = css.startsWith("rgb") ? css.match(/[\d.]+/g)!.map(Number) : painted(css);
  if (known.size > MOST_KNOWN) known.clear();
  known.set(css, (color = [r!, g!, b!, a]));
  return color;
}

/** The colours of a background that is nothing but gradients, or undefined where it has a picture. */
export function gradientColors(image: string): Color[] | undefined {
  return /url\(|paint\(|image-set\(/.test(image) ? undefined : image.match(/\b(rgba?|(ok)?(lab|lch)|color)\([^)]*\)/g)?.map(colorOf);
}

/** One colour laid over another, which is opaque. */
export function over(top: Color, under: Color): Color {
  const alpha = top[3];
  if (alpha === 1 || alpha === 0) return alpha ? top : under;
  const mix = (i: number) => top[i]! * alpha + under[i]! * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

export const distance = (a: Color, b: Color) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

const linear = (value: number) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4);
const luminance = ([r, g, b]: Color) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;

/** WCAG's ratio, from 1 to 21. */
export function contrast(a: Color, b: Color): number {
  const ratio = luminance(a) / luminance(b);
  return Math.max(ratio, 1 / ratio);
}

export const hex = ([r, g, b]: Color) => "#" + [r, g, b].map((value) => Math.round(value).toString(16).padStart(2, "0")).join("");

export const fillOf = (part: Part) => (part.fill ??= part.sight.display === "contents" ? CLEAR : colorOf(part.sight.style.backgroundColor));

export const isPicture = (part: Part) => PICTURES.has(part.el.localName);

/** What shows where nothing is painted. A frame lets its parent show through, which is not known here. */
function canvasColor(root: Part): Color | null {
  if (window !== top) return null;
  const declared = root.sight.style.colorScheme;
  const schemes = declared === "normal" ? (document.querySelector<HTMLMetaElement>('meta[name="color-scheme"]')?.content ?? "") : declared;
  const isDark = schemes.includes("dark") && (!schemes.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return isDark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

/** The colour that a part and its ancestors put behind its content, their pictures aside. */
export function groundOf(part: Part): Color | null {
  const unknown: Part[] = [];
  for (let at: Part | null = part; at && at.ground === undefined; at = at.parent) {
    if (fillOf(at)[3] === 1) at.ground = fillOf(at);
    if (at.ground) break;
    unknown.push(at);
  }
  for (let at = unknown.pop(); at; at = unknown.pop()) {
    const under = at.parent ? at.parent.ground : canvasColor(at);
    at.ground = under ? over(fillOf(at), under) : null;
  }
  return part.ground ?? null;
}

/** Whether a person can see where one side of a box is. */
export function hasEdge(part: Part, side: Side): boolean {
  const { style, visible } = part.sight;
  if (!visible || !part.parent) return false;
  const behind = groundOf(part.parent) ?? [255, 255, 255, 1];
  const shows = (color: Color) => distance(over(color, behind), behind) > 8;
  return (
    isPicture(part) ||
    shows(fillOf(part)) ||
    (parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0 && shows(colorOf(style.getPropertyValue(`border-${side}-color`)))) ||
    (fillOf(part)[3] > 0 && (style.boxShadow !== "none" || style.backgroundImage !== "none")) ||
    (style.backgroundImage !== "none" && (style.backgroundSize === "cover" || style.backgroundImage.includes("gradient(")))
  );
}

/** Whether nothing under a box shows through it. */
export function isOpaque(part: Part): boolean {
  const { style, visible, display } = part.sight;
  if (!visible || display === "contents") return false;
  const isPhoto =
    part.el instanceof HTMLImageElement && part.el.naturalWidth > 0 && !/\.(svg|png|gif)\b|^data:image\/(svg|png|gif)/.test(part.el.currentSrc);
  if (fillOf(part)[3] < 0.9 && !isPhoto && !gradientColors(style.backgroundImage)?.every((color) => color[3] >= 0.9)) return false;
  return Number(style.opacity) >= 0.9 && style.mixBlendMode === "normal" && style.clipPath === "none" && style.maskImage === "none";
}
