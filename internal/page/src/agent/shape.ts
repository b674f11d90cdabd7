// Turns an element and the lines inside it into the fewest lines that say the same.
import { scrollsByWheel } from "./clip";
import { marksOf } from "./dom";
import { flatten, isTextLine, makeLine, textUnder } from "./lines";
import type { Line } from "./lines";
import { hintOf, labelOf, nameOf } from "./names";
import { CELL_ROLES, CONTROL_ROLES, NAMED_BY_CONTENT, STRUCTURE_ROLES, isEditor, isField, isToggle, refKind } from "./roles";
import { statesOf } from "./states";
import type { Sight } from "./sight";

/** Why an element with no control's role may still be for the pointer. */
type PointerUse = "" | "cursor" | "listener" | "press" | "drag";

export interface Part {
  el: Element;
  sight: Sight;
  role: string;
  isControl: boolean;
  inControl: boolean;
  inert: boolean;
  cursor: string;
  use: PointerUse;
  scrolls: boolean;
  /** Its children can be dragged into another order. */
  sorts: boolean;
  hasLine: boolean;
}

const LONGEST_JOINED_NAME = 160;
/** A listener on more lines than this delegates for what is inside. */
const LARGEST_LISTENER = 8;
const SAYS_NOTHING_UNNAMED = new Set(["group", "form", "figure", "region", "img"]);
const SHOWN_WHEN_EMPTY = new Set(["iframe", "img", "progressbar", "meter", "canvas", "video", "audio", "dialog", "alertdialog"]);
const CONTAINER_ROLES = new Set(["toolbar", "tablist", "menu", "menubar", "list", "tree", "grid", "table"]);
const ROW_ROLES = new Set(["row", "listitem", "article", "treeitem", "option"]);

export function pointerUse(el: Element, cursor: string, parent: Part | undefined): PointerUse {
  if (!parent || el === document.body) return "";
  const marks = marksOf(el);
  if (marks?.has("frameworkRoot")) return "";
  const ownCursor = cursor !== parent.cursor && !parent.inControl && !parent.isControl;
  if (ownCursor && (cursor === "move" || cursor === "grab")) return "drag";
  if (el.hasAttributes()) {
    if (el.getAttribute("draggable") === "true" || /(^|\s)ui-(sortable|draggable)-handle/.test(el.getAttribute("class") ?? "")) return "drag";
    if (el.hasAttribute("onclick") || el.hasAttribute("ondblclick")) return ownCursor && cursor === "pointer" ? "cursor" : "listener";
    const opensPopup = el.hasAttribute("aria-haspopup") && el.getAttribute("aria-haspopup") !== "false";
    if (opensPopup && (el.hasAttribute("tabindex") || parent.role.startsWith("menu"))) return "listener";
  }
  if (parent.sorts) return "drag";
  if (ownCursor && cursor === "pointer") return "cursor";
  // A dialog's panel listens only to keep clicks from its backdrop.
  if (marks?.has("click")) return parent.role.endsWith("dialog") && el.childElementCount > 1 ? "" : "listener";
  return marks?.has("press") && !parent.inControl && !parent.isControl ? "press" : "";
}

export function sortsChildren(el: Element): boolean {
  const marks = marksOf(el);
  return (
    marks !== undefined && marks.has("drop") && marks.has("press") && !marks.has("frameworkRoot") && el.childElementCount > 1 && !marks.has("click")
  );
}

export function scrollsInside(el: Element, sight: Sight): boolean {
  if (sight.overflow === "visible" || !sight.visible || isField(el)) return false;
  return (/auto|scroll/.test(sight.overflow) || scrollsByWheel(el)) && el.scrollHeight - el.clientHeight > 24;
}

export function shape(part: Part, inner: Line[]): Line[] {
  const { el, role, sight } = part;
  if (part.isControl) return [control(part, inner)];
  const widget = part.use && part.use !== "drag" && !role && asOneWidget(inner);
  if (widget) return [widget];
  if (part.use && takesPointer(part, inner)) return [pointerTarget(part, inner)];
  const isStructure = STRUCTURE_ROLES.has(role);
  if (part.scrolls) {
    const shown = isStructure ? role : "scrollable";
    return [finish(part, makeLine(el, shown, isStructure ? nameOf(el, "") : "", sight.inView, inner, shown))];
  }
  if (CELL_ROLES.has(role)) return cell(part, inner);
  return isStructure ? structure(part, inner) : inner;
}

