// A page that is wider than its viewport, and the element that makes it so.
import { isEmpty } from "../clip";
import type { Area } from "../clip";
import { chain, floats, height, holds, isBox, isPage, linesOf, scrolls, width } from "./scene";
import type { Part, Scene } from "./scene";
import { behindCurtain } from "./stacking";
import type { Suspect } from "./suspect";

const LEAST_PIXELS = 3;
/** These are scrolled sideways in their box by design. */
const WIDE_BY_NATURE = "table, pre, canvas, svg, img, [role=grid], [role=table], [role=treegrid], [role=application]";

/** A phone zooms out to fit a wide page, so innerWidth grows with it and clientWidth does not. */
export function pageWidths(): { shown: number; excess: number } {
  const page = document.scrollingElement ?? document.documentElement;
  const shown = page.clientWidth;
  const excess = page.scrollWidth - shown;
  if (excess < LEAST_PIXELS) return { shown, excess: 0 };
  const root = getComputedStyle(document.documentElement);
  const overflow = root.overflow === "visible" && document.body ? getComputedStyle(document.body).overflowX : root.overflowX;
  // A phone also zooms out for what the page's own overflow would hide.
  return { shown, excess: /hidden|clip/.test(overflow) && innerWidth < shown + excess - 1 ? 0 : excess };
}

/** The element in a scrolling box, or in the page, that reaches furthest beyond an area. */
function widest(scene: Scene, scroller: Part, shown: Area): Part | undefined {
  const isRightToLeft = (scroller.parent ? scroller.sight.style : getComputedStyle(document.body ?? scroller.el)).direction === "rtl";
  const excess = (area: Area) => (isRightToLeft ? shown.left - area.left : area.right - shown.right);
  let furthest: Part | undefined;
  let most = 1;
  const inside = scene.parts.slice(scroller.index + 1, scroller.last + 1);
  const isClipped = (part: Part, by: Element | null) => by !== null && by !== scroller.el && by !== document.body && part.el !== by;
  for (const part of inside) {
    const { clip } = part.sight;
    if (part.fixed !== scroller.fixed || isClipped(part, (clip.by === part.el ? clip.outer! : clip).by)) continue;
    const overflows = clip.by !== part.el && (!isBox(part) || part.el.scrollWidth > part.el.clientWidth + 1);
    const reach = Math.max(part.sight.display === "contents" ? 0 : excess(part.box), ...(overflows ? linesOf(part).slice(0, 500).map(excess) : []));
    if (reach > most + 0.5) [furthest, most] = [part, reach];
  }
  // What is hidden, or made by ::before or ::after, takes room too. The innermost box that it overflows is as near as we get.
  furthest ??= inside.findLast(
    (part) => part.sight.overflow === "visible" && !part.fixed && excess({ ...part.box, right: part.box.left + part.el.scrollWidth }) > 1,
  );
  if (!furthest) return undefined;
  // A box that was only pushed out has a neighbour, or a parent, that is too wide.
  const path = chain(furthest, scroller).filter((at) => !isPage(at));
  const outermost = path.findLast((at) => isBox(at) && excess(at.box) > 1) ?? furthest;
  let culprit = floats(furthest) ? furthest : outermost;
  // A box that grew with its content passes the blame to the one child that is too wide as well.
  for (;;) {
    const children = inside.filter((at) => at.parent === culprit);
    const wide = children.filter((at) => excess(at.box) > 1);
    const grows = /^(inline-|table$)/.test(culprit.sight.display) || /flex|grid/.test(culprit.parent!.sight.display);
    const isSized = culprit.el.computedStyleMap().get("width")?.toString().endsWith("px");
    if (wide.length !== 1 || !grows || isSized || culprit.el.matches("table")) return culprit;
    culprit = wide[0]!;
  }
}

export function pageScrollsSideways(scene: Scene, shown: number, excess: number): Suspect | undefined {
  const root = scene.parts[0];
  if (!root) return undefined;
  const start = root.el.getBoundingClientRect().left - parseFloat(root.sight.style.marginLeft);
  const culprit =
    widest(scene, root, { ...root.box, left: start, right: start + shown }) ?? scene.parts.find((part) => part.el === document.body) ?? root;
  if (behindCurtain(scene)(culprit)) return undefined;
  return { symptom: "scrollsSideways", subject: culprit, cause: culprit, area: culprit.box, pixels: excess };
}

/** In an app's shell, one box scrolls in the page's place. */
export function shellScrollsSideways(scene: Scene, shell: Part): Suspect | undefined {
  const { el, box } = shell;
  if (!scrolls(shell) || width(box) < innerWidth * 0.7 || height(box) < innerHeight * 0.7 || height(box) > innerHeight + 1) return undefined;
  const pixels = el.scrollWidth - el.clientWidth;
  if (pixels < LEAST_PIXELS || shell.sight.style.overflowX === "hidden" || el.matches(WIDE_BY_NATURE)) return undefined;
  const left = box.left + el.clientLeft - el.scrollLeft;
  const culprit = widest(scene, shell, { ...box, left, right: left + el.clientWidth });
  if (!culprit || isEmpty(culprit.box) || chain(culprit, shell).some((at) => at.el.matches(WIDE_BY_NATURE))) return undefined;
  // A board or a sheet is wide all the way down, and a page only in one place.
  const isPageLike = scene.parts.some(
    (part) => holds(shell, part) && part.box.bottom <= culprit.box.top !== part.box.top >= culprit.box.bottom && linesOf(part).length,
  );
  return isPageLike && height(culprit.box) < el.scrollHeight * 0.5
    ? { symptom: "scrollsSideways", subject: culprit, other: shell, cause: culprit, area: culprit.box, pixels }
    : undefined;
}
