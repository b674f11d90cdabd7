// What a page asks a person for: files, a camera and a microphone.
import { CaptureEvent } from "../../generated/protocol";
import { DRAG } from "../bridge";
import { CustomEvent, apply, dispatch, listen, prototypeOf, wrap } from "./builtins";
import { receive, relay } from "./relay";

export function trackRequestsToUser(): void {
  // The script for uploads comes later, and must hear of a drag ahead of the app's listeners.
  for (const type of ["dragenter", "dragover", "dragleave", "drop"])
    listen(window, type, (detail) => dispatch(window, new CustomEvent(DRAG, { detail })), true);
  wrap(window, "showOpenFilePicker", (original, self, args) => {
    relay("chooser");
    return apply(original, self, args);
  });
  let refused: string[] = [];
  receive<string[]>(CaptureEvent, (kinds) => (refused = kinds));
  wrap(prototypeOf("MediaDevices"), "getUserMedia", (original, self, args) => {
    if (!refused.some((kind) => args[0]?.[kind])) return apply(original, self, args);
    relay("captureRefused");
    return Promise.reject(new DOMException("Permission denied", "NotAllowedError"));
  });
}