function finish(part: Part, line: Line): Line {
  const { el } = part;
  line.isRow = ROW_ROLES.has(line.role);
  line.isInert = part.inert && line.kind !== "";
  line.states = statesOf(el, line.role, line.name, line.kind !== "");
  if (part.use === "drag" && line.kind && line.role !== "draggable") line.states.push(["draggable"]);
  if (part.scrolls) {
    const below = el.scrollHeight - el.clientHeight - el.scrollTop;
    line.states.push(["scroll", `${Math.round(el.scrollTop)}px above, ${Math.round(below)}px below`]);
  } else if (line.kind && !line.name && !line.children.length) {
    const hint = hintOf(el);
    if (hint) line.states.push(["hint", hint]);
  }
  return line;
}

const squeezed = (text: string) => text.replaceAll(" ", "").toLowerCase();

/** Drops the lines that only repeat the name above them. */
function beyond(name: string, inner: Line[]): Line[] {
  if (inner.length === 0 || (inner.length === 1 && inner[0]!.size === 1 && !inner[0]!.kind && inner[0]!.name === name)) return [];
  const said = squeezed(name);
  return inner.filter((line) => {
    if (line.controls || line.role === "progressbar") return true;
    let adds = false;
    flatten([line], (each) => (adds ||= each.role !== "img" && !said.includes(squeezed(each.name))));
    return adds;
  });
}

/** What listens for clicks across the whole of a button is that button. A close icon beside its text is not. */
function withoutOwnSurface(role: string, name: string, inner: Line[]): Line[] {
  if (!NAMED_BY_CONTENT.has(role)) return inner;
  const isSurface = (line: Line) => line.role === "clickable" && (inner.length === 1 || (name !== "" && line.name === name));
  return inner.flatMap((line) => (isSurface(line) ? [makeLine(line.el, "text", line.name, line.inView), ...line.children] : line));
}

/** An editor's text is its value, which leaves the links and checkboxes in it. */
function controlsAmong(inner: Line[]): Line[] {
  const controls: Line[] = [];
  flatten(inner, (line) => CONTROL_ROLES.has(line.role) && controls.push({ ...line, children: [], size: 1, controls: 1 }));
  return controls;
}

function control(part: Part, inner: Line[]): Line {
  const { el, role } = part;
  const name = nameOf(el, role, part.sight.style);
  const hasControls = inner.some((line) => line.controls);
  const children =
    role === "textbox" && isEditor(el) ? controlsAmong(inner) : beyond(name, hasControls ? withoutOwnSurface(role, name, inner) : inner);
  // A dropdown shows its value as text.
  const shownValue = role === "combobox" && children.length && children.every(isTextLine) ? textUnder(children.splice(0)) : "";
  const line = finish(part, makeLine(el, role, name, part.sight.inView, children, refKind(el, role)));
  if (shownValue) line.states.unshift(["value", shownValue]);
  return line;
}

/** The box of a dropdown or a switch holds one real control; the rest is its arrow, its knob or its value. */
function asOneWidget(inner: Line[]): Line | undefined {
  const controls: Line[] = [];
  const texts: string[] = [];
  if (inner.length > LARGEST_LISTENER || inner.some((line) => line.size > LARGEST_LISTENER)) return undefined;
  flatten(inner, (line) => {
    if (line.kind && line.role !== "clickable") controls.push(line);
    else if (line.name && line.role !== "img" && !line.isLabel) texts.push(line.name);
  });
  const [only] = controls;
  if (controls.length !== 1 || !isField(only!.el)) return undefined;
  if (only!.role !== "combobox") return texts.length === 0 && isToggle(only!.el) ? only : undefined;
  if (!texts.length || only!.states.some(([name]) => name === "value")) return texts.length > 1 ? undefined : only;
  return { ...only!, states: [["value", texts.join(", ")], ...only!.states] };
}

/** The box of a multiple choice holds chips beside its input, and a click on it only focuses that. */
function isBoxOfCombobox({ box }: Sight, inner: Line[]): boolean {
  const fields = inner.filter((line) => isField(line.el));
  return fields.length === 1 && fields[0]!.role === "combobox" && box.bottom - box.top <= fields[0]!.el.clientHeight * 3 + 24;
}

function takesPointer({ el, role, use, sight, inControl }: Part, inner: Line[]): boolean {
  let size = 0;
  let controls = 0;
  for (const line of inner) {
    size += line.size;
    controls += line.controls;
  }
  // An empty toolbar listens for its items. A menu that shows only an icon is the button that opens it.
  if (size === 0 && CONTAINER_ROLES.has(role) && use !== "cursor" && !el.hasAttribute("aria-expanded")) return false;
  if (size === 0) return sight.hasArea && use !== "press" && !(inControl && el.closest("[aria-hidden=true]"));
  if (use === "drag") return true;
  if (!role && isBoxOfCombobox(sight, inner)) return false;
  if (use === "press") return size === 1 && controls === 0;
  // A wrapper around a control and its label adds nothing to the control.
  if (controls && inner.every((line) => line.kind || line.isLabel)) return false;
  if (use === "cursor") return true;
  if (controls && (role === "list" || role === "table" || inner.every((line) => line.controls))) return false;
  return size <= LARGEST_LISTENER && !(controls && el.parentElement === document.body && /^(app|root|__)/.test(el.id));
}

