// Where the user was in a document, and what they had entered.
import { agent } from "../agent/host";
import { allElements, finishTransitions } from "./shared";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const isTextField = (el: Element | null): el is TextField =>
  el instanceof HTMLTextAreaElement || (el instanceof HTMLInputElement && !/^(file|hidden|checkbox|radio|button|submit|reset|image)$/.test(el.type));

let restore = () => {};

export const restorePlace = () => restore();

export function rememberPlace(): void {
  agent.syncMarks();
  const elements = allElements();
  const scrolled = new Map(elements.filter((el) => el.scrollTop || el.scrollLeft).map((el) => [el, { top: el.scrollTop, left: el.scrollLeft }]));
  const values = new Map(elements.filter(isTextField).map((field) => [field, field.value]));
  const restoreFocus = rememberFocus();
  restore = () => {
    restore = () => {};
    restoreValues(values);
    restoreFocus();
    finishTransitions();
    for (const el of allElements()) {
      const isMoved = el.scrollTop || el.scrollLeft || el === document.scrollingElement;
      if (isMoved || scrolled.has(el)) el.scrollTo({ top: 0, left: 0, ...scrolled.get(el), behavior: "instant" });
    }
  };
}

/** A field may format or empty itself when the focus passes through. The event keeps a framework's copy of the value in step. */
function restoreValues(values: Map<TextField, string>): void {
  for (const [field, value] of values) {
    if (field.value === value || field.readOnly || !field.checkVisibility()) continue;
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  }
}

function rememberFocus(): () => void {
  const focused = agent.focusedElement() as HTMLElement | null;
  const hadFocus = document.hasFocus() && focused !== null && focused !== document.body;
  const field = isTextField(focused) && focused.selectionStart !== null ? focused : undefined;
  const caret = field && ([field.selectionStart, field.selectionEnd, field.selectionDirection ?? undefined] as const);
  const selection = getSelection()!;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  const hasRange = !selection.isCollapsed || focused?.isContentEditable;
  return () => {
    const now = agent.focusedElement() as HTMLElement | null;
    if (hadFocus) focused.focus({ preventScroll: true });
    else if (now !== document.body) now?.blur();
    if (field && caret) field.setSelectionRange(...caret);
    else if (hasRange && anchorNode?.isConnected && focusNode?.isConnected) {
      const within = (node: Node, offset: number) => Math.min(offset, node instanceof CharacterData ? node.length : node.childNodes.length);
      selection.setBaseAndExtent(anchorNode, within(anchorNode, anchorOffset), focusNode, within(focusNode, focusOffset));
    } else if (!hadFocus) selection.removeAllRanges();
  };
}
