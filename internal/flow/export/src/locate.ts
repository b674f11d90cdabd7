// Finds a target as a flow does: among visible elements, in every frame and shadow root, with exact matches first.
import { BehindModal, ElementFunction } from "../../../page/generated/protocol";
import type { Aim, Engine, Field, Match, Point, Selector } from "../../../page/generated/protocol";
import { Gone, ignoring, NotYet, quote, retry } from "./basics";
import type { PageElement, Session } from "./session";
import type { PageDocument } from "./tab";

/** One link of a chain: its first key is the engine, and the others are a role's name and states. */
type Link = Record<string, string | number>;
export type Target = Point | Link | Link[];
export type Found = PageElement & Match;
export interface Aimed extends PageElement {
  at: Point;
  field: Field;
  /** It is absent for a bare point, which takes whatever is there. */
  pressed?: PageElement;
}

const SCROLL_LIMIT = 2000;
const MOST_WEIGHED = 10;

export const isPoint = (target: Target): target is Point => "x" in target;

export async function childOf(document: PageDocument, id: number): Promise<PageDocument> {
  const { objectId } = await document.withElement(ElementFunction, id);
  const { node } = await document.tab.answer(document.cdp.send("DOM.describeNode", { objectId }));
  const child = (await document.tab.documents()).find(({ frameID }) => frameID === node.frameId);
  if (!child) throw new Gone("the frame has no document");
  child.owner = { document, id };
  return child;
}

async function search(document: PageDocument, scopes: number[] | null, selector: Selector, includeHidden: boolean): Promise<Found[]> {
  const { matches, frames } = await document.call("query", selector, scopes, includeHidden);
  const all = matches.map((match) => ({ ...match, document }));
  for (const frame of frames) {
    const inner = childOf(document, frame).then((child) => search(child, null, selector, includeHidden));
    all.push(...((await inner.catch(ignoring(Gone))) ?? []));
  }
  return all;
}

export async function matchAll(session: Session, target: Target, includeHidden = false): Promise<Found[]> {
  const top = await session.tab.top();
  if (isPoint(target)) {
    const hit = await top.call("matchAt", target);
    if (!hit) throw new NotYet(`${quote(target)} is outside the viewport`);
    return [{ ...hit, document: top }];
  }
  let scopes: Found[] | undefined;
  for (const link of [target].flat()) {
    const [[engine, value], ...filters] = Object.entries(link) as [[Engine, string], ...[string, string][]];
    if (engine === "nth") {
      scopes = [scopes!.at(Number(value)) ?? []].flat();
      continue;
    }
    const selector = { engine, value, filters: Object.fromEntries(filters) };
    const found = scopes ? [] : await search(top, null, selector, includeHidden);
    for (const document of new Set(scopes?.map((scope) => scope.document))) {
      const ids = scopes!.filter((scope) => scope.document === document).map(({ id }) => id);
      found.push(...(await search(document, ids, selector, includeHidden)));
    }
    const best = found.reduce((rank, match) => Math.max(rank, match.rank), 0);
    scopes = found.filter(({ rank }) => rank === best);
  }
  return scopes!;
}

async function isBehindModal(found: PageElement & { control?: number }): Promise<boolean> {
  const nodes = (await found.document.call("snapshot", 0, "lazy")).patch.flatMap((piece) => piece.nodes ?? []);
  const line = nodes.find(({ id }) => id === found.id) ?? nodes.find(({ id }) => id === found.control);
  return ((line?.flags ?? 0) & BehindModal) !== 0 || (found.document.owner !== undefined && isBehindModal(found.document.owner));
}

/** The one element that a target means now. Where a modal is open, a match in it wins. */
export async function matchOne(session: Session, target: Target, includeHidden = false): Promise<Found> {
  const all = await matchAll(session, target, includeHidden);
  if (!all.length) throw new NotYet(`nothing ${includeHidden ? "" : "visible "}matches ${quote(target)}`);
  const inFront = [];
  if (all.length <= MOST_WEIGHED) for (const found of all) if (all.length === 1 || !(await isBehindModal(found))) inFront.push(found);
  if (inFront.length !== 1) throw new Error(`${quote(target)} matches ${all.length} elements`);
  return inFront[0]!;
}

export const locate = (session: Session, target: Target, includeHidden = false) =>
  retry(session.limit, () => matchOne(session, target, includeHidden));

/** Carries a point out to the top document, past whatever may cover each frame. */
export async function throughFrames(document: PageDocument, aimed: Aim, what: unknown): Promise<Point> {
  for (let { owner } = document; owner && !aimed.obstacle; owner = owner.document.owner) {
    aimed = await owner.document.call("throughFrame", owner.id, { x: aimed.x!, y: aimed.y! });
  }
  if (aimed.obstacle) throw new NotYet(`${quote(what)} cannot be reached: ${aimed.obstacle} ${aimed.detail ?? ""}`);
  return { x: aimed.x!, y: aimed.y! };
}

export async function aimAt({ document, id }: PageElement, what: unknown, { enabled = true, asField = false } = {}) {
  const aimed = await document.call("approach", id, { enabled, asField, ifUnchanged: false, withAnchor: false });
  const pressed = { document, id: aimed.field?.id ?? id };
  return { ...pressed, pressed, field: aimed.field!, scrolled: aimed.scrolled, at: await throughFrames(document, aimed, what) };
}

/** Waits for a target to be visible, still, uncovered and, unless told otherwise, enabled. */
export function aim(session: Session, target: Target, how: { enabled?: boolean; asField?: boolean } = {}): Promise<Aimed> {
  return retry(session.limit, async () => {
    const found = await matchOne(session, target);
    if (isPoint(target)) {
      const field = await found.document.call("field", found.id);
      return { document: found.document, id: field.id, at: target, field };
    }
    const aimed = await aimAt(found, target, how);
    if (!aimed.scrolled) return aimed;
    // What comes into view may load its code only now, and a virtual list reuses its nodes.
    await session.settle(Math.min(session.limit, SCROLL_LIMIT));
    return aimAt(await matchOne(session, target), target, how);
  });
}

/** Reads a field again after a step, finding it anew if it was redrawn. It gives undefined if that cannot be done. */
export async function readBack(session: Session, target: Target, was: PageElement): Promise<Field | undefined> {
  const anew = async () => {
    const { document, id } = await matchOne(session, target);
    return document.call("field", id);
  };
  return was.document.call("field", was.id).catch(() => anew().catch(() => undefined));
}