function pointerTarget(part: Part, inner: Line[]): Line {
  const { el } = part;
  const hasRole = STRUCTURE_ROLES.has(part.role) || CELL_ROLES.has(part.role);
  const role = hasRole ? part.role : part.use === "drag" ? "draggable" : "clickable";
  const texts = inner.filter((line) => !line.controls);
  const joined = role === "row" ? texts.map((line) => textUnder([line])).join(" | ") : textUnder(texts);
  const fits = joined.length <= LONGEST_JOINED_NAME;
  const name = (el.hasAttribute("aria-label") || !joined ? nameOf(el, "") : "") || (fits ? joined : textUnder(texts.slice(0, 1)));
  const line = finish(part, makeLine(el, role, name, part.sight.inView, beyond(name, inner), role));
  line.isRow ||= line.controls > 1;
  return line;
}

// A cell has no line of its own. An empty one leaves an empty text, so that columns stay in place.
function cell({ el, sight }: Part, lines: Line[]): Line[] {
  const sort = el.getAttribute("aria-sort")?.replace("none", "");
  const inner = lines.some((line) => line.role === "img") ? imagesAsText(lines) : lines;
  if (inner.length === 1 && !sort) return inner;
  if (inner.every(isTextLine)) return [makeLine(el, "text", textUnder(inner) + (sort ? ` (${sort})` : ""), sight.inView)];
  const title = inner.find((line) => line.name) ?? inner[0]!;
  return sort ? inner.map((line) => (line === title ? sorted(line, sort) : line)) : inner;
}

function sorted(line: Line, sort: string): Line {
  return isTextLine(line) ? { ...line, name: `${line.name} (${sort})` } : { ...line, states: [...line.states, ["sort", sort]] };
}

/** An icon may be all that a cell says. One that repeats the text beside it, as an avatar does, is left out. */
function imagesAsText(lines: Line[]): Line[] {
  const said = squeezed(textUnder(lines.filter((line) => line.role !== "img")));
  return lines.flatMap((line) => {
    if (line.role !== "img" || line.kind) return line;
    return said.includes(squeezed(line.name)) ? [] : makeLine(line.el, "text", `${line.name} (img)`, line.inView);
  });
}

function joinCells(cells: Line[]): Line[] {
  const joined: Line[] = [];
  for (const line of cells) {
    const last = joined.at(-1);
    if (last && isTextLine(last) && isTextLine(line)) joined[joined.length - 1] = { ...last, name: `${last.name} | ${line.name}` };
    else joined.push(line);
  }
  return joined.filter((line) => !isTextLine(line) || /[^ |]/.test(line.name));
}

function structure(part: Part, lines: Line[]): Line[] {
  const { el, role, sight } = part;
  let name = role === "heading" || el.hasAttributes() || !ROW_ROLES.has(role) ? nameOf(el, role === "heading" ? role : "") : "";
  // A row's tooltip says less than its content.
  if (name && ROW_ROLES.has(role) && lines.length && !labelOf(el)) name = "";
  let inner = role === "row" ? joinCells(lines) : lines;
  if (!name && SAYS_NOTHING_UNNAMED.has(role)) return inner;
  if (role === "img" && el.closest("[aria-hidden=true]")) return [];
  if (!inner.length && !(SHOWN_WHEN_EMPTY.has(role) && sight.hasArea)) return [];
  if (role === "listitem" && !name && inner.length === 1 && !isTextLine(inner[0]!)) return inner;
  if (role === "list" && !name && !inner.some((line) => line.role === "listitem")) return inner;
  if (NAMED_BY_CONTENT.has(role) || role === "img") inner = beyond(name, inner);
  else if (name) inner = inner.filter((line) => !isTextLine(line) || line.name !== name);
  if (!name && inner.length === 1 && isTextLine(inner[0]!)) {
    name = inner[0]!.name;
    inner = [];
  }
  // A frame gets a ref, so that it can be a scope.
  return [finish(part, makeLine(el, role, name, sight.inView, inner, role === "iframe" || role === "canvas" ? role : ""))];
}
