// Images that did not load, or are drawn out of shape.
import { isAnimated } from "./intent";
import type { Part } from "./scene";
import type { Suspect } from "./suspect";

const MOST_DISTORTION = 1.2;
/** Smaller images are spacers, rules and tiles. */
const LEAST_SIDE = 12;

/** An SVG with a viewBox keeps its shape in any box. Only drawing it tells, and one from another origin cannot be read back. */
function keepsShape(image: HTMLImageElement): boolean {
  if (/\.(png|jpe?g|gif|webp|avif|bmp|ico)\b|^data:image\/(?!svg)/i.test(image.currentSrc)) return false;
  const [across, down] = [96, 8];
  const context = new OffscreenCanvas(across, down).getContext("2d")!;
  const isTall = image.naturalHeight > image.naturalWidth;
  try {
    context.drawImage(image, 0, 0, across, down);
    // One that kept its shape is a small figure in the middle.
    const side = Math.floor((across - (isTall ? down : (down * image.naturalWidth) / image.naturalHeight)) / 2) - 1;
    return side < 1 || [0, across - side].every((left) => context.getImageData(left, 0, side, down).data.every((value) => value === 0));
  } catch {
    return /svg/i.test(image.currentSrc);
  }
}

export function badImage(part: Part): Suspect | undefined {
  const { el: image, sight, box } = part;
  if (!(image instanceof HTMLImageElement) || !sight.visible || !sight.hasArea || !image.complete || !image.currentSrc) return undefined;
  const found = { subject: part, cause: part, area: box, pixels: 0 };
  const { naturalWidth, naturalHeight } = image;
  if (!naturalWidth)
    return image.getAttribute("src") === "" ? undefined : { ...found, symptom: "brokenImage", values: [image.currentSrc.slice(0, 2000)] };
  const { style } = sight;
  const across = image.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  const down = image.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
  const distortion = across / down / (naturalWidth / naturalHeight);
  if (Math.min(across, down, naturalWidth, naturalHeight) < LEAST_SIDE || Math.max(distortion, 1 / distortion) < MOST_DISTORTION) return undefined;
  // A backdrop is stretched to fill its box, and nobody looks at its shape.
  const isBackdrop = sight.position === "absolute" && (!image.alt || Number(style.opacity) < 0.5);
  if (style.objectFit !== "fill" || isBackdrop || isAnimated(part) || keepsShape(image)) return undefined;
  return { ...found, symptom: "stretched", values: [`${naturalWidth}x${naturalHeight}`] };
}
