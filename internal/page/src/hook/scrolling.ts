// Smooth scrolls, which begin a few frames after they were asked for, and take real time.
import { apply, cancelLater, later, listen, watchSetter, wrap } from "./builtins";
import { allowance } from "./timers";
import { cancel, inRealTime, startRepeatable } from "./work";
import type { Work } from "./work";

/** A scroll that has not moved for this long has ended, or was not needed. */
const STILL_MS = 120;

const { Element, getComputedStyle } = window;
let scrolling: Work | undefined;
let stillTimer: number | undefined;

function end(): void {
  cancelLater(stillTimer);
  if (scrolling) cancel(scrolling);
  scrolling = undefined;
}

function awaitStillness(): void {
  cancelLater(stillTimer);
  if (scrolling) stillTimer = later(end, STILL_MS);
}

function begin(): void {
  const work = startRepeatable("scrolling", "", allowance());
  // A carousel's own turn does not end the step's wait.
  if (!work.step && scrolling?.step) return cancel(work);
  end();
  scrolling = inRealTime(work);
  awaitStillness();
}

const glides = (box: Element | null) => box !== null && getComputedStyle(box).scrollBehavior === "smooth";
const glidesAround = (el: Element | null): boolean => el !== null && (glides(el) || glidesAround(el.parentElement));
const isAt = (position: number, wanted: unknown) => wanted === undefined || (position - +wanted! < 1 && +wanted! - position < 1);

function isSmooth(name: string, box: Element | null, args: ScrollToOptions[]): boolean {
  const { behavior, left, top } = args.length > 1 ? { behavior: undefined, left: args[0], top: args[1] } : (args[0] ?? {});
  if (!box || behavior === "instant") return false;
  if (name === "scrollIntoView") return behavior === "smooth" || glidesAround(box);
  return (behavior === "smooth" || glides(box)) && (name === "scrollBy" || !isAt(box.scrollLeft, left) || !isAt(box.scrollTop, top));
}

function onNavigate({ destination }: NavigateEvent): void {
  const fragment = destination.sameDocument ? destination.url.split("#")[1] : undefined;
  if (fragment === undefined) return;
  if (glidesAround(fragment === "" || fragment === "top" ? document.documentElement : document.getElementById(fragment))) begin();
}

export function trackScrolling(): void {
  for (const owner of [window, Element.prototype]) {
    for (const name of ["scroll", "scrollTo", "scrollBy", "scrollIntoView"]) {
      wrap(owner, name, (original, self, args) => {
        const result = apply(original, self, args);
        if (isSmooth(name, self instanceof Element ? self : document.documentElement, args)) begin();
        return result;
      });
    }
  }
  for (const name of ["scrollLeft", "scrollTop"] as const)
    watchSetter(Element.prototype, name, (box: Element, wanted) => !isAt(box[name], wanted) && glides(box) && begin());
  listen(window, "scroll", awaitStillness, true);
  listen(window, "scrollend", end, true);
  if (window.navigation) listen(window.navigation, "navigate", onNavigate as EventListener);
}
