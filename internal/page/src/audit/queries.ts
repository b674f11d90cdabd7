// Reads the widths at which a document's styles change.
import type { Queries, Resting } from "../../generated/protocol";
import { agent } from "../agent/host";
import { allElements, finishTransitions } from "./shared";

const MOST_CONTAINERS = 40;
const COLOR_SAMPLES = 150;
const LENGTH = String.raw`([\d.]+)(px|r?em)`;
const WIDTH = "(?:width|inline-size)";
const NAME_FIRST = new RegExp(String.raw`(min-|max-)?(?<!device-)${WIDTH}\s*(:|[<>]=?)\s*(?:calc\()?${LENGTH}`, "g");
const LENGTH_FIRST = new RegExp(String.raw`${LENGTH}\)?\s*([<>]=?)\s*${WIDTH}`, "g");

/** The breakpoints of the containers of each name, where "" is any container. */
let containerBreakpoints = new Map<string, Set<number>>();
let viewportBreakpoints = new Set<number>();

/** The first whole width on the wider side of each comparison in a query. */
function breakpointsIn(query: string, em: number): number[] {
  const at = (length: string, unit: string, belongsToWider: boolean) => {
    const pixels = Number(length) * (unit === "px" ? 1 : em);
    return belongsToWider ? Math.ceil(pixels) : Math.floor(pixels) + 1;
  };
  return [
    ...query.matchAll(NAME_FIRST).map(([, bound, sign, length, unit]) => at(length!, unit!, bound === "min-" || sign === ">=" || sign === "<")),
    ...query.matchAll(LENGTH_FIRST).map(([, length, unit, sign]) => at(length!, unit!, sign === "<=" || sign === ">")),
  ];
}

function rulesOf(sheet: CSSStyleSheet): CSSRuleList | undefined {
  try {
    return sheet.cssRules;
  } catch {
    return undefined; // It is from another origin.
  }
}

type Root = Document | ShadowRoot;

/** Each sheet, with those that it imports, and a root that uses it. Components share theirs. */
function allSheets(): Map<CSSStyleSheet, Root> {
  const sheets = new Map(
    agent.allRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets].map((sheet) => [sheet, root] as const)),
  );
  for (const [sheet, root] of sheets) {
    for (const rule of rulesOf(sheet) ?? []) if (rule instanceof CSSImportRule && rule.styleSheet) sheets.set(rule.styleSheet, root);
  }
  return sheets;
}

export const foreignSheets = () => [...allSheets().keys()].flatMap((sheet) => (!rulesOf(sheet) && sheet.href) || []);

/** A framework has breakpoints for much that a page does not use. Where in doubt, a rule applies. */
function applies(group: CSSGroupingRule, root: Root): boolean {
  const selectors = [...group.cssRules].map((rule) => (rule instanceof CSSStyleRule ? rule.selectorText : "&"));
  if (root !== document || selectors.some((selector) => selector.includes("&"))) return true;
  return document.querySelector(`:is(${selectors.join().replace(/(?<!\\)::[\w-]+/g, ":is(*)")})`) !== null;
}

export function readQueries(foreign: string[] | null): Queries {
  const sheets = allSheets();
  for (const text of foreign ?? []) {
    const copy = new CSSStyleSheet();
    copy.replaceSync(text);
    sheets.set(copy, document);
  }
  [viewportBreakpoints, containerBreakpoints] = [new Set(), new Map()];
  let hasDarkScheme = false;
  const noteMedia = (query: string, isUsed: () => boolean) => {
    const unknown = /^(only )?print[^,]*$/.test(query) ? [] : breakpointsIn(query, 16).filter((width) => !viewportBreakpoints.has(width));
    if (unknown.length && isUsed()) for (const width of unknown) viewportBreakpoints.add(width);
    hasDarkScheme ||= query.includes("prefers-color-scheme") && isUsed();
  };
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const [sheet, root] of sheets) {
    noteMedia(sheet.media.mediaText, () => true);
    const lists = [rulesOf(sheet) ?? []];
    for (const rules of lists) {
      for (const rule of rules) {
        if (rule instanceof CSSMediaRule) noteMedia(rule.conditionText, () => applies(rule, root));
        else if (rule instanceof CSSImportRule) noteMedia(rule.media.mediaText, () => true);
        else if (rule instanceof CSSContainerRule && applies(rule, root)) {
          const known = containerBreakpoints.get(rule.containerName) ?? [];
          containerBreakpoints.set(rule.containerName, new Set([...known, ...breakpointsIn(rule.containerQuery, rem)]));
        }
        const inner = (rule as CSSGroupingRule).cssRules;
        if (inner?.length) lists.push(inner);
      }
    }
  }
  return { breakpoints: window === top ? [...viewportBreakpoints] : [], hasDarkScheme };
}

function margins(elements: Element[]): Record<string, number> {
  const found: Record<string, number> = {};
  if (window !== top) for (const breakpoint of viewportBreakpoints) found[breakpoint] = innerWidth - breakpoint;
  if (!containerBreakpoints.size) return found;
  const containers = elements.filter((el) => getComputedStyle(el).containerType.includes("size") && el.checkVisibility());
  for (const [el] of [...Map.groupBy(containers, agent.markupOf).values()].slice(0, MOST_CONTAINERS)) {
    const style = getComputedStyle(el!);
    const edges = [style.paddingLeft, style.paddingRight, style.borderLeftWidth, style.borderRightWidth];
    const inner = edges.reduce((left, edge) => left - parseFloat(edge), el!.getBoundingClientRect().width);
    for (const name of ["", ...style.containerName.split(" ")]) {
      for (const breakpoint of containerBreakpoints.get(name) ?? []) found[`${agent.idOf(el!)} ${breakpoint}`] = inner - breakpoint;
    }
  }
  return found;
}

export function comeToRest(): Resting {
  // A bar is judged where the page begins.
  scrollTo({ top: 0, left: 0, behavior: "instant" });
  finishTransitions();
  const elements = allElements();
  const stride = Math.ceil(elements.length / COLOR_SAMPLES);
  const samples = [document.body, ...elements.filter((_, i) => i % stride === 0)].filter((el) => el !== null);
  const colors = samples.map((el) => getComputedStyle(el)).map((style) => style.color + style.backgroundColor);
  return { margins: margins(elements), colors: [...new Set(colors)].join() };
}
