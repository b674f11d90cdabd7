// Values and states, as a line of the tree shows them.
import { closest, tidy } from "./dom";
import { isEditor, isField, isToggle } from "./roles";
import { isSecret } from "./secrets";

/** A name and its value; a flag has no value. */
export type State = [name: string, value?: string | number];

const SHOWN_OPTIONS = 12;
const TELLING_TYPES = new Set(["password", "date", "time", "datetime-local", "month", "week", "color", "file"]);

export function isDisabled(el: Element): boolean {
  return el.matches(":disabled") || el.closest('[aria-disabled="true"]') !== null;
}

export function isReadOnly(el: Element): boolean {
  return (el as HTMLInputElement).readOnly === true || el.getAttribute("aria-readonly") === "true";
}

export const isInert = (el: Element) => closest(el, (outer) => outer.hasAttribute("inert")) !== null;

/** "true", "false" or "mixed"; null where the element cannot be checked. */
export function checkedState(el: Element): string | null {
  // A kit that cancels the native click keeps the real state in aria-checked.
  if (isToggle(el) && !el.hasAttribute("aria-checked")) return el.indeterminate ? "mixed" : String(el.checked);
  return el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
}

export function valueOf(el: Element): string {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join(", ");
  if (isField(el)) return el.value.toWellFormed();
  if (isEditor(el)) return editorText(el as HTMLElement);
  return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? "";
}

function editorText(el: HTMLElement): string {
  let text = el.innerText;
  // Editors draw their placeholder as content.
  for (const hint of el.querySelectorAll<HTMLElement>('[contenteditable="false"][aria-hidden="true"], [data-slate-placeholder]')) {
    text = text.replace(hint.innerText, "");
  }
  return text
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\u00a0/g, " ")
    .replace(/\n+$/, "")
    .toWellFormed();
}

function fieldStates(el: Element, role: string, name: string, states: State[]): void {
  if (el instanceof HTMLInputElement && TELLING_TYPES.has(el.type)) states.push(["type", el.type]);
  const holdsValue = !isToggle(el) && (role !== "button" || (el as HTMLInputElement).type === "file");
  const value = holdsValue ? valueOf(el) : "";
  const placeholder = tidy(el.getAttribute("placeholder") ?? "");
  if (isSecret(el)) {
    if (value) states.push(["filled"]);
  } else if (value) states.push(["value", value]);
  if (!value && placeholder && placeholder !== name) states.push(["placeholder", placeholder]);
  if (el instanceof HTMLSelectElement) {
    const labels = [...el.options].slice(0, SHOWN_OPTIONS).map((option) => tidy(option.label));
    if (el.length > SHOWN_OPTIONS) labels.push(`${el.length - SHOWN_OPTIONS} more`);
    states.push(["options", labels.join(" | ")]);
  }
  if (isReadOnly(el) && role !== "combobox") states.push(["readonly"]);
  if (el.hasAttribute("required")) states.push(["required"]);
}

function ariaStates(el: Element, states: State[]): void {
  for (const attribute of el.getAttributeNames()) {
    if (!attribute.startsWith("aria-")) continue;
    const state = attribute.slice(5);
    const value = el.getAttribute(attribute)!;
    if (state === "expanded") states.push([value === "true" ? "expanded" : "collapsed"]);
    else if (state === "sort" && /scending|other/.test(value)) states.push([state, value]);
    else if (value === "false" || value === "") continue;
    else if (state === "required" && el.hasAttribute("required")) continue;
    else if (/^(checked|pressed|selected|current|invalid|required|busy)$/.test(state)) states.push([value === "mixed" ? "mixed" : state]);
  }
}

export function statesOf(el: Element, role: string, name: string, isControl: boolean): State[] {
  const states: State[] = [];
  if (role === "heading") states.push(["level", Number(el.getAttribute("aria-level") ?? el.localName[1]) || 2]);
  else if (isField(el) || isEditor(el)) fieldStates(el, role, name, states);
  else if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) states.push(["value", `${el.value}/${el.max}`]);
  else if (el.hasAttribute("aria-valuenow")) states.push(["value", valueOf(el)]);
  else if (el.localName === "summary" && !el.hasAttribute("aria-expanded"))
    states.push([el.parentElement?.hasAttribute("open") ? "expanded" : "collapsed"]);
  if (isToggle(el) && !el.hasAttribute("aria-checked") && (el.checked || el.indeterminate)) states.push([el.indeterminate ? "mixed" : "checked"]);
  if (el.hasAttributes()) ariaStates(el, states);
  if (isControl && isDisabled(el)) states.push(["disabled"]);
  return states;
}
