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

function isSign(node: Node): boolean {
  const el = isElement(node) ? node : node.parentElement;
  if (!el?.checkVisibility()) return false;
  const text = node.textContent!;
  if (text.length <= LONGEST_SIGN && WORDS.test(text)) return true;
  return el === node && (el.matches(MARKUP) || el.querySelector(MARKUP)?.checkVisibility() === true);
}

export function saysBusy(): boolean {
  return changes.some(({ type, target, attributeName, addedNodes }) =>
    type === "childList" ? [...addedNodes].some(isSign) : (!attributeName || attributeName === "aria-busy") && isSign(target),
  );
}
