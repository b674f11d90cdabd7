// Counts the renders of components while a step is measured. It runs in the app's own world, and takes back all that it changes there.
import { StopRenders } from "../../generated/protocol";
import type { Renders } from "../../generated/protocol";
import { isReactInDevelopment, watchReact } from "./react";
import { tally, undo } from "./tally";
import { isVueInDevelopment, watchVue } from "./vue";

const MOST_COMPONENTS = 200;
const KEY = Symbol.for(StopRenders);

const allElements = () => [...document.querySelectorAll("*")];

function stop(): Renders {
  Reflect.deleteProperty(window, KEY);
  for (const takeBack of undo) takeBack();
  const isOtherInDevelopment = Boolean(Reflect.get(window, "ngDevMode")) || allElements().some((el) => "__svelte_meta" in el);
  const named = [...tally.values()].filter(({ name }) => name);
  return {
    isDevelopment: isReactInDevelopment || isVueInDevelopment || isOtherInDevelopment,
    components: named.toSorted((a, b) => b.count - a.count).slice(0, MOST_COMPONENTS),
  };
}

if (window === top) {
  // A measurement that a dialog cut short has left its count running.
  Reflect.get(window, KEY)?.();
  const elements = allElements();
  watchReact(elements);
  watchVue(elements);
  Object.defineProperty(window, KEY, { value: stop, configurable: true });
}
