// Runs the layout checks on the examined parts of a scene, and makes one defect of each cause.
import type { Defect, Named, Symptom } from "../../../generated/protocol";
import { isMadeUp } from "../address";
import { intersection, isEmpty } from "../clip";
import { closest, tidy } from "../dom";
import { lend } from "../ids";
import { nameOf } from "../names";
import { isField, roleOf } from "../roles";
import { isInDoubt } from "./doubts";
import { badImage } from "./images";
import { isControl, isOrnament, isTurned } from "./intent";
import { unreadable } from "./legibility";
import { Overflow } from "./overflow";
import { overlapOf, underBottomBar } from "./overlap";
import { chain, holds, linesOf, textOf, width } from "./scene";
import type { Part, Scene } from "./scene";
import { shellScrollsSideways } from "./sideways";
import { Layers, behindCurtain } from "./stacking";
import type { Suspect } from "./suspect";

/** A page with more is broken all over, and looking further tells nothing new. */
const MOST_SUSPECTS = 300;
const LONGEST_TEXT = 40;

/** Where one cause has several symptoms, the first of these names it. */
const PRECEDENCE: Symptom[] = ["scrollsSideways", "underBar", "clipped", "offScreen", "spills", "overlaps", "obscured", "linesOverlap"];

export function suspectsIn(scene: Scene, pageRight: number): Suspect[] {
  const examined: Part[] = [];
  const bottomBars: Part[] = [];
  let barTop = Infinity;
  for (const part of scene.parts) {
    if (part.examined) examined.push(part);
    if (part.fixed !== part || part.box.top <= innerHeight / 2 || part.box.bottom < innerHeight - 1) continue;
    bottomBars.push(part);
    barTop = Math.min(barTop, part.box.top);
  }
  const layers = new Layers(scene.parts, examined);
  const doubted = examined.filter((part) => part.box.bottom > barTop || isInDoubt(part, layers, pageRight));
  return doubted.length ? judge(doubted, new Overflow(scene, pageRight), layers, scene, bottomBars) : [];
}

function judge(doubted: Part[], overflow: Overflow, layers: Layers, scene: Scene, bottomBars: Part[]): Suspect[] {
  const suspects: Suspect[] = [];
  const isBehind = behindCurtain(scene);
  const add = (suspect: Suspect | undefined) => suspect && isSeen(suspect, layers) && !isBehind(suspect.subject) && suspects.push(suspect);
  for (const part of doubted) {
    if (suspects.length >= MOST_SUSPECTS) break;
    if (!(part.el instanceof HTMLElement)) continue;
    if (part.sight.overflow !== "visible") add(shellScrollsSideways(scene, part));
    add(overflow.check(part));
    add(overlapOf(part, layers));
    add(unreadable(part, layers) ?? badImage(part));
    for (const bar of bottomBars) if (part.box.bottom > bar.box.top) add(underBottomBar(part, bar));
  }
  return suspects;
}

/** Whether a person could come to see a defect, and would want to read what it affects. */
function isSeen({ symptom, subject, area }: Suspect, layers: Layers): boolean {
  if (symptom === "scrollsSideways") return true;
  if (subject.sight.style.visibility !== "visible" || (linesOf(subject).length && isOrnament(subject)) || isTurned(subject)) return false;
  const shown = intersection(area, subject.sight.clip.reach);
  return symptom === "obscured" || symptom === "underBar" || isEmpty(shown) || !layers.hides(subject, shown);
}

/** The control that an element is the label of, or else the element. */
export function actorOf(el: Element): Element {
  let levels = 4;
  const found = closest(el, (outer) => isControl(outer) || levels-- === 0);
  return found && isControl(found) && found.textContent.length < el.textContent.length + 100 ? found : el;
}

