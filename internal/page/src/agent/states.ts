// Values and states, as a line of the tree shows them.
import { ariaOf, attributesOf } from "./aria";
import { closest, tidy } from "./dom";
import { drawnCode, surfaceOf } from "./editors";
import { drawnContent } from "./pseudo";
import { editContextOf, isEditor, isField, isToggle } from "./roles";
import { isSecret } from "./secrets";

/** A name and its value; a flag has no value. */
export type State = [name: string, value?: string | number];

const SHOWN_OPTIONS = 12;
const TELLING_TYPES = new Set(["password", "date", "time", "datetime-local", "month", "week", "color", "file"]);

export function isDisabled(el: Element): boolean {
  return el.matches(":disabled") || el.closest('[aria-disabled="true"]') !== null || ariaOf(el, "aria-disabled") === "true";
}

export function isReadOnly(el: Element): boolean {
  return (el as HTMLInputElement).readOnly === true || ariaOf(el, "aria-readonly") === "true";
}

/** The element that makes this one inert. A modal dialog escapes the inertness of its ancestors. */
export function inertRoot(el: Element): Element | null {
  const root = closest(el, (outer) => outer.hasAttribute("inert") || outer.matches("dialog:modal"));
  return root?.hasAttribute("inert") ? root : null;
}

export const isInert = (el: Element) => inertRoot(el) !== null;

const KNOWS_OPEN = CSS.supports("selector(:open)");

/** Whether a field's own picker is showing. */
export const isOpen = (field: Element) => KNOWS_OPEN && field.matches(":open");

/** "true", "false" or "mixed"; null where the element cannot be checked. */
export function checkedState(el: Element): string | null {
  // A kit that cancels the native click keeps the real state in aria-checked.
  if (isToggle(el) && !el.hasAttribute("aria-checked")) return el.indeterminate ? "mixed" : String(el.checked);
  return ariaOf(el, "aria-checked") ?? ariaOf(el, "aria-pressed");
}

export function valueOf(el: Element): string {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join(", ");
  const surface = surfaceOf(el);
  const code = surface ? drawnCode(surface) : undefined;
  if (code !== undefined) return plainText(code);
  if (isField(el)) return el.value.toWellFormed();
  if (isEditor(el)) return editorText(el as HTMLElement) || plainText(editContextOf(el)?.text ?? "");
  return ariaOf(el, "aria-valuetext") ?? ariaOf(el, "aria-valuenow") ?? "";
}

function editorText(el: HTMLElement): string {
  let text = el.innerText;
  // Editors draw their placeholder as content.
  for (const hint of el.querySelectorAll<HTMLElement>('[contenteditable="false"][aria-hidden="true"], [data-slate-placeholder]')) {
    text = text.replace(hint.innerText, "");
  }
  return plainText(text);
}

function plainText(text: string): string {
  return text
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\u00a0/g, " ")
    .replace(/\n+$/, "")
    .toWellFormed();
}

/** An editor draws its placeholder from an attribute of its own, or of its first paragraph. */
function placeholderOf(el: Element): string {
  const written = el.getAttribute("placeholder") ?? el.getAttribute("aria-placeholder");
  if (written || isField(el)) return written ?? "";
  return [el, el.firstElementChild].map((holder) => (holder ? drawnContent(holder, "::before") : "")).join("");
}

function fieldStates(el: Element, role: string, name: string, states: State[]): void {
  if (el instanceof HTMLInputElement && TELLING_TYPES.has(el.type)) states.push(["type", el.type]);
  const holdsValue = !isToggle(el) && !/^(button|submit|reset|image)$/.test((el as HTMLInputElement).type);
  const value = holdsValue ? valueOf(el) : "";
  const placeholder = value ? "" : tidy(placeholderOf(el));
  if (isSecret(el)) {
    if (value) states.push(["filled"]);
  } else if (value) states.push(["value", value]);
  if (placeholder && placeholder !== name) states.push(["placeholder", placeholder]);
  if (el instanceof HTMLSelectElement) {
    const labels = [...el.options].slice(0, SHOWN_OPTIONS).map((option) => tidy(option.label));
    if (el.length > SHOWN_OPTIONS) labels.push(`${el.length - SHOWN_OPTIONS} more`);
    states.push(["options", labels.join(" | ")]);
    if (isOpen(el)) states.push(["expanded"]);
  }
  if (isReadOnly(el) && role !== "combobox") states.push(["readonly"]);
  if (el.hasAttribute("required")) states.push(["required"]);
}

function ariaStates(el: Element, states: State[]): void {
  for (const attribute of attributesOf(el)) {
    if (!attribute.startsWith("aria-")) continue;
    const state = attribute.slice(5);
    const value = ariaOf(el, attribute)!;
    if (state === "expanded") states.push([value === "true" ? "expanded" : "collapsed"]);
    else if (state === "sort" && /scending|other/.test(value)) states.push([state, value]);
    else if (value === "false" || value === "") continue;
    else if (state === "required" && el.hasAttribute("required")) continue;
    else if (/^(checked|pressed|selected|current|invalid|required|busy)$/.test(state)) states.push([value === "mixed" ? "mixed" : state]);
  }
}

function awaitsScrolling(frame: HTMLIFrameElement): boolean {
  return frame.loading === "lazy" && frame.src.startsWith("http") && frame.contentDocument?.URL === "about:blank";
}

export function statesOf(el: Element, role: string, name: string, isControl: boolean): State[] {
  const states: State[] = [];
  if (role === "heading") states.push(["level", Number(ariaOf(el, "aria-level") ?? el.localName[1]) || 2]);
  else if (isField(el) || isEditor(el)) fieldStates(el, role, name, states);
  else if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) states.push(["value", `${el.value}/${el.max}`]);
  else if (ariaOf(el, "aria-valuenow") !== null) states.push(["value", valueOf(el)]);
  else if (role === "iframe" && awaitsScrolling(el as HTMLIFrameElement)) states.push(["unloaded"], ["hint", "loads when scrolled to"]);
  else if (el.localName === "summary" && !el.hasAttribute("aria-expanded"))
    states.push([el.parentElement?.hasAttribute("open") ? "expanded" : "collapsed"]);
  if (isToggle(el) && !el.hasAttribute("aria-checked") && (el.checked || el.indeterminate)) states.push([el.indeterminate ? "mixed" : "checked"]);
  ariaStates(el, states);
  if (isControl && isDisabled(el)) states.push(["disabled"]);
  return states;
}
