// What `inspect` and screenshots ask about an element.
import type { Box, Inspection, Questions, Scene } from "../../generated/protocol";
import { shortAnimationsEnded } from "./animations";
import { isEmpty } from "./clip";
import { closest, descendants, focusedElement, parentOf, shadowOf, syncMarks } from "./dom";
import { elementOf } from "./ids";
import { describe, nameOf } from "./names";
import { toolbars } from "./overlays";
import { cutOffBy, frameToPage, obstacleInPlace } from "./pointer";
import { roleOf } from "./roles";
import { isSecret } from "./secrets";
import { sightOf } from "./sight";
import { isVisible, standInFor } from "./visibility";
import { isDisabled, isInert, valueOf } from "./states";
import { visibleText } from "./text";
import { facesAway } from "./transforms";

function whyHidden(el: Element): string {
  const sights = new Map();
  const outermost = closest(el, (outer) => !sightOf(outer, sights) && (!parentOf(outer) || sightOf(parentOf(outer)!, sights)));
  const culprit = outermost ?? el;
  const style = getComputedStyle(culprit);
  const who = culprit === el ? "it" : `its ancestor ${describe(culprit)}`;
  if (style.display === "none") return `${who} has ${culprit.hasAttribute("hidden") ? "the hidden attribute" : "display: none"}`;
  if (style.opacity === "0") return `${who} has opacity: 0`;
  if (style.visibility !== "visible") return `it has visibility: ${style.visibility}`;
  if (el.closest("details:not([open])")) return "it is inside a closed <details>";
  if (style.backfaceVisibility === "hidden" && facesAway(culprit, style)) return `${who} faces away, and has backface-visibility: hidden`;
  if (outermost) return culprit.checkVisibility() ? `${who} has no size` : `${who} is not rendered`;
  const cutter = cutOffBy(el);
  if (cutter) return `it is cut off by its ancestor ${describe(cutter)}, which has ${clippingOf(cutter)}`;
  const { cutOffBy: clip, box } = sightOf(el, sights)!;
  if (!clip || isEmpty(box)) return "it has no size";
  return clip.by === el ? `it has ${clippingOf(el)}` : "it lies off screen, where no scrolling leads";
}

function clippingOf(el: Element): string {
  const { clip, clipPath, overflow } = getComputedStyle(el);
  if (clipPath !== "none") return `clip-path: ${clipPath}`;
  if (clip !== "auto") return `clip: ${clip}`;
  return `${isEmpty(el.getBoundingClientRect()) ? "no size and " : ""}overflow: ${overflow}`;
}

function whyDisabled(el: Element): string {
  const cause = closest(el, (outer) => outer.matches('[disabled], [aria-disabled="true"]')) ?? el;
  const attribute = cause.hasAttribute("disabled") ? "the disabled attribute" : 'aria-disabled="true"';
  return `${cause === el ? "it" : `its ancestor ${describe(cause)}`} has ${attribute}`;
}

function problemsOf(el: Element): string[] {
  if (!isVisible(el)) return [`hidden: ${whyHidden(el)}`];
  const problems: string[] = [];
  if (isDisabled(el)) problems.push(`disabled: ${whyDisabled(el)}`);
  if (isInert(el)) problems.push("inert: it or an ancestor has the inert attribute");
  const { obstacle, detail } = obstacleInPlace(el);
  if (obstacle === "covered" && !isInert(el)) problems.push(`covered by ${detail}`);
  return problems;
}

// React copies what is typed into the value attribute.
function markupOf(el: Element): string {
  const copy = document.implementation.createHTMLDocument().importNode(el, true);
  const copies = [copy, ...copy.querySelectorAll("input")];
  [el, ...el.querySelectorAll("input")].forEach((original, i) => {
    if (isSecret(original) && original.getAttribute("value")) copies[i]!.setAttribute("value", "***");
  });
  const shadow = shadowOf(el);
  return (copy.outerHTML + (shadow ? `\n<!-- shadow root -->\n${shadow.innerHTML}` : "")).toWellFormed();
}

export function boxOf(id: number) {
  const el = elementOf(id);
  const { x, y, width, height } = (standInFor(el) ?? el).getBoundingClientRect();
  return { x, y, width, height };
}

export function inspect(id: number, asked: Questions): Inspection {
  syncMarks();
  const el = elementOf(id);
  const style = getComputedStyle(el);
  return {
    role: roleOf(el),
    name: nameOf(el),
    tag: el.localName,
    box: boxOf(id),
    attributes: [...el.attributes].map(({ name, value }) => ({ name, value: value.toWellFormed() })),
    value: valueOf(el),
    secret: isSecret(el),
    problems: problemsOf(el),
    text: asked.text ? visibleText(el, !isVisible(el)) : "",
    html: asked.html ? markupOf(el) : "",
    css: (asked.css ?? []).map((name) => style.getPropertyValue(name.startsWith("--") ? name : name.replace(/[A-Z]/g, "-$&"))),
  };
}

/** Describes the smallest visible element that holds each box, which an outline or a shadow may overstep. */
export function around(boxes: Box[] | null): string[] {
  const SLACK = 6;
  const placed = descendants(document.documentElement).map((el) => ({ el, at: el.getBoundingClientRect() }));
  return (boxes ?? []).map(({ x, y, width, height }) => {
    const holders = placed.filter(
      ({ at }) => at.left - SLACK <= x && at.top - SLACK <= y && at.right + SLACK >= x + width && at.bottom + SLACK >= y + height,
    );
    const bySize = holders.toReversed().toSorted((a, b) => a.at.width * a.at.height - b.at.width * b.at.height);
    const smallest = bySize.find(({ el }) => el !== document.body && isVisible(el));
    return smallest ? describe(smallest.el) : "";
  });
}

export const frameOrigin = (id: number) => frameToPage(elementOf(id) as HTMLElement, 0, 0);

let hiding: Animation[] = [];
let scene: Scene | undefined;

/** A blinking caret or a toolbar would make two pictures of one page differ. Animations hide them with no change to the markup. */
export async function prepareForScreenshot(): Promise<Scene> {
  await shortAnimationsEnded();
  endScreenshot();
  const hold = { fill: "forwards" } as const;
  hiding = toolbars().map((toolbar) => toolbar.animate({ display: ["none", "none"] }, hold));
  const focused = focusedElement();
  if (focused?.matches(":read-write")) hiding.push(focused.animate({ caretColor: ["transparent", "transparent"] }, hold));
  scene = { scroll: { x: scrollX, y: scrollY } };
  if (!document.body) {
    const { right, bottom } = document.documentElement.getBoundingClientRect();
    scene.drawing = { x: 0, y: 0, width: Math.max(innerWidth, right + scrollX), height: Math.max(innerHeight, bottom + scrollY) };
  }
  return scene;
}

export function endScreenshot(): void {
  if (scene?.drawing) scrollTo(scene.scroll.x, scene.scroll.y);
  scene = undefined;
  for (const animation of hiding.splice(0)) animation.cancel();
}
