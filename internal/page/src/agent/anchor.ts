// Names an element for a saved flow: by what a person would call it, within its row or dialog if need be, and by markup last.
// Each chain is tried with the search that an action uses.
import type { Anchor, Engine, Selector } from "../../generated/protocol";
import { addressOf, isMadeUp } from "./address";
import { childrenOf, closest, contains, descendants, isText, parentOf, queryAll, tidy } from "./dom";
import { fieldFor } from "./fields";
import { lend } from "./ids";
import { labelOf, nameOf } from "./names";
import type { Looking } from "./query";
import { CELL_ROLES, CONTROL_ROLES, isEditor, isField, roleOf } from "./roles";
import { Search, pathTo } from "./search";
import { visibleText } from "./text";
import { isVisible } from "./visibility";
import { watchAllRoots } from "./watch";

/** What the element is used for, which decides whether another can stand for it. */
export type Use = "itself" | "pointer" | "field";

const LONGEST_NAME = 120;
const MOST_SCOPES_TRIED = 24;
const MOST_TWINS_WEIGHED = 5;
const MOST_COUNTED = 50;
const LARGEST_ROW = 300;
const ROWS = /^(row|listitem|article|treeitem)$/;
const SECTIONS =
  /^(\w*dialog|main|navigation|banner|contentinfo|complementary|region|form|search|tabpanel|group|radiogroup|toolbar|menu|listbox|table|grid)$/;
const NAMING_ATTRIBUTES = ["name", "title", "data-test", "data-cy", "data-qa", "data-field", "col-id", "data-action", "data-name", "href"];
const STATE_CLASS =
  /active|selected|focus|hover|open|closed|expanded|collapsed|checked|current|dirty|touched|pristine|valid|empty|animat|^(css|sc|jsx|svelte)-/i;
/** An age or a time of day, which will read otherwise on the next run. */
const MOMENT =
  /\b(?:(?:about |over |almost |less than )?(?:an? few |an? |\d+ ?)[a-z]+ ago|in \d+ ?(?:sec|min|hour)[a-z]*|just now|\d\d?:\d\d:\d\d(?: ?[ap]m)?)\b/i;

