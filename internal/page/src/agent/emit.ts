// Facts sent to the daemon as they happen, so that a navigation cannot take them along.
import { Binding } from "../../generated/protocol";
import type { Notice, NoticeKind } from "../../generated/protocol";

export function emit(kind: NoticeKind, text = ""): void {
  const notify = Reflect.get(globalThis, Binding) as (payload: string) => void;
  notify(JSON.stringify({ kind, text: text.toWellFormed() } satisfies Notice));
}
