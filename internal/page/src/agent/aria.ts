// ARIA attributes, and the defaults that a custom element gives them through its ElementInternals.
import type { AriaMark } from "../bridge";
import { emit } from "./emit";

const defaults = new WeakMap<Node, Map<string, string>>();

/** Says whether the node's state changed. */
export function noteAria(node: Node, { property, value }: AriaMark): boolean {
  if (property === "ariaNotify") {
    emit("announced", value ?? "");
    return true;
  }
  const attribute = property.replace(/^aria/, "aria-").toLowerCase();
  const values = defaults.get(node) ?? new Map<string, string>();
  const changed = (values.get(attribute) ?? null) !== value;
  if (value === null) values.delete(attribute);
  else values.set(attribute, value);
  defaults.set(node, values);
  return changed;
}

/** Reads `role` or an `aria-` attribute. */
export const ariaOf = (el: Element, attribute: string) => el.getAttribute(attribute) ?? defaults.get(el)?.get(attribute) ?? null;

/** The element's attributes, with those that it has only by default. */
export function attributesOf(el: Element): string[] {
  const written = el.hasAttributes() ? el.getAttributeNames() : [];
  const given = defaults.get(el);
  return given ? [...new Set([...written, ...given.keys()])] : written;
}
