// Shows a video where a press will land. A style sheet of our own draws it, so the markup stays as it is.
import type { Point } from "../../generated/protocol";
import { closest, elementAt } from "./dom";

const TOP_LAYER = ":is(:modal, :popover-open)";
const RADIUS = 18;

/** Where fixed positions start inside an element, which a transform moves. */
function fixedOrigin(el: Element): Point {
  const { transform, translate, scale } = getComputedStyle(el);
  if ([transform, translate, scale].every((value) => value === "none")) return { x: 0, y: 0 };
  const { x, y } = el.getBoundingClientRect();
  return { x: x + el.clientLeft - el.scrollLeft, y: y + el.clientTop - el.scrollTop };
}

export async function showMarker(at: Point, ms: number): Promise<void> {
  // Nothing outside the top layer is drawn over it.
  const layer = closest(elementAt(at.x, at.y), (el) => el.matches(TOP_LAYER));
  const root = (layer?.getRootNode() ?? document) as Document | ShadowRoot;
  const origin = layer ? fixedOrigin(layer) : { x: 0, y: 0 };
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${layer ? TOP_LAYER : ":root"}::after {
    all: initial; content: ""; position: fixed; z-index: 2147483647; pointer-events: none;
    left: ${at.x - origin.x - RADIUS}px; top: ${at.y - origin.y - RADIUS}px; padding: ${RADIUS}px;
    border-radius: 50%; background: #ff780099; box-shadow: 0 0 0 2px white, 0 0 0 4px #c04000 }`);
  root.adoptedStyleSheets.push(sheet);
  await new Promise((done) => setTimeout(done, ms));
  root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
}
