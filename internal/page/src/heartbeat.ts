const HEARTBEAT = /^("?p[io]ng"?|\{"type": ?"p[io]ng"\}|\[null,"\d+","phoenix","heartbeat",\{\}\])$/i;

/** A server that misses these messages closes the WebSocket, so they pass while writes are blocked. */
export const isHeartbeat = (url: string, message: string) => HEARTBEAT.test(message) || (url.includes("EIO=") && /^[23]$/.test(message));
