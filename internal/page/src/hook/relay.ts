import type { Notice, NoticeKind } from "../../generated/protocol";
import { RELAY } from "../bridge";
import { CustomEvent, dispatch, getter, listen } from "./builtins";

const { parse, stringify } = JSON;
const detailOf = getter<string>(CustomEvent.prototype, "detail");

/** Sends the daemon a notice by way of the agent. It returns false if there is no agent. */
export function relay(kind: NoticeKind, value?: unknown): boolean {
  return !dispatch(window, new CustomEvent(RELAY, { cancelable: true, detail: stringify({ kind, text: stringify(value) ?? "" } satisfies Notice) }));
}

/** Hears what the daemon sends as an event. */
export function receive<T>(event: string, take: (value: T) => void, once = false): void {
  listen(window, event, (sent) => take(parse(detailOf(sent))), { once });
}
