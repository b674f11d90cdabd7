// Reads style sheets for what is too slow, or impossible, to ask of each element's computed style.
import { allRoots } from "./dom";

/** The selectors of one sheet that matter here. */
interface Digest {
  rules: number;
  /** Elements whose ::before or ::after may hold text. */
  generators: string[];
  /** Boxes that scroll only while the pointer is over them. */
  hoverScrollers: string[];
}

interface Found {
  generators: Set<Element>;
  hoverScrollers: Set<Element>;
  /** No sheet was kept from us by its origin. */
  complete: boolean;
}

const PSEUDO = /::?(before|after)\b/g;
const HOLDS_TEXT = /"[^"]*[^"\s\p{Co}\u200b][^"]*"|attr\(|var\(/u;

const digests = new WeakMap<CSSStyleSheet, Digest>();
let found: Found | undefined;

/** Takes a part out of a selector, and leaves a valid one. */
const without = (selector: string, part: RegExp) => selector.replace(part, ":is(*)");

function digestOf(sheet: CSSStyleSheet): Digest {
  const known = digests.get(sheet);
  if (known?.rules === sheet.cssRules.length) return known;
  const digest: Digest = { rules: sheet.cssRules.length, generators: [], hoverScrollers: [] };
  const lists: [CSSRuleList, string][] = [[sheet.cssRules, ""]];
  for (const [rules, outer] of lists) {
    // A list's iterator is several times as slow.
    for (let i = 0, count = rules.length; i < count; i++) {
      const rule = rules.item(i)!;
      let selector = outer;
      if (rule instanceof CSSStyleRule) {
        selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
        if (/:(before|after)/.test(selector) && HOLDS_TEXT.test(rule.style.content)) digest.generators.push(without(selector, PSEUDO));
        if (selector.includes(":hover") && /auto|scroll/.test(rule.style.overflowX + rule.style.overflowY))
          digest.hoverScrollers.push(without(selector, /:hover/g));
      }
      const inner = rule instanceof CSSImportRule ? rulesOf(rule.styleSheet) : (rule as CSSGroupingRule).cssRules;
      if (inner?.length) lists.push([inner, selector]);
    }
  }
  digests.set(sheet, digest);
  return digest;
}

function rulesOf(sheet: CSSStyleSheet | null): CSSRuleList | undefined {
  try {
    return sheet?.cssRules;
  } catch {
    return undefined; // It is from another origin.
  }
}

/** Searches once for each call from the daemon. */
function search(): Found {
  if (found) return found;
  found = { generators: new Set(), hoverScrollers: new Set(), complete: true };
  queueMicrotask(() => (found = undefined));
  for (const root of allRoots()) {
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
    const readable = sheets.filter(rulesOf).map(digestOf);
    found.complete &&= readable.length === sheets.length;
    for (const kind of ["generators", "hoverScrollers"] as const) {
      // :is() forgives a selector that is not valid here.
      const selectors = readable.flatMap((digest) => digest[kind]).join();
      if (selectors) for (const el of root.querySelectorAll(`:is(${selectors})`)) found[kind].add(el);
    }
  }
  return found;
}

export const hasRuleForText = (el: Element) => search().generators.has(el);
export const mayGenerateText = (el: Element) => hasRuleForText(el) || !search().complete;
export const scrollsOnHover = (el: Element) => search().hoverScrollers.has(el);
