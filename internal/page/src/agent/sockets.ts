// Keeps messages from WebSockets while the daemon blocks writes.
import { BlocksSockets, SocketSendEvent } from "../../generated/protocol";
import { emit } from "./emit";

/** A server that misses these closes the connection. */
const HEARTBEAT = /^("?p[io]ng"?|\{"type": ?"p[io]ng"\}|\[null,"\d+","phoenix","heartbeat",\{\}\])$/i;
const isHeartbeat = (url: string, message: string) => HEARTBEAT.test(message) || (url.includes("EIO=") && /^[23]$/.test(message));

export function guardSockets(): void {
  addEventListener(SocketSendEvent, (event) => {
    if (!Reflect.get(globalThis, BlocksSockets)) return;
    const { url, message } = (event as CustomEvent<{ url: string; message: string }>).detail;
    if (isHeartbeat(url, message)) return;
    event.preventDefault();
    emit("socketBlocked", url);
  });
}
