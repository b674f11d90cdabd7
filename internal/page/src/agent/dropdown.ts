// Dropdowns that are not a native select.
import type { Point } from "../../generated/protocol";
import { closest, contains, descendants, parentOf, queryAll, referencedBy, syncMarks, tidy } from "./dom";
import { elementOf, lend } from "./ids";
import { flatten } from "./lines";
import { isField, roleOf } from "./roles";
import { isDisabled, valueOf } from "./states";
import { visibleText } from "./text";
import { isVisible } from "./visibility";
import { walk } from "./walk";

const OPTION = "[role=option], [role^=menuitem], [role=treeitem], [role=radio]";

let shownBefore = new WeakSet<Element>();

function textElements(root: Element = document.body): Element[] {
  const found: Element[] = [];
  flatten(walk(root), (line) => line.name && line.role !== "img" && !line.children.some((child) => child.role !== "img") && found.push(line.el));
  return found;
}

/** The floating layer that holds an element but not the control. */
function popupAround(el: Element, control: Element): Element | null {
  const layer = closest(el, (outer) => /fixed|absolute/.test(getComputedStyle(outer).position) && outer.getBoundingClientRect().height > 1);
  return layer && !contains(layer, control) ? layer : null;
}

/** Remembers what is shown now, so that what a click opens can be told from it. */
export function noteBeforeOpening(): void {
  shownBefore = new WeakSet([...textElements(), ...queryAll(OPTION).filter((el) => isVisible(el))]);
}

function optionElements(control: Element, opened: boolean): Element[] {
  const sights = new Map();
  const visibleOptions = (all: Element[]) => all.filter((el) => el.matches(OPTION) && isVisible(el, sights));
  const lists = [...referencedBy(control, "aria-controls"), ...referencedBy(control, "aria-owns")];
  const own = visibleOptions([control, ...lists].flatMap((each) => descendants(each)));
  if (own.length) return own;
  // Some kits give the role only to hidden stand-ins, so the options are whatever text is in the popup.
  const popup = lists[0]?.querySelector(OPTION) && popupAround(lists[0], control);
  if (popup && isVisible(popup, sights)) return textElements(popup);
  if (!opened) return [];
  const appeared = visibleOptions(queryAll(OPTION)).filter((el) => !shownBefore.has(el));
  return appeared.length ? appeared : textElements().filter((el) => !shownBefore.has(el) && (popupAround(el, control) || el.closest("li")));
}

export function openOptions(id: number, opened: boolean) {
  syncMarks();
  return optionElements(elementOf(id), opened).map((el) => ({
    id: lend(el),
    label: visibleText(el) || tidy(el.getAttribute("aria-label") ?? ""),
    value: el.getAttribute("data-value") ?? el.getAttribute("value") ?? "",
    disabled: isDisabled(el),
    selected: closest(el, (outer) => outer.matches('[aria-selected="true"], [aria-checked="true"], [class*="option-selected"]')) !== null,
    multiple:
      closest(el, (outer) => outer.matches('[aria-multiselectable="true"], [class*="multiple"]')) !== null ||
      closest(elementOf(id), (outer) => outer.matches('[class*="select-multiple"]')) !== null,
  }));
}

export function listPoint(optionID: number): Point | null {
  const list = closest(elementOf(optionID), (el) => el.scrollHeight > el.clientHeight + 8 && getComputedStyle(el).overflowY !== "visible");
  if (!list || list === document.body || list === document.documentElement) return null;
  const box = list.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2 };
}

/** The widget around a control: the largest box that holds no other field and is not much taller. */
function boxAround(control: Element): Element {
  let box = control;
  const limit = control.getBoundingClientRect().height * 3 + 40;
  for (let outer = parentOf(box), i = 0; outer && i < 4; outer = parentOf(outer), i++) {
    const others = descendants(outer).filter((el) => el !== control && (isField(el) || roleOf(el) === "combobox") && isVisible(el));
    if (others.length || outer.getBoundingClientRect().height > limit || outer === document.body) break;
    box = outer;
  }
  return box;
}

/** What a dropdown shows as chosen, leaving out its list. */
export function shownChoice(id: number): string {
  const control = elementOf(id);
  const texts = [valueOf(control)];
  flatten(walk(boxAround(control)), (line) => {
    if (line.isLabel || closest(line.el, (outer) => outer.matches(OPTION))) return;
    texts.push(line.name, ...line.states.flatMap(([name, value]) => (name === "value" ? String(value) : [])));
  });
  return tidy(texts.join(" "));
}
