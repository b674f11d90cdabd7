// Tells a control that the Tab key should reach from one that has another way to be used.
import { agent } from "../agent/host";

/** One stop serves all the members of these, and the arrow keys do the rest. */
const COMPOSITES = /^(tablist|menu|menubar|listbox|tree|treegrid|grid|toolbar|radiogroup|combobox|application)$/;
const MEMBERS = /^(option|menuitem|menuitemcheckbox|menuitemradio|treeitem)$/;
const LONGEST_LABEL = 40;

/** What has no role must both listen for clicks and look as if it did. Many a box listens only to close a menu. */
function isMeantForClicks(el: Element): boolean {
  const listens = el.hasAttribute("onclick") || agent.marksOf(el)?.has("click");
  const { height } = el.getBoundingClientRect();
  const label = el.textContent.trim();
  const looksIt = getComputedStyle(el).cursor === "pointer" || (label !== "" && label.length <= LONGEST_LABEL && height < 80);
  return listens === true && looksIt && !el.matches("label, canvas, video");
}

/** `around` holds the stops that were reached, and all their ancestors. */
export function isOwedAStop(el: Element, reached: Set<Element>, around: Set<Element>): boolean {
  const role = agent.roleOf(el);
  if (around.has(el) || agent.isDisabled(el) || agent.isInert(el) || MEMBERS.test(role)) return false;
  const isControl = /^(button|link|textbox|searchbox|checkbox|radio|switch|combobox|listbox|slider|spinbutton|tab)$/.test(role);
  if (!isControl && !isMeantForClicks(el)) return false;
  const isServed = (outer: Element) =>
    (reached.has(outer) && agent.roleOf(outer) !== "" && !outer.matches("main, section, dialog, [role=tabpanel], [role=dialog], [role=region]")) ||
    (around.has(outer) && COMPOSITES.test(agent.roleOf(outer))) ||
    outer.matches('[aria-hidden="true"], .disabled');
  if (agent.closest(el, isServed)) return false;
  const stops = [...reached];
  if (el instanceof HTMLAnchorElement && el.href && stops.some((stop) => (stop as HTMLAnchorElement).href === el.href)) return false;
  if (role === "radio" || role === "tab") {
    const group = (member: Element) => member.getAttribute("name") ?? member.parentElement?.parentElement;
    if (stops.some((stop) => agent.roleOf(stop) === role && group(stop) === group(el))) return false;
  }
  return !isPartOfField(el, around);
}

/** A field's own keys do what the small buttons in its box do: clear it, step it, or open its list. */
function isPartOfField(el: Element, around: Set<Element>): boolean {
  const box = agent.closest(el, (outer) => around.has(outer));
  if (!box || box.getBoundingClientRect().height > 80 || el.matches("input, select, textarea") || el.textContent.trim().length > 2) return false;
  return agent.descendants(box).some((inner) => around.has(inner) && inner.matches("input, textarea, select, [role=combobox], [role=spinbutton]"));
}
