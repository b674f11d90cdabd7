// Gives the page the session's clipboard in place of the system's, which may hold the user's secrets and which all sessions would share.
import { ClipboardEvent } from "../../generated/protocol";
import type { ClipboardFormat } from "../../generated/protocol";
import { fileOf, textOf } from "../formats";
import { String, apply, later, prototypeOf, wrap } from "./builtins";
import { receive, relay } from "./relay";

/** The hook stays in a tab of the user's after the daemon has left it. */
const ANSWER_LIMIT_MS = 10_000;

const mayRead = () => Reflect.get(document, "featurePolicy")?.allowsFeature("clipboard-read") !== false;

function read(): Promise<ClipboardFormat[]> {
  return new Promise((resolve, reject) => {
    const refuse = () => reject(new DOMException("Read permission denied.", "NotAllowedError"));
    receive(ClipboardEvent, resolve, true);
    if (relay("clipboardWanted")) later(refuse, ANSWER_LIMIT_MS);
    else refuse();
  });
}

async function formatOf(item: ClipboardItem, type: string): Promise<ClipboardFormat> {
  const blob = await item.getType(type);
  if (!type.startsWith("image/")) return { type, text: await blob.text() };
  return { type, base64: btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("")) };
}

function itemsOf(content: ClipboardFormat[]): ClipboardItem[] {
  const known = content.filter(({ type }) => ClipboardItem.supports(type));
  return known.length ? [new ClipboardItem(Object.fromEntries(known.map((format) => [format.type, fileOf(format)])))] : [];
}

export function replaceClipboard(): void {
  const clipboard = prototypeOf("Clipboard");
  // A write still goes to the browser, which judges whether the page may do it.
  wrap(clipboard, "writeText", async (original, self, args) => {
    await apply(original, self, args);
    relay("copied", [{ type: "text/plain", text: String(args[0]) }]);
  });
  wrap(clipboard, "write", async (original, self, args) => {
    await apply(original, self, args);
    const [item] = args[0] as ClipboardItem[];
    if (item) relay("copied", await Promise.all(item.types.map((type) => formatOf(item, type))));
  });
  wrap(clipboard, "readText", (original, self, args) => (mayRead() ? read().then(textOf) : apply(original, self, args)));
  wrap(clipboard, "read", (original, self, args) => (mayRead() ? read().then(itemsOf) : apply(original, self, args)));
}
