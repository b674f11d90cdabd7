import { CellRoles, ControlRoles, OtherRoles, StructureRoles } from "../../generated/protocol";
import { ariaOf } from "./aria";
import { closest, parentOf } from "./dom";

const words = (list: string) => new Set(list.split(" "));

export const CONTROL_ROLES = words(ControlRoles);
export const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab treeitem heading cell gridcell columnheader rowheader row tooltip",
);
export const CELL_ROLES = words(CellRoles);
/** Roles that get a line of their own. */
export const STRUCTURE_ROLES = words(StructureRoles);
const OTHER_ROLES = words(OtherRoles);

const ROLE_OF_TAG = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    audio: "audio",
    blockquote: "blockquote",
    button: "button",
    canvas: "canvas",
    details: "group",
    dialog: "dialog",
    fieldset: "group",
    figure: "figure",
    form: "form",
    frame: "iframe",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    hr: "separator",
    iframe: "iframe",
    li: "listitem",
    main: "main",
    menu: "list",
    meter: "meter",
    nav: "navigation",
    ol: "list",
    optgroup: "group",
    option: "option",
    output: "status",
    p: "paragraph",
    progress: "progressbar",
    search: "search",
    summary: "button",
    table: "table",
    tbody: "rowgroup",
    td: "cell",
    textarea: "textbox",
    tfoot: "rowgroup",
    thead: "rowgroup",
    tr: "row",
    ul: "list",
    video: "video",
  }),
);
const ROLE_OF_INPUT = new Map(
  Object.entries({
    button: "button",
    checkbox: "checkbox",
    file: "button",
    image: "button",
    number: "spinbutton",
    radio: "radio",
    range: "slider",
    reset: "button",
    search: "searchbox",
    submit: "button",
    hidden: "",
  }),
);

/** The ARIA role, or "" for an element that has none. */
export function roleOf(el: Element): string {
  const written = ariaOf(el, "role");
  if (written) {
    for (const role of written.toLowerCase().split(/\s+/)) {
      if (role === "none" || role === "presentation")
        return (el as HTMLElement).tabIndex >= 0 && CONTROL_ROLES.has(implicitRole(el)) ? implicitRole(el) : "";
      if (role === "image") return "img";
      if (role === "application" || role === "document") return implicitRole(el) || role;
      if (CONTROL_ROLES.has(role) || STRUCTURE_ROLES.has(role) || CELL_ROLES.has(role) || OTHER_ROLES.has(role)) return role;
    }
  }
  return implicitRole(el);
}

function implicitRole(el: Element): string {
  const tag = el.localName;
  switch (tag) {
    case "a":
    case "area":
      return el.hasAttribute("href") ? "link" : "";
    case "input": {
      const input = el as HTMLInputElement;
      return input.list && input.type !== "range" ? "combobox" : (ROLE_OF_INPUT.get(input.type) ?? "textbox");
    }
    case "select":
      return (el as HTMLSelectElement).multiple || (el as HTMLSelectElement).size > 1 ? "listbox" : "combobox";
    case "img":
      return el.getAttribute("alt") === "" ? "" : "img";
    case "svg":
      return el.hasAttribute("aria-label") || el.querySelector(":scope > title") ? "img" : "";
    case "th":
      return el.getAttribute("scope") === "row" || el.nextElementSibling?.localName === "td" ? "rowheader" : "columnheader";
    case "section":
      return el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby") ? "region" : "";
    case "header":
    case "footer":
      if (closest(parentOf(el), (outer) => outer.matches("article,aside,main,nav,section,dialog,[role=dialog]"))) return "";
      return tag === "header" ? "banner" : "contentinfo";
  }
  return isEditor(el) ? "textbox" : (ROLE_OF_TAG.get(tag) ?? "");
}

export const editContextOf = (el: Element) => (el as { editContext?: { text: string } | null }).editContext;
export const hasEditContext = (el: Element) => Boolean(editContextOf(el));

/** The outermost element of an editable region. */
export function isEditor(el: Element): boolean {
  if (el.localName === "body" && document.designMode === "on") return true;
  if (hasEditContext(el)) return true;
  return el.hasAttribute("contenteditable") && (el as HTMLElement).isContentEditable && !el.parentElement?.isContentEditable;
}

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function isField(el: Element): el is Field {
  const tag = el.localName;
  return tag === "input" || tag === "textarea" || tag === "select";
}

export function isToggle(el: Element): el is HTMLInputElement {
  return el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio");
}

/** The first half of a ref. */
export function refKind(el: Element, role: string): string {
  const tag = el.localName;
  if (tag === "select" || tag === "textarea") return tag;
  if (tag === "input") return (role !== "button" && !isToggle(el)) || (el as HTMLInputElement).type === "file" ? "input" : role;
  return role;
}
