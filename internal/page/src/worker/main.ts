// Runs in a worker, which has neither the hook nor the agent.
import { emit } from "../agent/emit";
import { isHeartbeat } from "../heartbeat";

const ORIGINAL = Symbol.for("agent-browser:send");

/** Keeps messages from the worker's WebSockets, open ones too, or lets them through again. */
export function blockSockets(blocks: boolean): void {
  const { prototype } = WebSocket;
  const original = (Reflect.get(prototype, ORIGINAL) ?? Reflect.get(prototype, "send")) as WebSocket["send"];
  Reflect.set(prototype, ORIGINAL, blocks ? original : undefined);
  function send(this: WebSocket, message: string): void {
    if (typeof message === "string" && isHeartbeat(this.url, message)) original.call(this, message);
    else emit("socketBlocked", this.url);
  }
  prototype.send = blocks ? send : original;
}
