// What stands in the tree for things that are painted without text.
import { closest, elementAt, tidy } from "./dom";
import { makeLine } from "./lines";
import type { Line } from "./lines";
import { hintOf } from "./names";
import { isBuildOverlay } from "./overlays";

const MOST_ROWS = 200;
const GRID = [0.5, 0.1, 0.3, 0.7, 0.9, 0.02];

/** The rows of the table that a canvas keeps for screen readers. Other fallback only says that canvas is not supported. */
export function fallbackRows(canvas: Element): { el: Element; cells: string[] }[] {
  return [...canvas.querySelectorAll("tr, [role=row]")]
    .slice(0, MOST_ROWS)
    .map((el) => ({ el, cells: [...el.children].map((cell) => tidy(cell.textContent)) }))
    .filter((row) => row.cells.some(Boolean));
}

export function fallbackLines(canvas: Element, inView: boolean): Line[] {
  return fallbackRows(canvas).map(({ el, cells }) => ({ ...makeLine(el, "row", cells.join(" | "), inView), isRow: true }));
}

function paints(el: Element): boolean {
  if (!el.checkVisibility({ opacityProperty: true })) return false;
  if (el instanceof SVGElement || el.matches("img, embed, object")) return true;
  const style = getComputedStyle(el);
  if (style.backgroundImage !== "none") return true;
  // A plain colour over the whole viewport is still an empty page.
  const fills = el === document.body || el === document.documentElement || (el.clientWidth >= innerWidth - 20 && el.clientHeight >= innerHeight - 20);
  return !fills && (style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.borderStyle !== "none");
}

/** For a page that gave no lines: the pictures, spinners and skeletons that a hit test finds on it. */
export function paintedLines(): Line[] {
  const hits = GRID.flatMap((down) => GRID.map((across) => elementAt(innerWidth * across, innerHeight * down)));
  const painted = new Set(
    [...hits, ...document.images].flatMap((el) => (el && paints(el) && !closest(el, isBuildOverlay) ? (el.closest("svg") ?? el) : [])),
  );
  return [...painted].slice(0, 3).map((el) => ({ ...makeLine(el, "img", "", true), states: [["hint", hintOf(el) || el.localName]] }));
}
