// Facts about form fields, and the few changes to them that cannot be made with real input.
import type { Field, FieldKind } from "../../generated/protocol";
import { ariaOf } from "./aria";
import { closest, descendants, focusedElement, shadowOf, tidy } from "./dom";
import { surfaceOf } from "./editors";
import { ask } from "./hook";
import { elementOf, lend } from "./ids";
import { describe, nameOf } from "./names";
import { CONTROL_ROLES, hasEditContext, isEditor, isField, roleOf } from "./roles";
import { isSecret } from "./secrets";
import { checkedState, isDisabled, isReadOnly, valueOf } from "./states";
import { visibleText } from "./text";
import { isVisible } from "./visibility";

const SET_BY_VALUE = new Set(["date", "time", "datetime-local", "month", "week", "range", "color"]);

const isSlider = (el: Element) => /^(slider|spinbutton)$/.test(roleOf(el)) && ariaOf(el, "aria-valuenow") !== null;
const holdsInput = (el: Element) => isField(el) || isSlider(el) || isEditor(el) || checkedState(el) !== null || roleOf(el) === "combobox";

/** The field that an element stands for: itself, what it labels, the editor around it, or the one field inside it. */
export function fieldFor(el: Element): Element {
  if (holdsInput(el)) return el;
  const label = closest(el, (outer) => outer.localName === "label") as HTMLLabelElement | null;
  const around = label?.control ?? closest(el, holdsInput);
  if (around) return around;
  const inner = descendants(el).filter((each) => holdsInput(each) && (isVisible(each) || (each as HTMLInputElement).type === "file"));
  return inner.length === 1 ? inner[0]! : el;
}

function kindOf(el: Element): FieldKind {
  if (el instanceof HTMLSelectElement) return "select";
  if (hasEditContext(el) || surfaceOf(el)) return "codeEditor";
  if (el instanceof HTMLTextAreaElement) return "text";
  if (isEditor(el)) return "editor";
  if (checkedState(el) !== null) return roleOf(el).endsWith("radio") ? "radio" : "toggle";
  if (!(el instanceof HTMLInputElement)) return isSlider(el) ? "slider" : "other";
  if (el.type === "file") return "file";
  if (SET_BY_VALUE.has(el.type)) return "byValue";
  return roleOf(el) === "button" ? "other" : "text";
}

// An app that listens to no key cannot tell typing from pasting, unless it moves on when a field is full.
function needsKeys(el: Element): boolean {
  const inline = closest(el, (outer) => outer.matches("[onkeydown], [onkeyup], [onkeypress], [onbeforeinput]"));
  return inline !== null || el.hasAttribute("maxlength") || ask("listensToKeys") !== false;
}

function factsOf(el: Element): Field {
  const kind = kindOf(el);
  return {
    id: lend(el),
    kind,
    role: roleOf(el),
    name: nameOf(el).slice(0, 200),
    type: el instanceof HTMLInputElement ? el.type : "",
    description: roleOf(el) ? "" : el === document.body ? "the page" : describe(el),
    value: valueOf(el) || (kind === "other" && el !== document.body ? tidy(visibleText(el)) : ""),
    rawValue: isField(el) ? el.value.toWellFormed() : (ariaOf(el, "aria-valuenow") ?? ""),
    checked: checkedState(el) ?? "",
    secret: isSecret(el),
    disabled: isDisabled(el),
    readOnly: isReadOnly(el),
    multiple: (el as HTMLInputElement).multiple === true,
    maxLength: el instanceof HTMLInputElement ? Math.max(el.maxLength, 0) : 0,
    selection: String([
      (el as HTMLInputElement).selectionStart,
      (el as HTMLInputElement).selectionEnd,
      getSelection()?.anchorOffset,
      getSelection()?.focusOffset,
    ]),
    focused: focusedElement() === el,
    needsKeys: needsKeys(el),
  };
}

export const field = (id: number) => factsOf(fieldFor(elementOf(id)));

export function valuesFrom(id: number, most: number): string[] {
  const inputs = descendants(document.documentElement).filter((el) => el instanceof HTMLInputElement && kindOf(el) === "text" && isVisible(el));
  const first = inputs.indexOf(elementOf(id));
  return first < 0 ? [] : inputs.slice(first, first + most).map(valueOf);
}

export function focusedField() {
  const el = focusedElement();
  return el && document.hasFocus() && el.localName !== "iframe" ? factsOf(el) : null;
}

/** Focuses an element and, if asked, selects all in it. Says whether it took the focus. */
export function focus(id: number, selectAll: boolean): boolean {
  const target = elementOf(id);
  const el = (shadowOf(target) ? fieldFor(target) : (closest(target, (outer) => CONTROL_ROLES.has(roleOf(outer))) ?? target)) as HTMLElement;
  if (isEditor(el) && el === document.body) window.focus();
  el.focus();
  if (selectAll && (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) el.select();
  return closest(focusedElement(), (outer) => outer === el) !== null;
}

export function blur(id: number): void {
  (fieldFor(elementOf(id)) as HTMLElement).blur();
}

function announce(el: Element): void {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets a date, range or colour. A value that the field would not take as it is changes nothing. */
export function setValue(id: number, value: string): boolean {
  const input = elementOf(id) as HTMLInputElement;
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = value;
  const taken =
    input.type === "range"
      ? value !== "" && Number(trial.value) === Number(value)
      : input.type === "color"
        ? trial.value === value.toLowerCase()
        : (trial.value === "") === (value === "");
  if (!taken) return false;
  input.focus();
  input.value = value;
  announce(input);
  return true;
}

/** Opens a file input's chooser, with no click for the app to see. */
export function showPicker(id: number): void {
  (elementOf(id) as HTMLInputElement).showPicker();
}

export function nativeOptions(id: number) {
  return [...(elementOf(id) as HTMLSelectElement).options].map((option) => ({
    label: tidy(option.label),
    value: option.value,
    disabled: option.matches(":disabled"),
  }));
}

export function selectNative(id: number, indexes: number[] | null): void {
  const select = elementOf(id) as HTMLSelectElement;
  select.focus();
  if (select.multiple) for (const option of select.options) option.selected = indexes!.includes(option.index);
  else select.selectedIndex = indexes![0]!;
  announce(select);
}
