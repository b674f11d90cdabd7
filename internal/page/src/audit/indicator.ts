// Whether a person can see where the focus is.
import { agent } from "../agent/host";

const LEVELS_ABOVE = 3;
const MOST_NEIGHBOURS = 30;
const PAINTED = (
  "color background-color background-image background-size border-top-color border-bottom-color border-left-color border-top-width " +
  "border-bottom-width border-left-width box-shadow text-decoration-line text-decoration-thickness text-shadow font-weight opacity filter " +
  "transform scale fill stroke visibility"
).split(" ");

const isClear = (color: string) => /^rgba\(.*, 0\)$|\/ 0\)$/.test(color);

function outlineOf(style: CSSStyleDeclaration): string {
  const isDrawn = style.outlineStyle === "auto" || (style.outlineStyle !== "none" && parseFloat(style.outlineWidth) > 0);
  return isDrawn && !isClear(style.outlineColor) ? style.outline : "";
}

/** An outline, or a caret. */
export function hasOwnMark(el: Element): boolean {
  const style = getComputedStyle(el);
  return outlineOf(style) !== "" || (el.matches(":read-write") && !isClear(style.caretColor));
}

function paintOf(el: Element): string {
  const styles = [null, "::before", "::after"].map((pseudo) => getComputedStyle(el, pseudo)).filter((style, i) => !i || style.content !== "none");
  return styles.map((style) => outlineOf(style) + PAINTED.map((property) => style.getPropertyValue(property)).join()).join();
}

/** How an element is painted, with all that may show its focus for it: what is in it, around it and beside it, and its labels. */
export function lookAround(el: Element): string {
  const near = [el, ...agent.descendants(el).slice(0, MOST_NEIGHBOURS), ...((el as HTMLInputElement).labels ?? [])];
  for (let outer = agent.parentOf(el), level = 0; outer && level < LEVELS_ABOVE; outer = agent.parentOf(outer), level++) near.push(outer);
  for (const sibling of [el.previousElementSibling, el.nextElementSibling, el.nextElementSibling?.nextElementSibling]) {
    // A control of its own changes with its own focus.
    if (sibling && (sibling as HTMLElement).tabIndex < 0 && !sibling.querySelector("a, button, input, select, textarea, [tabindex]"))
      near.push(sibling, ...agent.descendants(sibling).slice(0, 5));
  }
  const isShown = (each: Element) => each.checkVisibility({ opacityProperty: true }) && (each !== el || agent.isDrawn(el, new Map()));
  // A range draws its ring on a part that no script can read, so it gets the benefit of the doubt.
  return near.filter(isShown).map(paintOf).join("\n") + (el.matches("input[type=range]:focus") ? "thumb" : "");
}
