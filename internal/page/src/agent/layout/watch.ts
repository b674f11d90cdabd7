// Keeps a document's layout defects up to date. A step checks the viewport and what changed; `state` and `audit` check everything.
import type { Defect } from "../../../generated/protocol";
import { areaOf } from "../clip";
import { syncMarks } from "../dom";
import { elementOf } from "../ids";
import { hasChanged } from "../watch";
import { isUnchanged, takeLayoutChanges } from "./changes";
import { actorOf, byCause, defectOf, suspectsIn } from "./check";
import { latecomers } from "./intent";
import { chain, floats, holds, wholeScene } from "./scene";
import type { Part, Scene } from "./scene";
import { StepScene } from "./scope";
import { pageScrollsSideways, pageWidths } from "./sideways";
import { enters } from "./stacking";

const MOST_KNOWN = 100;

interface Known {
  subject: Element;
  defect: Defect;
}

let known: Known[] = [];
let sideways: Known | undefined;
/** The elements of the last step's scene and their boxes, and what else its styles depended on. */
let last = { parts: [] as Part[], surroundings: "" };
/** The defects of the whole document, while nothing changes. */
let whole: Defect[] | undefined;
const seen = new WeakSet<Element>();

const surroundings = () => `${innerWidth} ${innerHeight} ${matchMedia("(prefers-color-scheme: dark)").matches} ${location.pathname}`;

function noteLatecomers({ parts }: Scene, isNewView: boolean): void {
  const layers = parts.filter((part) => floats(part) && !seen.has(part.el));
  const earlier = layers.length && !isNewView ? new Set(last.parts.map((part) => part.el)) : undefined;
  for (const layer of layers) {
    seen.add(layer.el);
    // A popup comes alone or in empty wrappers. What came along with content is a part of that content.
    let outer = layer;
    if (!earlier) continue;
    while (outer.parent && !earlier.has(outer.parent.el) && outer.parent.el.textContent === layer.el.textContent) outer = outer.parent;
    if (outer.parent && earlier.has(outer.parent.el)) latecomers.add(layer.el);
  }
}

/** Where the page ends on the right, unless it scrolls that way. */
const pageRight = (shown: number, excess: number) => (excess || scrollX ? Infinity : shown);

function check(scene: Scene, isWhole: boolean): Known[] {
  const { shown, excess } = pageWidths();
  const suspects = suspectsIn(scene, pageRight(shown, excess));
  // A frame that scrolls sideways is a scrolling box like any other.
  const isWide = excess > 0 && window === top;
  const isKnown = isWide && !isWhole && sideways?.defect.pixels === excess && sideways.subject.isConnected;
  if (isWide && !isKnown) {
    const all = isWhole ? scene : wholeScene();
    const suspect = pageScrollsSideways(all, shown, excess);
    sideways = suspect && { subject: suspect.subject.el, defect: defectOf(suspect, all) };
  } else if (!isWide) sideways = undefined;
  if (!suspects.length) return [];
  const wide = sideways && scene.parts.find((part) => part.el === sideways!.subject);
  if (wide) suspects.push({ symptom: "scrollsSideways", subject: wide, cause: wide, area: wide.box, pixels: excess });
  return byCause(suspects)
    .filter(([{ symptom, other }]) => symptom !== "scrollsSideways" || other)
    .slice(0, MOST_KNOWN)
    .map(([suspect, alike]) => ({ subject: suspect.subject.el, defect: defectOf(suspect, scene, alike) }));
}

const listed = (all: Known[]) => [...(sideways ? [sideways] : []), ...all].map(({ defect }) => defect);

/** The scene that a step's walk is to fill. */
export function beginScene(): StepScene {
  const changes = takeLayoutChanges();
  const around = surroundings();
  if (around !== last.surroundings) {
    changes.all = true;
    last = { parts: [], surroundings: around };
  }
  return new StepScene(changes);
}

export function defectsAfterStep(scene: StepScene): Defect[] | undefined {
  const isNewView = !last.parts.length;
  // One finding may stand for parts all over the viewport, so none is spared while there is any.
  const isStirred = scene.changes.all || scene.compare(last.parts, !known.length);
  if (scene.parts.length && (isStirred || !isUnchanged(scene.changes))) {
    noteLatecomers(scene, isNewView);
    const examined = known.length && !isNewView ? new Set(scene.parts.filter((part) => part.examined).map((part) => part.el)) : undefined;
    const elsewhere = examined ? known.filter(({ subject }) => !examined.has(subject) && subject.checkVisibility()) : [];
    known = [...new Map([...elsewhere, ...check(scene, false)].map((each) => [each.defect.key, each])).values()].slice(-MOST_KNOWN);
    last.parts = scene.parts;
    whole = undefined;
  }
  return known.length || sideways ? listed(known) : undefined;
}

/** Checks the whole document, or one element unless `id` is 0. */
export function defects(id: number): Defect[] {
  syncMarks();
  hasChanged();
  const isAsChecked = isUnchanged() && surroundings() === last.surroundings;
  if (id) return defectsOf(elementOf(id));
  if (whole && isAsChecked) return whole;
  const scene = wholeScene();
  for (const part of scene.parts) part.examined = true;
  const found = listed(scene.parts.length ? check(scene, true) : []);
  whole = isAsChecked ? found : undefined;
  return found;
}

/** Each defect that an element suffers or causes, also where a report names another element for the same cause. */
function defectsOf(el: Element): Defect[] {
  const scene = wholeScene(areaOf(el));
  const own = scene.parts.find((part) => part.el === el);
  if (!own) return [];
  for (const part of scene.parts) part.examined = holds(own, part) || enters(part.box, own.box);
  const { shown, excess } = pageWidths();
  const wide = excess && window === top ? pageScrollsSideways(wholeScene(), shown, excess) : undefined;
  const isMeant = (part: Part) => actorOf(part.el) === el || (holds(own, part) && chain(part, own).every((at) => at.sight.display === "inline"));
  const suspects = suspectsIn(scene, pageRight(shown, excess)).filter(({ subject, cause }) => isMeant(subject) || cause === own);
  return [...(wide?.cause.el === el ? [wide] : []), ...byCause(suspects).map(([suspect]) => suspect)].map((suspect) => defectOf(suspect, scene));
}
