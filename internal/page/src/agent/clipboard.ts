// Copying and pasting with keys, to and from the session's clipboard.
import type { ClipboardFormat, Notice } from "../../generated/protocol";
import { RELAY } from "../bridge";
import { fileOf, textOf } from "../formats";
import { focusedElement } from "./dom";
import { sendClipboardEvent } from "./editors";
import { emit } from "./emit";

let offered: ClipboardFormat[] | undefined;

function selected(): ClipboardFormat[] {
  const selection = getSelection();
  const text = selection?.toString();
  if (!text) return [];
  const content = [{ type: "text/plain", text }];
  if (focusedElement()?.matches("input, textarea")) return content;
  // A document with no window loads none of the copy's images.
  const holder = document.implementation.createHTMLDocument().body;
  holder.append(selection!.getRangeAt(0).cloneContents());
  return holder.childElementCount ? [...content, { type: "text/html", text: holder.innerHTML }] : content;
}

/** The app may set the data, or change the selection, in any listener. So it is read after each, and the last reading counts. */
function onCopy(event: Event): void {
  if (!event.isTrusted) return;
  const data = (event as ClipboardEvent).clipboardData!;
  const read = (heard: Event) => {
    if (heard !== event) return;
    const content = event.defaultPrevented ? data.types.map((type) => ({ type, text: data.getData(type) })) : selected();
    if (content.length) emit("copied", JSON.stringify(content));
  };
  const listening = new AbortController();
  for (const node of event.composedPath())
    for (const capture of [true, false]) node.addEventListener(event.type, read, { capture, signal: listening.signal });
  setTimeout(() => listening.abort());
}

function onPaste(event: Event): void {
  if (!offered || !event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const content = offered;
  offered = undefined;
  const data = new DataTransfer();
  for (const format of content) {
    if (format.base64) data.items.add(fileOf(format));
    else data.setData(format.type, format.text ?? "");
  }
  if (sendClipboardEvent(event.composedPath()[0]!, "paste", data)) return;
  const html = textOf(content, "text/html");
  if (html && (focusedElement() as HTMLElement | null)?.isContentEditable) document.execCommand("insertHTML", false, html);
  else if (textOf(content)) document.execCommand("insertText", false, textOf(content));
}

/** A page can forge the hook's notices, so only those that give it nothing new are passed on. */
function onRelay(event: Event): void {
  const { kind, text } = JSON.parse((event as CustomEvent<string>).detail) as Notice;
  if (!["copied", "clipboardWanted", "chooser", "captureRefused"].includes(kind)) return;
  emit(kind, text);
  event.preventDefault();
}

/** Listening from document start puts these ahead of the app's listeners. */
export function watchClipboard(): void {
  for (const type of ["copy", "cut"]) addEventListener(type, onCopy, true);
  addEventListener("paste", onPaste, true);
  addEventListener(RELAY, onRelay);
}

export function offerPaste(content: ClipboardFormat[] | null, stands: boolean): void {
  watchClipboard();
  offered = stands ? (content ?? []) : undefined;
}
