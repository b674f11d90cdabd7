// Finds the functions that get an element's events. Frameworks listen with a dispatcher of their own, and keep the app's function elsewhere.
import type { Handler, Listener } from "../../generated/protocol";
import { toolsFor } from "./angular";
import { ancestry, chain, noteOn, tagOf } from "./chain";
import { fiberOf, ownerOf, propsOf } from "./react";

const DISPATCHER = /^(bound dispatch(Discrete|Continuous)?Event|noop|handle_event_propagation)[$\d]*$/;
const OF_A_CLICK = /^(click|(mouse|pointer)(down|up)|touch(start|end))$/;

/** An event type with the function that gets it, and then those to which a library may pass it on. */
type Found = [type: string, ...functions: unknown[]];

interface JQueryData {
  handle?: unknown;
  events?: Record<string, { handler: unknown; selector?: string }[]>;
}

const jQueryDataOf = (node: EventTarget): JQueryData => Reflect.get(window, "jQuery")?._data?.(node) ?? {};

/** All that the element's events pass on their way up. */
export const pathOf = (el: Element): EventTarget[] => [...ancestry(el), document, window];

function reactHandlers(node: EventTarget): Found[] {
  const owners = chain(fiberOf(node), ownerOf, 6).slice(1);
  return Object.entries(noteOn<object>(node, /^__reactProps\$/) ?? {})
    .filter(([name]) => /^on[A-Z]|^action$|^formAction$/.test(name))
    .map(([name, handler]) => {
      const passed = owners.map((owner) => propsOf(owner)[name]);
      const type = /^on(.*?)(Capture)?$/.exec(name)?.[1]?.toLowerCase().replace("double", "dbl") ?? (name === "action" ? "submit" : "click");
      return [type, handler, ...passed.slice(0, [...passed, undefined].indexOf(undefined))];
    });
}

function svelteHandlers(node: EventTarget): Found[] {
  // Older versions keep each in a property of its own, at times with its arguments.
  const older = Object.keys(node).filter((key) => /^__[a-z]+$/.test(key) && `on${key.slice(2)}` in node);
  return [
    ...Object.entries(noteOn<object>(node, /^Symbol\(events\)$/) ?? {}),
    ...older.map((key): Found => [key.slice(2), [Reflect.get(node, key)].flat()[0]]),
  ];
}

function angularHandlers(node: EventTarget): Found[] {
  return (toolsFor(node)?.getListeners(node as Element) ?? []).map(({ name, callback }) => [name, callback]);
}

function jQueryHandlers(node: EventTarget, el: Element): Found[] {
  const appliesTo = (selector?: string) => !selector || Reflect.get(window, "jQuery")(el).closest(selector, node).length > 0;
  return Object.entries(jQueryDataOf(node).events ?? {}).flatMap(([type, bound]) =>
    bound.filter(({ selector }) => appliesTo(selector)).map(({ handler }): Found => [type, handler]),
  );
}

function nativeHandlers(node: EventTarget, type: string, listener: Function): Found[] {
  if (DISPATCHER.test(listener.name) || listener === jQueryDataOf(node).handle) return [];
  // Vue's listener holds the app's functions.
  return ("attached" in listener ? [Reflect.get(listener, "value")].flat() : [listener]).map((handler) => [type, handler]);
}

function comesOfAClick(type: string, node: EventTarget, el: Element): boolean {
  const control = el.closest("button, input") as HTMLButtonElement | null;
  if (type === "submit") return control?.type === "submit" && control.form !== null && (node === control.form || !(node instanceof HTMLFormElement));
  return OF_A_CLICK.test(type) || (/^(change|input)$/.test(type) && /checkbox|radio/.test(control?.type ?? ""));
}

/**
 * Takes the listeners that the browser knows along the path, and their functions.
 * Returns the handlers as JSON, the nearest first, and then all of their functions in that order.
 */
export function handlersOf(el: Element, listeners: Listener[], ...functions: Function[]): unknown[] {
  const handlers: Handler[] = [];
  const places: unknown[] = [];
  pathOf(el).forEach((node, depth) => {
    const native = listeners.flatMap((listener, i) => (listener.depth === depth ? nativeHandlers(node, listener.type, functions[i]!) : []));
    const on = depth === 0 ? "" : node instanceof Element ? tagOf(node) : node === window ? "the window" : "the document";
    for (const [type, ...found] of [
      ...reactHandlers(node),
      ...svelteHandlers(node),
      ...angularHandlers(node),
      ...jQueryHandlers(node, el),
      ...native,
    ]) {
      const own = found.filter((value) => typeof value === "function");
      const ofAClick = comesOfAClick(type, node, el);
      if (!own.length || (depth > 0 && !ofAClick)) continue;
      handlers.push({ type, on, ofAClick, names: own.map(({ name }) => String(name).replace(/^(bound )+/, "")) });
      places.push(...own);
    }
  });
  return [JSON.stringify(handlers), ...places];
}

/** Angular, Svelte, Vue and D3 keep the app's handler under these names in the closures of their own. */
const WRAPPED_NAMES = ["listenerFn", "handler", "fn", "listener"];

/** Looks in the debugger's list of a function's scopes. To send a scope to the daemon would send the text of every function in it. */
export function wrappedIn(scopes: { description: string; object: Record<string, unknown> }[]): unknown {
  const nearest = scopes[0];
  return nearest?.description.startsWith("Closure")
    ? WRAPPED_NAMES.map((name) => nearest.object[name]).find((value) => typeof value === "function")
    : undefined;
}
