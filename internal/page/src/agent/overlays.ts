// Reads the error overlays of Vite, Astro, Next.js and webpack.
import type { BuildError } from "../../generated/protocol";
import { shadowOf } from "./dom";

const WEBPACK_OVERLAY = "webpack-dev-server-client-overlay";
// The same frame also shows runtime errors, under another heading.
const WEBPACK_HEADING = /^Compiled with problems:\s*[×X]?|^×\s*(?=ERROR in)/;
const TOOLS = new Set(["vite-error-overlay", "nextjs-portal", "astro-dev-toolbar"]);

/** Development tools, which are no part of the app. */
export function isBuildOverlay(el: Element): boolean {
  const tag = el.localName;
  return TOOLS.has(tag) || (tag === "iframe" && el.id === WEBPACK_OVERLAY);
}

function read(root: ParentNode | null | undefined, selector: string): string {
  return root?.querySelector<HTMLElement>(selector)?.innerText.trim().toWellFormed() ?? "";
}

function shadowOfTag(tag: string): ShadowRoot | undefined {
  const host = document.getElementsByTagName(tag)[0];
  return host && shadowOf(host);
}

/** Splits text that holds a message, a place and a code frame. */
function fromText(text: string, message = ""): BuildError {
  const lines = text.split("\n").filter((line) => line.trim());
  const isCode = (line: string) => /^\s*>?\s*\d*\s*[|│·]/.test(line);
  const isProse = (line: string) => !isCode(line) && !/^\s+at |[╭╰╯]/.test(line);
  const place = /(?:\.{0,2}\/)?[\w@.~][\w@.~[\]()/-]*\.\w+(?::\d+(?::\d+)?| \(?\d+:\d+)/.exec(text) ?? /^\.?\/\S+\.\w+$/m.exec(text);
  const frame = new Set(lines.filter((line) => isCode(line) && /[^\s|│]/.test(line)).map((line) => line.trimEnd()));
  return {
    message:
      message ||
      lines
        .filter(isProse)
        .slice(0, 4)
        .map((line) => line.trim())
        .join(" "),
    file: place?.[0].replace(/ \(?/, ":") ?? "",
    frame: [...frame].slice(0, 12).join("\n"),
  };
}

export function buildError(): BuildError | undefined {
  const vite = shadowOfTag("vite-error-overlay");
  if (vite) {
    const inMessage = fromText(read(vite, ".message-body, #message-content"));
    const file = read(vite, ".file, #code header h2");
    return { message: inMessage.message, file: /:\d/.test(file) ? file : inMessage.file || file, frame: read(vite, ".frame") || inMessage.frame };
  }
  const next = shadowOfTag("nextjs-portal");
  if (/build error/i.test(read(next, "#nextjs__container_errors_label"))) {
    return fromText(read(next, "[data-nextjs-codeframe], [data-nextjs-terminal]"), read(next, "#nextjs__container_errors_desc"));
  }
  const webpack = read((document.getElementById(WEBPACK_OVERLAY) as HTMLIFrameElement | null)?.contentDocument, "body");
  return WEBPACK_HEADING.test(webpack) ? fromText(webpack.replace(WEBPACK_HEADING, "")) : undefined;
}
