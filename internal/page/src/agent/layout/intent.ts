// Tells the ways in which good pages hide, move and stack things from accidents.
import { closest, referencedBy, tidy } from "../dom";
import { CONTROL_ROLES, roleOf } from "../roles";
import { colorOf, contrast, groundOf, isPicture, over } from "./colors";
import { chain, floats, height, width } from "./scene";
import type { Part } from "./scene";

const POPUP_ROLES = /^(menu|listbox|tooltip|dialog|alertdialog|alert|status)$/;
const BUTTONS = "button, a, [role=button], summary, label";

/** Positioned boxes that came after the content around them, as menus, toasts and drawers do. */
export const latecomers = new WeakSet<Element>();

export const isControl = (el: Element) => CONTROL_ROLES.has(roleOf(el));

/** A thing whose box is its content, as its letters are a text's. */
export function isSolid({ el, sight }: Part): boolean {
  const tag = el.localName;
  if (tag === "input") return !/^(checkbox|radio|range|file)$/.test((el as HTMLInputElement).type) && sight.hasArea;
  return tag === "select" || tag === "textarea" || tag === "button";
}

export const hasPopupRole = ({ el }: Part) => POPUP_ROLES.test(roleOf(el)) || el.hasAttribute("popover");

export const isTransformed = ({ sight: { style } }: Part) => style.transform !== "none" || style.translate !== "none" || style.scale !== "none";

/** The box of what is turned says little of where its letters are. */
export function isTurned(part: Part): boolean {
  return chain(part).some(({ sight: { style } }) => {
    if (style.rotate !== "none" || !style.writingMode.startsWith("horizontal")) return true;
    return style.transform !== "none" && Math.abs(new DOMMatrix(style.transform).b) > 0.02;
  });
}

export const isAnimated = ({ el }: Part) => el.getAnimations().some((animation) => animation.playState === "running");

/** Whether it is made to slide along an axis. A button that can move only rises under the pointer. */
export function slides({ el, box, sight: { style } }: Part, vertical: boolean): boolean {
  if (height(box) < 64 && isControl(el)) return false;
  const moves = vertical ? /transform|translate|\b(top|bottom|margin(?!-))/ : /transform|translate|\b(left|right|margin(?!-))/;
  const eased = moves.test(style.transitionProperty) && parseFloat(style.transitionDuration) > 0;
  return eased || /transform|scroll/.test(style.willChange);
}

export function hasNegativeMargin({ sight: { style } }: Part, vertical?: boolean): boolean {
  const margins = [...(vertical === false ? [] : [style.marginTop, style.marginBottom]), ...(vertical ? [] : [style.marginLeft, style.marginRight])];
  return margins.some((margin) => parseFloat(margin) < -1);
}

export function isOffset(part: Part): boolean {
  const { style, position } = part.sight;
  return isTransformed(part) || (position === "relative" && Boolean(parseFloat(style.top) || parseFloat(style.left)));
}

/** Text that is not there to be read: it is transparent, or a watermark. */
export function isOrnament(part: Part): boolean {
  const { style } = part.sight;
  if (style.visibility !== "visible") return true;
  const color = colorOf(style.webkitTextFillColor);
  const isDrawnOtherwise = parseFloat(style.webkitTextStrokeWidth) > 0 || chain(part).some((at) => at.sight.style.backgroundClip.includes("text"));
  const strength = chain(part).reduce((left, at) => left * Number(at.sight.style.opacity), isDrawnOtherwise ? 1 : color[3]);
  if (strength < (parseFloat(style.fontSize) < 24 ? 0.22 : 0.3)) return true;
  const ground = groundOf(part);
  return parseFloat(style.fontSize) >= 64 && floats(part) && ground !== null && contrast(over(color, ground), ground) < 1.6;
}

/** A layer that is meant to lie over the page. */
export function isPopup(layer: Part): boolean {
  const { el, sight } = layer;
  if (latecomers.has(el) || hasPopupRole(layer) || el.matches("[aria-modal], [aria-live]")) return true;
  const opener = (near: Element | null) => near?.matches('[aria-expanded="true"], [aria-haspopup]');
  const isIcon = width(layer.box) <= 64 && Math.abs(width(layer.box) - height(layer.box)) < 2;
  return (
    opener(el.previousElementSibling) || opener(el.parentElement) || (sight.position === "absolute" && sight.style.boxShadow !== "none" && !isIcon)
  );
}

/** The buttons in a box or beside it. */
function buttonsNear({ el }: Part, levels: number): Element[] {
  for (let i = 0; i < levels && el.parentElement && el.parentElement !== document.body; i++) el = el.parentElement;
  return [...el.querySelectorAll(BUTTONS), ...(el.nextElementSibling?.matches(BUTTONS) ? [el.nextElementSibling] : [])].slice(0, 200);
}

const wordsOf = (el: Element) => `${el.getAttribute("aria-label")} ${el.getAttribute("title")} ${tidy(el.textContent).slice(0, 30)}`;

/** A box that shows a part of a row, and has a way to move it. */
export function isCarousel(box: Part): boolean {
  const { el, sight } = box;
  if (el.scrollLeft !== 0 || sight.style.scrollSnapType !== "none" || sight.style.scrollBehavior === "smooth") return true;
  if (closest(el, (outer) => outer.hasAttribute("aria-roledescription"))) return true;
  const names = buttonsNear(box, 2).map((button) => `${wordsOf(button)} ${button.getAttribute("class")}`);
  return (
    names.some((name) => /prev|(scroll|arrow)\W?left|[‹←❮◀]/i.test(name)) && names.some((name) => /next|(scroll|arrow)\W?right|[›→❯▶]/i.test(name))
  );
}

const mayControl = (button: Element, box: Element) =>
  referencedBy(button, "aria-controls").every((target) => target.contains(box) || box.contains(target));

/** A box that shows the start of a text, fades it out or offers the rest. */
export function isExcerpt(box: Part): boolean {
  const { el, sight } = box;
  const fades = (pseudo: string) => getComputedStyle(el, pseudo).backgroundImage.includes("gradient(");
  if (sight.style.webkitLineClamp !== "none" || fades("::after") || fades("::before") || el.scrollTop > 0) return true;
  const heading = el.querySelector(':scope > [aria-expanded="false"]:first-child');
  if (el.matches('[aria-expanded="false"]') || (heading && heading.getBoundingClientRect().width > width(box.box) / 2)) return true;
  const expands = (button: Element) => button.checkVisibility() && offersMore(button);
  const offersMore = (button: Element) =>
    (button.matches('[aria-expanded="false"]:not([aria-haspopup])') && !el.contains(button) && mayControl(button, el)) ||
    (/\b(show|read|see|view) (more|all|full)|\bexpand/i.test(wordsOf(button)) && !button.matches('[href]:not([href^="#"])'));
  const beside = [el.nextElementSibling, el.previousElementSibling, el.lastElementChild].filter((near) => near !== null);
  return beside.some((near) =>
    near.matches(BUTTONS) ? expands(near) : near.textContent.length < 80 && [...near.querySelectorAll(BUTTONS)].some(expands),
  );
}

/** Badges, avatars and icons are made to sit on the edges of things. */
export const isToken = (part: Part) => width(part.box) <= 64 && height(part.box) <= 64 && (isPicture(part) || part.el.textContent.trim().length <= 4);
