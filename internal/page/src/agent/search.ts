// Tries the chains that may name an element, without working out the name of every row of a long list.
import type { Selector } from "../../generated/protocol";
import { isElement, parentOf, queryAll } from "./dom";
import type { Sieve } from "./dom";
import { bestMatches, squeeze } from "./query";
import type { Looking } from "./query";

/** This counts nodes, of which white space may be half. */
const LONG_LIST = 100;
const SAMPLE = 6;
const NAMING_ATTRIBUTES = ["aria-label", "title", "alt", "placeholder", "value"];

/** The element and all that is around it. */
export function pathTo(el: Element): Set<Node> {
  const path = new Set<Node>();
  for (let at: Element | null = el; at; at = parentOf(at)) path.add(at);
  return path;
}

/** Keeps a few rows, and the one on the path. Most names that are not unique show that in these. */
function sample(path: Set<Node>, onOmission: () => void): Sieve {
  return (siblings) => {
    if (siblings.length <= LONG_LIST) return siblings;
    onOmission();
    return siblings.filter((node, i) => i < SAMPLE || path.has(node));
  };
}

/**
 * Also keeps each row whose markup has the words that are looked for.
 * Where that would miss the row on the path, the rows get their words by other means, and all are kept.
 */
function mentioning({ engine, value, filters }: Selector, path: Set<Node>): Sieve {
  const words = engine === "role" ? filters?.name : /^(label|text|hastext)$/.test(engine) ? value : undefined;
  if (!words) return (siblings) => siblings;
  const needle = squeeze(words);
  let named: Set<Node> | undefined;
  const mentions = (row: Node) => (named ??= aroundAttributes(words)).has(row) || (isElement(row) && squeeze(row.textContent).includes(needle));
  return (siblings) => {
    if (siblings.length <= LONG_LIST || siblings.some((node) => path.has(node) && !mentions(node))) return siblings;
    return siblings.filter((node, i) => i < SAMPLE || mentions(node));
  };
}

function aroundAttributes(words: string): Set<Node> {
  const selector = NAMING_ATTRIBUTES.map((name) => `[${name}*="${CSS.escape(words)}" i]`).join();
  return new Set(queryAll(selector).flatMap((el) => [...pathTo(el)]));
}

/** Resolves chains through one kind of sieve, and remembers what each matched. */
class Resolver {
  private readonly matched = new Map<string, Element[]>();

  constructor(
    private readonly scope: Element,
    private readonly looking: Looking,
    private readonly sieveFor: (link: Selector) => Sieve,
  ) {}

  resolve(chain: Selector[]): Element[] {
    const last = chain.at(-1);
    if (!last) return [this.scope];
    const key = JSON.stringify(chain);
    if (!this.matched.has(key)) {
      const scopes = this.resolve(chain.slice(0, -1));
      const nth = last.engine === "nth" && scopes.slice(+last.value, +last.value + 1);
      this.matched.set(key, nth || bestMatches(last, scopes, { ...this.looking, sieve: this.sieveFor(last) }));
    }
    return this.matched.get(key)!;
  }
}

/** A search of one scope, which tries a sample of each long list before the whole of it. */
export class Search {
  private readonly quick: Resolver;
  private readonly whole: Resolver;
  private omitted = false;

  constructor(scope: Element, path: Set<Node>, looking: Looking) {
    this.quick = new Resolver(scope, looking, () => sample(path, () => (this.omitted = true)));
    this.whole = new Resolver(scope, looking, (each) => mentioning(each, path));
  }

  resolve(chain: Selector[]): Element[] {
    const sampled = this.quick.resolve(chain);
    return this.omitted ? this.whole.resolve(chain) : sampled;
  }

  /** The chain's match, if it has only one. */
  only(chain: Selector[]): Element | undefined {
    const matches = this.quick.resolve(chain).length > 1 ? [] : this.resolve(chain);
    return matches.length === 1 ? matches[0] : undefined;
  }
}