export function named(el: Element, ownText?: string): Named {
  const role = isControl(el) || el.localName === "img" ? roleOf(el) : "";
  // What a field holds may be a secret.
  const content = isField(el) ? (el.getAttribute("placeholder") ?? "") : ((el as HTMLElement).innerText ?? el.textContent);
  const whole = tidy((role && nameOf(el)) || (ownText ?? content).slice(0, 400));
  const text = whole.length > LONGEST_TEXT ? `${whole.slice(0, LONGEST_TEXT - 1).trimEnd()}…` : whole;
  const suffix = el.id && !isMadeUp(el.id) ? `#${el.id}` : el.classList[0] ? `.${el.classList[0]}` : "";
  const { x, y, width: across, height } = el.getBoundingClientRect();
  return {
    id: lend(el),
    role,
    selector: (el.localName + suffix).slice(0, 60).toWellFormed(),
    text: text.toWellFormed(),
    box: { x, y, width: across, height },
  };
}

/** What copies of one piece of markup have in common. */
export function markupOf(el: Element): string {
  const own = (at: Element | null) =>
    `${at?.localName}#${at?.id.replace(/\d+/g, "")}.${at?.getAttribute("class")} ${at?.getAttribute("style")?.replace(/[\d.-]+/g, "")}`.slice(0, 300);
  return `${own(el.parentElement)} > ${own(el)}`.toWellFormed();
}

const keyOf = ({ symptom, values, cause }: Suspect) => `${symptom} ${symptom === "unreadable" ? values : ""} ${markupOf(cause.el)}`;

/** A style that a script sets is written out in the browser's own way. */
function isSizedByScript({ el }: Part): boolean {
  const { style } = el as HTMLElement;
  if (el.matches("canvas[width], svg[width]:not([width$='%'])") && el.clientWidth > 100) return true;
  return style !== undefined && el.getAttribute("style") === style.cssText && /(width|left|top|height): -?[\d.]+px|translate/.test(style.cssText);
}

export function defectOf(suspect: Suspect, scene: Scene, alike = 0): Defect {
  const { symptom, subject, other, cause, pixels, vertical = false, values } = suspect;
  const wideInside = scene.parts
    .slice(cause.index, Math.min(cause.last + 1, cause.index + 200))
    .filter((part) => width(part.box) > width(cause.box) * 0.3);
  // Of two elements that meet, the one around the other is named by its own words alone.
  const apart = (part: Part, inner = part) => (inner !== part && holds(part, inner) ? textOf(part) : undefined);
  return {
    symptom,
    subject: named(symptom === "stretched" || symptom === "brokenImage" ? subject.el : actorOf(subject.el), apart(subject, other)),
    other: other && (symptom === "overlaps" ? named(actorOf(other.el), apart(other, subject)) : named(other.el)),
    cause: named(cause.el),
    pixels: Math.round(pixels),
    vertical,
    values,
    fits: symptom === "scrollsSideways" && width(subject.box) <= (other?.el ?? document.documentElement).clientWidth,
    key: keyOf(suspect),
    alike,
    sizedByScript: [...chain(subject), ...(other ? chain(other) : []), ...wideInside].some(isSizedByScript),
  };
}

const rank = ({ symptom }: Suspect) => PRECEDENCE.indexOf(symptom) >>> 0;
const isGeometric = ({ symptom }: Suspect) => PRECEDENCE.includes(symptom);

/** Keeps one suspect of each cause, and one cause of each piece of markup. Each comes with the number of others that it stands for. */
export function byCause(suspects: Suspect[]): [Suspect, number][] {
  const kept: Suspect[] = [];
  const explained = new Set<Part>();
  const isExplained = ({ subject, other, cause, symptom }: Suspect) =>
    explained.has(subject) ||
    explained.has(cause) ||
    (symptom === "overlaps" && explained.has(other!)) ||
    kept.some((wide) => wide.symptom === "scrollsSideways" && symptom === "spills" && holds(wide.cause, subject) && holds(cause, wide.cause));
  for (const suspect of suspects.filter(isGeometric).toSorted((a, b) => rank(a) - rank(b))) {
    if (!isExplained(suspect)) kept.push(suspect);
    explained.add(suspect.subject).add(suspect.cause);
  }
  kept.push(...suspects.filter((suspect) => !isGeometric(suspect)));
  const groups = new Map<string, [Suspect, Set<Part>]>();
  for (const suspect of kept) {
    const key = keyOf(suspect);
    if (!groups.has(key)) groups.set(key, [suspect, new Set()]);
    groups.get(key)![1].add(suspect.cause);
  }
  return [...groups.values()].map(([suspect, causes]) => [suspect, causes.size - 1]);
}
