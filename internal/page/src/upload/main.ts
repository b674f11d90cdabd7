// Runs in the app's world during an upload. It watches how the page asks for files and takes dropped ones, and answers showOpenFilePicker.
// Only a drop gives a page handles of real files, so the picker is answered with one that the app does not hear of.
import type { FileOffer, FileRequest } from "../../generated/protocol";
import { DRAG } from "../bridge";
import { apply, convertProperty, defineProperty, getOwnPropertyDescriptor, listen, wrap } from "../hook/builtins";

let request: FileRequest | undefined;
let answerPicker: ((handles: Promise<unknown[]>) => void) | undefined;
let over: Event | undefined;
let drop: DragEvent | undefined;
let taken = false;
const watching = new AbortController();

function onDrag(relayed: Event): void {
  const event = (relayed as CustomEvent<DragEvent>).detail;
  if (!event.isTrusted) return;
  if (event.type === "dragover") over = event;
  if (event.type === "drop") drop = event;
  if (!answerPicker) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event !== drop) return;
  answerPicker(Promise.all([...event.dataTransfer!.items].map((item) => Reflect.get(item, "getAsFileSystemHandle").call(item))));
  answerPicker = undefined;
}

function noteInput(target: unknown): void {
  if (target instanceof HTMLInputElement && target.type === "file") request = "byInput";
}

/** Changes a property until the watch ends. */
function replace<Change>(owner: object, name: string, how: (owner: object, name: string, change: Change) => void, change: Change): void {
  const original = getOwnPropertyDescriptor(owner, name);
  if (!original) return;
  how(owner, name, change);
  listen(watching.signal, "abort", () => defineProperty(owner, name, original));
}

function watchInputs(): void {
  listen(window, "click", (event) => noteInput(event.composedPath()[0]), { capture: true, signal: watching.signal });
  // An input that is in no document sends the window no click.
  const openers = { click: HTMLElement, showPicker: HTMLInputElement, dispatchEvent: EventTarget };
  for (const [name, { prototype }] of Object.entries(openers)) {
    replace(prototype, name, wrap, (original, self, args) => {
      if (name !== "dispatchEvent" || args[0]?.type === "click") noteInput(self);
      return apply(original, self, args);
    });
  }
}

export function watch() {
  watchInputs();
  listen(window, DRAG, onDrag, { signal: watching.signal });
  for (const name of ["files", "items"]) {
    replace(DataTransfer.prototype, name, convertProperty, (list, self) => {
      taken ||= drop?.dataTransfer === self;
      return list;
    });
  }
  replace(window, "showOpenFilePicker", wrap, (original, self, args) => {
    // The browser refuses a picker without a click.
    if (watching.signal.aborted || !navigator.userActivation.isActive) return apply(original, self, args);
    request = args[0]?.multiple ? "byPickerOfFiles" : "byPickerOfOne";
    return new Promise((resolve) => (answerPicker = resolve));
  });
  return {
    offer: (): FileOffer => ({ request, accepted: over?.defaultPrevented === true, taken }),
    stop() {
      answerPicker?.(Promise.reject(new DOMException("The user aborted a request.", "AbortError")));
      watching.abort();
    },
  };
}
