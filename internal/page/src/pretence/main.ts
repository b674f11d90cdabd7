// The part of `emulate` that the browser cannot do. It runs in the app's world, only in a session that has asked for it.
import type { Pretence } from "../../generated/protocol";
import { apply, convertProperty, dispatch, listen, wrap } from "../hook/builtins";

const CHANGE = "agent-browser:pretence";

let pretence: Pretence = { hidden: false, notifies: false };

function change(event: Event): void {
  event.preventDefault();
  const wasHidden = pretence.hidden;
  pretence = (event as CustomEvent<Pretence>).detail;
  if (pretence.hidden === wasHidden) return;
  if (pretence.hidden) dispatch(window, new FocusEvent("blur"));
  dispatch(document, new Event("visibilitychange", { bubbles: true }));
  if (!pretence.hidden) dispatch(window, new FocusEvent("focus"));
}

function install(): void {
  listen(window, CHANGE, change);
  // Playwright keeps every tab visible and focused.
  convertProperty(Document.prototype, "hidden", (hidden) => pretence.hidden || hidden);
  convertProperty(Document.prototype, "visibilityState", (state) => (pretence.hidden ? "hidden" : state));
  wrap(Document.prototype, "hasFocus", (original, self, args) => apply(original, self, args) && !pretence.hidden);
  // A headless shell says "denied" whatever was granted.
  if (window.Notification) convertProperty(Notification, "permission", (state) => (pretence.notifies ? "granted" : state));
}

/** The first copy of this script in a document serves the later ones. */
export function pretend(wanted: Pretence): void {
  const isTaken = () => !dispatch(window, new CustomEvent(CHANGE, { cancelable: true, detail: wanted }));
  if (isTaken()) return;
  install();
  isTaken();
}
