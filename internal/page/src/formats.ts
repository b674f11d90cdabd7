// The formats of a clipboard, which the hook and the agent both read.
import type { ClipboardFormat } from "../generated/protocol";

export function fileOf({ type, text = "", base64 }: ClipboardFormat): File {
  return new File([base64 ? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)) : text], type.replace("/", "."), { type });
}

export const textOf = (content: ClipboardFormat[], wanted = "text/plain") => content.find(({ type }) => type === wanted)?.text ?? "";
