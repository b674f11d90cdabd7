// The remaining browser calls whose result comes later, or does not show in the DOM.
import { PollingRounds } from "../../generated/protocol";
import { apply, later, listen, prototypeOf, wrap } from "./builtins";
import type { AnyFunction } from "./builtins";
import { callFor, cancel, finish, follow, inRealTime, noteSideEffect, resumeAsStep, startOnce, startRepeatable } from "./work";

/** A history move that leads nowhere fires no event. */
const HISTORY_MOVE_MS = 300;

const start = (label: string) => inRealTime(startRepeatable(label, "", { rounds: PollingRounds, ms: 2000 }));

function trackPromises(owner: string | object | undefined, label: string, names: string[], applies?: AnyFunction): void {
  for (const name of names) {
    wrap(typeof owner === "string" ? prototypeOf(owner) : owner, name, (original, self, args) => {
      if (applies && !applies(args)) return apply(original, self, args);
      const work = start(label);
      return follow(work, callFor(work, original, self, args));
    });
  }
}

/** Tracks a call that ends with an event on what it returns, or else on its receiver. */
function trackUntilEvent(owner: string, label: string, names: string[], events: string[]): void {
  for (const name of names) {
    wrap(prototypeOf(owner), name, (original, self, args) => {
      const work = start(label);
      const result = callFor(work, original, self, args);
      for (let i = 0; i < events.length; i++) listen(result ?? self, events[i]!, () => finish(work), { once: true });
      return result;
    });
  }
}

/** Tracks a call that ends when it first calls one of its leading arguments, of which the first is required. */
function trackCallbacks(owner: string, label: string, names: string[], callbacks: number): void {
  for (const name of names) {
    wrap(prototypeOf(owner), name, (original, self, args) => {
      if (typeof args[0] !== "function") return apply(original, self, args);
      const work = start(label);
      for (let i = 0; i < callbacks; i++) {
        const callback = args[i] as AnyFunction | null | undefined;
        args[i] = function (this: unknown, ...values: unknown[]) {
          finish(work);
          return callback && apply(callback, this, values);
        };
      }
      return callFor(work, original, self, args);
    });
  }
}

function before(owner: object | undefined, names: string[], notice: (args: unknown[]) => void): void {
  for (const name of names) {
    wrap(owner, name, (original, self, args) => {
      notice(args);
      return apply(original, self, args);
    });
  }
}

export function trackPlatform(): void {
  trackPromises("Blob", "a file read", ["text", "arrayBuffer", "bytes"]);
  trackPromises("SubtleCrypto", "cryptography", [
    "digest",
    "deriveBits",
    "deriveKey",
    "encrypt",
    "decrypt",
    "sign",
    "verify",
    "generateKey",
    "importKey",
  ]);
  trackPromises("Clipboard", "the clipboard", ["read", "readText", "write", "writeText"]);
  trackPromises("MediaDevices", "a camera or microphone", ["getUserMedia", "enumerateDevices"]);
  trackPromises("FileSystemFileHandle", "a file read", ["getFile"]);
  trackPromises("DataTransferItem", "a file read", ["getAsFileSystemHandle"]);
  trackPromises("ClipboardItem", "the clipboard", ["getType"]);
  // A conditional request waits for as long as the page is open.
  trackPromises("CredentialsContainer", "a passkey", ["create", "get"], (args) => args[0]?.publicKey && args[0].mediation !== "conditional");
  trackPromises(window.PublicKeyCredential, "a passkey", ["isUserVerifyingPlatformAuthenticatorAvailable", "isConditionalMediationAvailable"]);
  trackPromises("HTMLMediaElement", "the start of playback", ["play"]);
  trackPromises("Permissions", "a permission", ["query"]);
  trackPromises(window.Notification, "a permission", ["requestPermission"]);
  trackPromises("StorageManager", "storage", ["estimate", "persist", "persisted", "getDirectory"]);
  trackPromises("CacheStorage", "storage", ["open", "match", "has", "keys", "delete"]);
  trackPromises("Cache", "storage", ["match", "put", "keys", "delete"]);
  trackPromises("CookieStore", "storage", ["get", "getAll", "set", "delete"]);
  trackPromises("HTMLImageElement", "an image", ["decode"]);
  trackPromises(window, "an image", ["createImageBitmap"]);
  trackPromises("Element", "full screen", ["requestFullscreen"]);
  trackPromises(window.WebAssembly, "WebAssembly", ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]);
  trackCallbacks("HTMLCanvasElement", "an image", ["toBlob"], 1);
  trackCallbacks("Geolocation", "the device's position", ["getCurrentPosition", "watchPosition"], 2);
  trackUntilEvent("FileReader", "a file read", ["readAsText", "readAsDataURL", "readAsArrayBuffer"], ["loadend"]);
  trackUntilEvent("IDBFactory", "IndexedDB", ["open"], ["success", "error", "blocked"]);
  trackUntilEvent("IDBDatabase", "IndexedDB", ["transaction"], ["complete", "abort"]);

  before(prototypeOf("IDBObjectStore"), ["add", "put", "delete", "clear"], noteSideEffect);
  before(prototypeOf("Clipboard"), ["write", "writeText"], noteSideEffect);
  before(prototypeOf("HTMLMediaElement"), ["play", "pause"], noteSideEffect);
  before(window, ["print"], noteSideEffect);
  before(History.prototype, ["back", "forward", "go"], () => {
    const work = inRealTime(startOnce("a move in the history"));
    listen(window, "popstate", () => cancel(work), { once: true });
    later(() => cancel(work), HISTORY_MOVE_MS);
  });
  // The answer to a dialog is a step, and the page is frozen until it comes, so the step begins here.
  for (const name of ["confirm", "prompt"]) {
    wrap(window, name, (original, self, args) => {
      const answer = apply(original, self, args);
      resumeAsStep();
      return answer;
    });
  }
}
