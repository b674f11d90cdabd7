// Finds the elements of one frame that match one link of a target's chain.
import { ExactRank as EXACT, InexactRank as INEXACT, SameButCaseRank as SAME_BUT_CASE } from "../../generated/protocol";
import type { Match, Point, Selector } from "../../generated/protocol";
import { ariaOf } from "./aria";
import { allRoots, childrenOf, closest, contains, descendants, elementAt, isElement, isText, syncMarks, tidy } from "./dom";
import type { Sieve } from "./dom";
import { CallError } from "./failure";
import { elementOf, lend } from "./ids";
import { labelOf, nameOf } from "./names";
import { CONTROL_ROLES, isEditor, isField, roleOf } from "./roles";
import { drawnContent } from "./pseudo";
import type { Sights } from "./sight";
import { checkedState, isDisabled } from "./states";
import { visibleText } from "./text";
import { isVisible } from "./visibility";
import { watchAllRoots } from "./watch";

/** How a search looks at the page. */
export interface Looking {
  includeHidden: boolean;
  sights: Sights;
  sieve?: Sieve;
}

function rank(text: string, wanted: string): number {
  if (text === wanted) return EXACT;
  const [a, b] = [text.toLowerCase(), wanted.toLowerCase()];
  if (a === b) return SAME_BUT_CASE;
  return a.includes(b) ? INEXACT : 0;
}

function stateOf(el: Element, state: string): string {
  if (state === "checked" || state === "pressed") return checkedState(el) ?? "false";
  if (state === "disabled") return String(isDisabled(el));
  if (state === "level") return ariaOf(el, "aria-level") ?? el.localName.slice(1);
  return ariaOf(el, `aria-${state}`) ?? String(state === "selected" && (el as HTMLOptionElement).selected === true);
}

function rankRole(el: Element, { value, filters = {} }: Selector): number {
  const role = roleOf(el);
  if (role !== value) return 0;
  const { name, ...states } = filters;
  if (Object.entries(states).some(([state, wanted]) => stateOf(el, state) !== wanted)) return 0;
  if (name === undefined) return EXACT;
  const own = nameOf(el, role);
  // People name a list item or an alert by its text, though it has no accessible name.
  return rank(own || (CONTROL_ROLES.has(role) ? "" : tidy(visibleText(el))), tidy(name));
}

export const squeeze = (text: string) => text.toLowerCase().replace(/[\s\p{Co}\u200b\u00ad]/gu, "");

/** The innermost elements whose visible text holds `wanted`. */
function byText(scope: Element, wanted: string, { includeHidden, sights, sieve }: Looking): Map<Element, number> {
  const needle = squeeze(wanted);
  const texts = new Map<Element, string>();
  const matched = new Set<Element>();
  const found = new Map<Element, number>();
  // Children come before their parents, and an element with a match inside is not weighed again.
  for (const el of [scope, ...descendants(scope, sieve)].toReversed()) {
    if (/^(script|style|noscript|textarea|head)$/.test(el.localName)) continue;
    const children = childrenOf(el);
    if (children.some((child) => matched.has(child as Element))) {
      matched.add(el);
      continue;
    }
    const isButton = el instanceof HTMLInputElement && /^(button|submit|reset)$/.test(el.type);
    const own = isButton
      ? squeeze(el.value)
      : children.map((child) => (isText(child) ? squeeze(child.data) : isElement(child) ? (texts.get(child) ?? "") : "")).join("");
    const text = squeeze(drawnContent(el, "::before")) + own + squeeze(drawnContent(el, "::after"));
    texts.set(el, text);
    if (!text.includes(needle)) continue;
    const score = rank(tidy(visibleText(el, includeHidden, sights)), wanted);
    if (score) {
      matched.add(el);
      found.set(el, score);
      continue;
    }
    texts.set(el, "");
    // It is passed on only to be counted as hidden.
    if (!isVisible(el, sights)) found.set(el, INEXACT);
  }
  return new Map([...found].toReversed());
}

function checkCSS(css: string): string {
  try {
    document.createDocumentFragment().querySelector(css);
  } catch {
    throw new CallError("badSelector", `${css} is not valid CSS`);
  }
  return css;
}

