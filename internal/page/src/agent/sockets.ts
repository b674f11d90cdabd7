// Keeps messages from WebSockets while the daemon blocks writes.
import { BlocksSockets, SocketSendEvent } from "../../generated/protocol";
import { isHeartbeat } from "../heartbeat";
import { emit } from "./emit";

export function guardSockets(): void {
  addEventListener(SocketSendEvent, (event) => {
    if (!Reflect.get(globalThis, BlocksSockets)) return;
    const { url, message } = (event as CustomEvent<{ url: string; message: string }>).detail;
    if (isHeartbeat(url, message)) return;
    event.preventDefault();
    emit("socketBlocked", url);
  });
}
