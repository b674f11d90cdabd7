// Tells whether a step has made the page say that it is still at work, which is no result yet.
import { isElement } from "./dom";

const WORDS = /\b(busy|loading|running|saving|sending|connecting|processing|working|thinking|please wait)\W*$/i;
const MARKUP = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])";
const LONGEST_SIGN = 60;
const MOST_KEPT = 200;

/** The step's latest changes. */
let changes: MutationRecord[] = [];

export function forgetSigns(): void {
  changes = [];
}

export function noteSigns(records: MutationRecord[]): void {
  changes = changes.concat(records.slice(-MOST_KEPT)).slice(-MOST_KEPT);
}

const isWording = (text: string | null) => text !== null && text.length <= LONGEST_SIGN && WORDS.test(text);

function isSign(node: Node): boolean {
  const el = isElement(node) ? node : node.parentElement;
  if (!el?.checkVisibility()) return false;
  if (isWording(node.textContent)) return true;
  const isMarked = (inner: Element) => inner.matches(MARKUP) || isWording(inner.ariaLabel ?? inner.getAttribute("alt"));
  return el === node && [el, ...el.querySelectorAll(`${MARKUP}, [aria-label], [alt]`)].some((inner) => isMarked(inner) && inner.checkVisibility());
}

export function saysBusy(): boolean {
  return changes.some(({ type, target, attributeName, addedNodes }) =>
    type === "childList" ? [...addedNodes].some(isSign) : (!attributeName || attributeName === "aria-busy") && isSign(target),
  );
}
