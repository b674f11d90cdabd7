// Facts sent to the daemon as they happen, so that a navigation cannot take them along.

export type NoticeKind = "seen" | "invalid" | "secret" | "download" | "chooser" | "pointerLanded" | "pointerBlocked" | "clickLost";

declare const agentBrowserNotify: (payload: string) => void;

export function emit(kind: NoticeKind, text = ""): void {
  agentBrowserNotify(JSON.stringify({ kind, text: text.toWellFormed() }));
}
