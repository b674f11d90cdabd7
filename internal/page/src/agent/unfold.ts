// Prepares for a screenshot of the whole page.
import type { Extent } from "../../generated/protocol";
import { closest, elementAt } from "./dom";
import { describe } from "./names";
import { nextFrame } from "./schedule";
import { scrollsOn } from "./scroll";

let pane: Element | null | undefined;
let offsets: [Element, number][] = [];
/** What was in the middle of each screen of the sweep. */
let witnesses: Element[] = [];

const page = () => document.scrollingElement ?? document.documentElement;
const across = (share: number) => elementAt(innerWidth * share, innerHeight / 2);
const measure = (el?: Element | null) => ({ shown: el?.clientHeight ?? 0, unseen: el ? el.scrollHeight - el.clientHeight : 0 });

export function extent(): Extent {
  const dropsContent = witnesses.splice(0).some((seen) => !seen.checkVisibility({ opacityProperty: true, contentVisibilityAuto: true }));
  return { page: measure(page()), pane: measure(pane), paneName: pane ? describe(pane) : "", dropsContent };
}

export function beginUnfolding(): Extent {
  const isLarge = (el: Element) => el.clientHeight > innerHeight / 2 && scrollsOn(el, true);
  pane = [0.5, 0.7, 0.3].map((share) => closest(across(share), isLarge)).find(Boolean);
  offsets = [page(), pane ?? page()].map((el) => [el, el.scrollTop]);
  return extent();
}

export function scrollBack(): void {
  for (const [el, top] of offsets) el.scrollTo({ top, behavior: "instant" });
}

export async function sweep(screens: number): Promise<void> {
  // The end is measured once, since a feed would never end.
  const end = Math.min(page().scrollHeight, screens * innerHeight);
  for (let top = 0; top < end; top += innerHeight || end) {
    scrollTo({ top, behavior: "instant" });
    await nextFrame();
    await nextFrame();
    const seen = across(0.5);
    if (seen) witnesses.push(seen);
  }
}
