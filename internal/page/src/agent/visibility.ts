// Whether an element is visible: drawn itself, or a hidden field with something that a person sees and clicks in its place.
import { closest, parentOf } from "./dom";
import { surfaceOf } from "./editors";
import { labelsOf } from "./names";
import { isField, isToggle, roleOf } from "./roles";
import type { Field } from "./roles";
import { isDrawn } from "./sight";
import type { Sights } from "./sight";

const TOGGLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);

/** A restyled field's label, the box that a transparent field lies over, or the surface of a code editor. */
export function standInFor(el: Element, known: Sights = new Map()): Element | null {
  const surface = surfaceOf(el, known);
  if (surface || !isField(el)) return surface;
  if (el.type === "hidden" || (el.getAttribute("aria-hidden") === "true" && el.tabIndex < 0)) return null;
  // The widget around it is the control, and keeps the input only for its form.
  if (isToggle(el) && closest(parentOf(el), (outer) => TOGGLE_ROLES.has(roleOf(outer)))) return null;
  const shows = (other: Element | null): other is Element => other !== null && isDrawn(other, known);
  if (isToggle(el) || el.type === "file") {
    const label = labelsOf(el).find(shows);
    if (label) return label;
  }
  const parent = parentOf(el);
  if (!parent || !el.checkVisibility({ visibilityProperty: true })) return null;
  if (!shows(parent)) return isOwnWrapper(parent, el) && shows(parentOf(parent)) ? parentOf(parent) : null;
  if (isToggle(el) && el.offsetWidth <= 1)
    return closest(parent, (outer) => outer.matches("label")) ?? (parent.querySelectorAll("input").length === 1 ? parent : null);
  const style = getComputedStyle(el);
  if ((style.clip !== "auto" || style.clipPath !== "none") && el.type === "range") return parent;
  return style.opacity === "0" && el.offsetHeight > 1 ? el : null;
}

/** A box that is there only to hide the field, unlike a collapsed section. */
function isOwnWrapper(wrapper: Element, field: Field): boolean {
  if (field.getAttribute("role") === "combobox") return field.offsetHeight > 1;
  const { width, height } = wrapper.getBoundingClientRect();
  return (field.type === "range" || isToggle(field)) && wrapper.childElementCount === 1 && width <= 1 && height <= 1;
}

export function isVisible(el: Element, known: Sights = new Map()): boolean {
  return isDrawn(el, known) || standInFor(el, known) !== null;
}
