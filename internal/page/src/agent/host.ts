// The agent, for a script that joins it later. The agent itself does not import this.
import type { Host } from "./toolkit";

export const { toolkit: agent, extend } = Reflect.get(globalThis, "agentBrowser") as Host;
