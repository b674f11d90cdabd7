// The error overlays and toolbars of dev servers, which are no part of the app.
import type { BuildError } from "../../generated/protocol";
import { closest, shadowOf } from "./dom";

const WEBPACK_OVERLAY = "webpack-dev-server-client-overlay";
// The same frame also shows runtime errors.
const WEBPACK_HEADING = /^Compiled with problems:\s*[×X]?|^×\s*(?=ERROR in (?!Uncaught))/;
const OVERLAY_TAG = /^(vite|rsbuild|parcel|nuxt)-error-overlay$/;
const OVERLAY_IDS = new Set([WEBPACK_OVERLAY, "__parcel__error__overlay__", "react-refresh-overlay"]);
const TOOLBAR_TAG = /^(nextjs-portal|astro-dev-toolbar|devframes-.*|vite-devtools-.*|nuxt-devtools-.*)$/;
const TOOLBAR_IDS = new Set(["nuxt-devtools-container", "__vue-devtools-container__", "svelte-inspector-host"]);

const isToolbar = (el: Element) => TOOLBAR_TAG.test(el.localName) || TOOLBAR_IDS.has(el.id);

/** Next's toolbar holds its overlay too. */
const isErrorOverlay = (el: Element) =>
  OVERLAY_TAG.test(el.localName) ||
  OVERLAY_IDS.has(el.id) ||
  (el.localName === "nextjs-portal" && !!shadowOf(el)?.querySelector("[data-nextjs-dialog]"));

export const isBuildOverlay = (el: Element) => (el.id !== "" || el.localName.includes("-")) && (isToolbar(el) || isErrorOverlay(el));

export const toolbars = () =>
  [...document.querySelectorAll(":root > *, body > *, body > script > *")].filter((el) => isToolbar(el) && !isErrorOverlay(el));

/** Names the tool that an element belongs to, if any. */
export function describeTool(el: Element): string | undefined {
  const tool = closest(el, isBuildOverlay);
  if (tool)
    return isErrorOverlay(tool)
      ? "the dev server's error overlay, which closes when the error is fixed or with press:Escape"
      : "the dev server's toolbar";
}

function read(root: ParentNode | null | undefined, ...selectors: string[]): string {
  const texts = selectors.map((selector) => root?.querySelector<HTMLElement>(selector)?.innerText.toWellFormed());
  return texts.filter(Boolean).join("\n");
}

function shadowOfTag(tag: string): ShadowRoot | undefined {
  const host = document.getElementsByTagName(tag)[0];
  return host && shadowOf(host);
}

/** This is for a page whose socket has not told of the error. */
export function buildError(): BuildError | undefined {
  const vite = shadowOfTag("vite-error-overlay");
  if (vite)
    return { message: read(vite, ".message-body, #message-content"), file: read(vite, ".file, #code header h2"), frame: read(vite, ".frame") };
  const next = shadowOfTag("nextjs-portal");
  if (/build error/i.test(read(next, "#nextjs__container_errors_label"))) {
    return { message: read(next, "#nextjs__container_errors_desc", "[data-nextjs-codeframe], [data-nextjs-terminal]") };
  }
  const webpack = read((document.getElementById(WEBPACK_OVERLAY) as HTMLIFrameElement | null)?.contentDocument, "body").trim();
  return WEBPACK_HEADING.test(webpack) ? { message: webpack.replace(WEBPACK_HEADING, "") } : undefined;
}