const link = (engine: Engine, value: string, name?: string): Selector => ({ engine, value, filters: name ? { name } : undefined });
const isLasting = (word: string) => word.length <= 60 && /^[a-z/#][^\d]*$/i.test(word) && !isMadeUp(word);
const isName = (text: string) => text !== "" && text.length <= LONGEST_NAME;

/** The longest stretch of a name that holds no moment. A target matches by part of a name. */
function steadyPart(name: string): string {
  const parts = name.split(MOMENT).map(tidy);
  return parts.length === 1 ? name : (parts.filter((part) => /\p{L}{3}/u.test(part)).toSorted((a, b) => b.length - a.length)[0] ?? "");
}

function byMeaning(el: Element): Selector[] {
  const role = roleOf(el);
  const takesInput = isField(el) || isEditor(el);
  const ways: [Engine, string][] = [
    ["testid", el.getAttribute("data-testid") ?? ""],
    ["label", steadyPart(labelOf(el))],
    ["placeholder", tidy(el.getAttribute("placeholder") ?? "")],
    ["text", takesInput || el.querySelector(`:nth-child(${LARGEST_ROW})`) ? "" : steadyPart(tidy(visibleText(el)))],
  ];
  const name = role && steadyPart(nameOf(el, role));
  return [...(isName(name) ? [link("role", role, name)] : []), ...ways.filter(([, value]) => isName(value)).map(([by, value]) => link(by, value))];
}

function classesOf(el: Element): string[] {
  const lasting = [...el.classList].filter((name) => /^[a-z_-]+$/i.test(name) && !STATE_CLASS.test(name));
  return lasting.slice(0, 3).map((name) => `${CSS.escape(el.localName)}.${CSS.escape(name)}`);
}

const byID = (el: Element) => (isLasting(el.id) ? [link("css", `#${CSS.escape(el.id)}`)] : []);

function byMarkup(el: Element): Selector[] {
  const tag = CSS.escape(el.localName);
  const attributes = NAMING_ATTRIBUTES.filter((name) => /^[^'\\\n]+$/.test(el.getAttribute(name) ?? "") && isLasting(el.getAttribute(name)!));
  const css = [...attributes.map((name) => `${tag}[${name}='${el.getAttribute(name)}']`), ...classesOf(el)];
  return [...byID(el), ...css.map((each) => link("css", each)), roleOf(el) ? link("role", roleOf(el)) : link("css", tag)];
}

/** Texts that may tell a row from the others. Those with digits come last, since dates and numbers change from run to run. */
function phrasesOf(row: Element, target: Element): string[] {
  const isOwnText = (el: Element) =>
    !closest(el, (outer) => outer === target || (outer !== row && contains(row, outer) && /^(button|combobox)$/.test(roleOf(outer))));
  const holders = [row, ...descendants(row)].slice(0, LARGEST_ROW).filter((el) => childrenOf(el).some((child) => isText(child) && child.data.trim()));
  const pieces = holders.filter((el) => isOwnText(el) && isVisible(el)).map((el) => tidy(visibleText(el)));
  const first = pieces.slice(0, 4);
  const phrases = [...[1, 2, 3].map((count) => first.slice(0, count).join(" ")), ...first].map(steadyPart).filter(isName);
  const others = [...(row.parentElement?.children ?? [])].filter((other) => other !== row).map((other) => other.textContent);
  const telling = [...new Set(phrases)].filter((phrase) => !others.some((text) => text.includes(phrase)));
  return telling.toSorted((a, b) => Number(/\d/.test(a)) - Number(/\d/.test(b)));
}

function scopeChains(scope: Element, target: Element): Selector[][] {
  const role = roleOf(scope);
  const testID = scope.getAttribute("data-testid");
  const name = SECTIONS.test(role) ? nameOf(scope, role) : "";
  const chains = [...(isName(name) ? [link("role", role, name)] : []), ...(testID && isLasting(testID) ? [link("testid", testID)] : [])].map(
    (one) => [one],
  );
  if (ROWS.test(role)) {
    const phrases = phrasesOf(scope, target);
    // A row that has a label is not named by its text.
    const isLabelled = labelOf(scope) !== "";
    return [...phrases.map((text) => (isLabelled ? [link("role", role), link("hastext", text)] : [link("role", role, text)])), ...chains];
  }
  if (SECTIONS.test(role)) chains.push([link("role", role)]);
  const isRepeated = (other: Element | null) => other?.localName === scope.localName && other.classList[0] === scope.classList[0];
  if (!CELL_ROLES.has(role) && (isRepeated(scope.previousElementSibling) || isRepeated(scope.nextElementSibling))) {
    const kind = testID ? link("testid", testID) : link("css", classesOf(scope)[0] ?? CSS.escape(scope.localName));
    chains.push(...phrasesOf(scope, target).map((text) => [kind, link("hastext", text)]));
  }
  return [...chains, ...byID(scope).map((one) => [one])];
}

function standsFor(found: Element, el: Element, use: Use): boolean {
  if (found === el || use === "itself") return found === el;
  if (use === "field") return fieldFor(found) === fieldFor(el);
  return closest(found, (outer) => outer === el || CONTROL_ROLES.has(roleOf(outer))) === el;
}

/** One look-alike shows that a name is not unique, with no search of the whole page. */
function hasTwin(el: Element): boolean {
  const text = el.textContent;
  let weighed = 0;
  for (const other of document.getElementsByTagName(el.localName)) {
    if (other === el || other.textContent !== text || contains(other, el) || contains(el, other)) continue;
    if (roleOf(other) === roleOf(el) && nameOf(other) === nameOf(el) && isVisible(other)) return true;
    if (++weighed === MOST_TWINS_WEIGHED) break;
  }
  return false;
}

/** One attempt to name an element. */
class Naming {
  private scopesTried = 0;
  private readonly path: Set<Node>;
  readonly looking: Looking;
  readonly page: Search;

  constructor(
    private readonly el: Element,
    private readonly use: Use,
  ) {
    const sights = new Map();
    this.looking = { includeHidden: !isVisible(el, sights), sights };
    this.path = pathTo(el);
    this.page = new Search(document.documentElement, this.path, this.looking);
  }

  private isMeant = (found: Element | undefined) => found !== undefined && standsFor(found, this.el, this.use);

  alone(links: Selector[]): Selector[] | undefined {
    const own = links.find((each) => this.isMeant(this.page.only([each])));
    return own && [own];
  }

  /** With `counts`, the element may be the nth of its kind in the scope. */
  scoped(links: Selector[], counts = false): Selector[] | undefined {
    this.scopesTried = 0;
    for (let scope = parentOf(this.el); scope && scope !== document.body && links.length; scope = parentOf(scope)) {
      const chains = scopeChains(scope, this.el);
      if (!chains.length) continue;
      const within = new Search(scope, this.path, this.looking);
      links = links.filter((own) => counts || this.isMeant(within.only([own])));
      for (const chain of chains) {
        if (!links.length || this.scopesTried++ >= MOST_SCOPES_TRIED) return undefined;
        const whole = [...chain, links[0]!];
        if (!counts && this.isMeant(this.page.only(whole))) return whole;
        if (counts && this.page.only(chain) === scope) return this.counted(whole);
      }
    }
    return undefined;
  }

  counted(chain: Selector[]): Selector[] | undefined {
    const at = this.page.resolve(chain).findIndex(this.isMeant);
    return at >= 0 && at < MOST_COUNTED ? [...chain, link("nth", String(at))] : undefined;
  }
}

export function anchorOf(el: Element, use: Use): Anchor {
  watchAllRoots();
  const naming = new Naming(el, use);
  const [meaning, markup] = [byMeaning(el), byMarkup(el)];
  const likeliest = meaning[0] ?? markup.find((each) => each.engine === "role") ?? markup[0]!;
  const path = () => addressOf(el).css?.map((css) => link("css", css)) ?? [link("testid", addressOf(el).testID!)];
  const chain =
    naming.alone(hasTwin(el) ? meaning.filter(({ engine }) => engine === "testid") : meaning) ??
    naming.scoped(meaning) ??
    naming.alone(markup.slice(0, -1).filter((each) => !each.value.includes("."))) ??
    naming.scoped(markup) ??
    naming.alone(markup) ??
    naming.scoped([likeliest], true) ??
    naming.counted([likeliest]) ??
    (naming.page.resolve(path()).length > 1 ? naming.counted(path()) : undefined) ??
    path();
  const amongFrames = window !== top || queryAll("iframe, frame").length > 0;
  return { chain, id: lend(naming.page.resolve(chain)[0] ?? el), amongFrames, hidden: naming.looking.includeHidden };
}