function byCSS(scope: Element, css: string): Element[] {
  const isPage = scope === document.documentElement;
  const roots = allRoots().filter((root) => root instanceof ShadowRoot && contains(scope, root.host));
  const found = [isPage ? document : scope, ...roots].flatMap((root) => [...root.querySelectorAll(css)]);
  if (!roots.length || found.length < 2) return found;
  const wanted = new Set(found);
  const drawn = descendants(scope).filter((el) => wanted.delete(el));
  return [...drawn, ...wanted];
}

function candidates(scope: Element, selector: Selector, looking: Looking): Iterable<[Element, number]> {
  const wanted = tidy(selector.value);
  const ranked = (score: (el: Element) => number) => descendants(scope, looking.sieve).map((el): [Element, number] => [el, score(el)]);
  switch (selector.engine) {
    case "css":
      return byCSS(scope, checkCSS(selector.value)).map((el) => [el, EXACT]);
    case "testid":
      return byCSS(scope, `[data-testid="${CSS.escape(selector.value)}"]`).map((el) => [el, EXACT]);
    case "placeholder":
      return byCSS(scope, "[placeholder]").map((el) => [el, rank(tidy(el.getAttribute("placeholder")!), wanted)]);
    case "text":
      return byText(scope, wanted, looking);
    case "label":
      // A required field's star, or a closing colon, is not what makes a label another label.
      return ranked((el) =>
        isField(el) || el.matches("[aria-label], [aria-labelledby], button, output, meter, progress") || el.localName.includes("-")
          ? Math.max(rank(labelOf(el), wanted), rank(labelOf(el).replace(/^\*\s*|\s*[*:]+$/g, ""), wanted))
          : 0,
      );
    case "role":
      return ranked((el) => rankRole(el, selector));
    case "hastext":
      return [[scope, rank(tidy(visibleText(scope, looking.includeHidden, looking.sights)), wanted) && EXACT]];
    case "nth":
      return [];
  }
}

export function matchOf(el: Element, score = EXACT): Match {
  const control = closest(el, (outer) => CONTROL_ROLES.has(roleOf(outer)));
  const shown = control ?? el;
  const role = roleOf(shown);
  const name = nameOf(shown, role) || (isField(shown) || isEditor(shown) ? "" : tidy((shown as HTMLElement).innerText ?? "").slice(0, 80));
  return { id: lend(el), control: control ? lend(control) : 0, rank: score, role: role || shown.localName, name };
}

/** Past this many, matches are only counted and told apart by id. */
const MOST_DESCRIBED = 12;

function search(selector: Selector, scopes: Element[], looking: Looking) {
  const { includeHidden, sights, sieve } = looking;
  const found = new Map<Element, number>();
  let hidden = 0;
  for (const scope of sieve?.(scopes) ?? scopes) {
    for (const [el, score] of candidates(scope, selector, looking)) {
      if (!score) continue;
      if (includeHidden || isVisible(el, sights)) found.set(el, score);
      else hidden++;
    }
  }
  return { found, hidden, best: [...found.values()].reduce((a, b) => Math.max(a, b), 0) };
}

/** The matches that an action would choose from, if this were the only document. */
export function bestMatches(selector: Selector, scopes: Element[], looking: Looking): Element[] {
  const { found, best } = search(selector, scopes, looking);
  return [...found.keys()].filter((el) => found.get(el) === best);
}

/** Searches inside the given elements, or the whole document when there are none. */
export function query(selector: Selector, scopeIDs: number[] | null, includeHidden: boolean) {
  watchAllRoots();
  const scopes = scopeIDs?.map(elementOf) ?? (document.documentElement ? [document.documentElement] : []);
  const sights = new Map();
  const { found, hidden, best } = search(selector, scopes, { includeHidden, sights });
  let described = 0;
  const matches = [...found].map(([el, score]) =>
    score === best && described++ < MOST_DESCRIBED ? matchOf(el, score) : { id: lend(el), rank: score },
  );
  if (selector.engine === "hastext") return { matches, hidden, frames: [] };
  const frames = scopes.flatMap((scope) => (scope.matches("iframe, frame") ? [scope] : byCSS(scope, "iframe, frame")));
  return { matches, hidden, frames: frames.filter((frame) => includeHidden || isVisible(frame, sights)).map(lend) };
}

export function matchAt({ x, y }: Point) {
  syncMarks();
  const el = elementAt(x, y);
  return el && matchOf(el);
}

export const matchByID = (id: number) => matchOf(elementOf(id));
