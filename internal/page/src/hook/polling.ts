// Tells work that repeats for ever from work that merely passes through one scheduler many times.
import { PollingRounds } from "../../generated/protocol";
import { SafeMap, max } from "./builtins";
import { now } from "./clock";

/** Work that repeats is polling once it has had both this many rounds and this much time. */
export interface Allowance {
  rounds: number;
  ms: number;
}

/** How often something has repeated, and since when. */
interface Repeats {
  rounds: number;
  since: number;
}

/** A place in the app's code that starts work. Its repeats are those in `step`, whatever caused them. */
export interface Site extends Repeats {
  step: number;
  /** Times that work began here with no step behind it. */
  unprompted: number;
  /** An interval from here has run for as long as a step waits. */
  outwaited?: boolean;
  changedSomething?: boolean;
}

/** The sites of the work that led to a piece of work, each once, the nearest first. */
export type Lineage = (Repeats & { site: Site })[];

const MAX_SITES = 2000;
const LONGEST_LINEAGE = 32;
/** Repeats whose cause is unknown may have nothing to do with each other, so they are given longer. */
const UNTRACED: Allowance = { rounds: PollingRounds, ms: 800 };

const sites = new SafeMap<string, Site>();

export function siteOf(key: string): Site {
  let site = sites.get(key);
  if (!site) {
    if (sites.size >= MAX_SITES) sites.clear();
    site = { unprompted: 0, step: 0, since: 0, rounds: 0 };
    sites.set(key, site);
  }
  return site;
}

/** The lineage of work that begins at `site`. */
export function descend(parent: Lineage = [], site: Site): Lineage {
  const lineage: Lineage = [{ site, rounds: 0, since: now() }];
  for (let i = 0; i < parent.length; i++) {
    const earlier = parent[i]!;
    if (earlier.site === site) lineage[0] = { site, rounds: earlier.rounds + 1, since: earlier.since };
    else if (lineage.length < LONGEST_LINEAGE) lineage[lineage.length] = earlier;
  }
  return lineage;
}

const exceeds = (repeats: Repeats, rounds: number, ms: number) => repeats.rounds >= rounds && now() - repeats.since > ms;

/** Work polls if it keeps leading to itself or, where its cause was not traced, if its site keeps starting work. */
export function polls(lineage: Lineage, traced: boolean, { rounds, ms }: Allowance): boolean {
  const own = lineage[0]!;
  return exceeds(own, rounds, ms) || (!traced && exceeds(own.site, max(rounds, UNTRACED.rounds), max(ms, UNTRACED.ms)));
}
