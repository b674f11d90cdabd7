// What CSS transforms do to an element.
import type { Point } from "../../generated/protocol";
import { parentOf } from "./dom";

const AXES: Record<string, string> = { x: "1 0 0", y: "0 1 0", z: "0 0 1" };

/** An element's own rotation, scale and skew. Its translation does not count. */
function matrixOf(style: CSSStyleDeclaration): DOMMatrix {
  const matrix = new DOMMatrix();
  if (style.rotate !== "none") {
    const words = style.rotate.replace(/^[xyz]/, (axis) => AXES[axis]!).split(" ");
    const [x, y, z, angle] = (words.length === 1 ? ["0", "0", "1", ...words] : words).map(parseFloat);
    matrix.rotateAxisAngleSelf(x, y, z, angle);
  }
  if (style.scale !== "none") matrix.scaleSelf(...style.scale.split(" ").map(Number));
  return style.transform === "none" ? matrix : matrix.multiplySelf(new DOMMatrix(style.transform));
}

/** Whether an element shows its back, in the 3D space that it shares with its ancestors. */
export function facesAway(el: Element, style: CSSStyleDeclaration): boolean {
  const matrix = matrixOf(style);
  for (let outer = parentOf(el); outer; outer = parentOf(outer)) {
    const above = getComputedStyle(outer);
    if (above.display === "contents") continue;
    if (above.transformStyle !== "preserve-3d") break;
    matrix.preMultiplySelf(matrixOf(above));
  }
  return matrix.inverse().m33 < 0;
}

/** Carries a point of an element's border box into the viewport. */
export function toViewport(el: HTMLElement, x: number, y: number): Point {
  const matrix = new DOMMatrix();
  for (let outer: Element | null = el; outer; outer = parentOf(outer)) matrix.preMultiplySelf(matrixOf(getComputedStyle(outer)));
  const { a, b, c, d } = matrix;
  const { offsetWidth: width, offsetHeight: height } = el;
  const box = el.getBoundingClientRect();
  // The centre stays the centre under any such transform, and the bounding box tells of zoom.
  const zoom = box.width / (Math.abs(a) * width + Math.abs(c) * height) || 1;
  const [dx, dy] = [(x - width / 2) * zoom, (y - height / 2) * zoom];
  return { x: box.left + box.width / 2 + a * dx + c * dy, y: box.top + box.height / 2 + b * dx + d * dy };
}

/** Whether a box is the containing block even of the fixed elements inside it. */
export function holdsFixed(style: CSSStyleDeclaration): boolean {
  const { transform, translate, rotate, scale, perspective, filter, backdropFilter } = style;
  return (
    [transform, translate, rotate, scale, perspective, filter, backdropFilter].some((value) => value !== "none") ||
    /paint|layout|strict|content/.test(style.contain) ||
    /transform|translate|rotate|scale|perspective|filter/.test(style.willChange)
  );
}
