// Finds the daemons that are waiting for this browser, and connects to each.
// They are listed in a file in the extension's own folder, which no web page and no other user can read.
import { Browser } from "./browser";

const LOOK_EVERY_MS = 500;

/** Secrets by port. */
type Bridges = Record<string, string>;

const sockets = new Map<string, WebSocket>();

async function readOwnFile<T>(name: string): Promise<T | undefined> {
  try {
    return await (await fetch(chrome.runtime.getURL(name), { cache: "no-store" })).json();
  } catch {
    return undefined;
  }
}

async function sign(secret: string, text: string): Promise<string> {
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", bytes.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes.encode(text)))));
}

// Each end proves that it knows the secret. Nothing is obeyed before the bridge has.
function connect(port: string, secret: string): void {
  const socket = new WebSocket(`ws://127.0.0.1:${Number(port)}/`);
  const challenge = crypto.randomUUID();
  let browser: Browser | undefined;
  sockets.set(secret, socket);
  socket.addEventListener("open", () => socket.send(JSON.stringify({ challenge })));
  socket.addEventListener("close", () => {
    sockets.delete(secret);
    void browser?.leave();
  });
  socket.addEventListener("message", async ({ data }) => {
    const message = JSON.parse(data);
    if (browser) return browser.obey(message);
    if (message.proof !== (await sign(secret, `bridge ${port} ${challenge}`))) return socket.close();
    const proof = await sign(secret, `extension ${port} ${message.challenge}`);
    browser = new Browser((reply) => socket.send(JSON.stringify(reply)));
    socket.send(JSON.stringify({ proof }));
  });
}

async function look(): Promise<void> {
  // Any call to an extension API keeps the worker from being put to sleep.
  void chrome.runtime.getPlatformInfo();
  const bridges = (await readOwnFile<Bridges>("bridges.json")) ?? {};
  for (const [secret, socket] of sockets) if (!Object.values(bridges).includes(secret)) socket.close();
  const waiting = Object.entries(bridges).filter(([, secret]) => !sockets.has(secret));
  if (!waiting.length) return;
  const onDisk = await readOwnFile<chrome.runtime.Manifest>("manifest.json");
  if (!sockets.size && onDisk && onDisk.version_name !== chrome.runtime.getManifest().version_name) return chrome.runtime.reload();
  for (const [port, secret] of waiting) if (!sockets.has(secret)) connect(port, secret);
}

// These listeners are what wakes a worker that was put to sleep all the same.
chrome.runtime.onStartup.addListener(look);
chrome.alarms.onAlarm.addListener(look);
void chrome.alarms.create("wake", { periodInMinutes: 0.5 });
setInterval(look, LOOK_EVERY_MS);
void look();
