// Reads what frameworks, in development mode, note on an element about the code that made it.
import type { ComponentData, Datum, Maker } from "../../generated/protocol";
import { CREATOR } from "../bridge";
import { brief } from "../library/inspect";
import { definitionOf, fieldsOf, toolsFor } from "./angular";
import { chain } from "./chain";
import { fiberOf, functionOf, latestStackOf, nameOf, ownerOf, propsOf, stateOf } from "./react";

const MOST_MAKERS = 30;
const MOST_FIELDS = 100;

interface VueInstance {
  type: { name?: string; __name?: string; __file?: string };
  parent: VueInstance | null;
  props?: object;
  data?: object;
  setupState?: object;
}

interface SvelteCaller {
  type: string;
  file: string;
  line: number;
  parent?: SvelteCaller | null;
}

/** `data` gives the props and the state, where the framework lets them be read. */
type Found = Partial<Maker> & { data?: () => [object, object] };

const nameOfFile = (file = "") => file.replace(/^.*[\\/]|\.\w+$/g, "");

function reactMakers(el: Element): Found[] {
  return chain(fiberOf(el), ownerOf, MOST_MAKERS).map((fiber) => {
    const [owner, latest] = [ownerOf(fiber), latestStackOf(fiber)];
    return {
      component: nameOf(owner?.type ?? owner),
      file: fiber._debugSource?.fileName,
      line: fiber._debugSource?.lineNumber,
      stack: (latest ?? fiber._debugStack ?? fiber.debugStack)?.stack,
      mayBeOld: !latest && !fiber._debugSource,
      data: owner ? () => [propsOf(owner), stateOf(owner)] : undefined,
    };
  });
}

/** Vue lists all that a component's script declares, its imports included. */
const isVueState = ([name, value]: [string, unknown]) => typeof value !== "function" && !/^[A-Z]/.test(name) && name !== "props";

function vueMakers(el: Element): Found[] {
  return chain<VueInstance>(Reflect.get(el, "__vueParentComponent"), (instance) => instance.parent, MOST_MAKERS).map(
    ({ type, props = {}, data, setupState }) => ({
      component: type.name ?? type.__name ?? nameOfFile(type.__file),
      file: type.__file,
      data: () => [props, Object.fromEntries(Object.entries({ ...data, ...setupState }).filter(isVueState))],
    }),
  );
}

function svelteMakers(el: Element): Found[] {
  const meta: { loc: SvelteCaller; parent?: SvelteCaller } | undefined = Reflect.get(el, "__svelte_meta");
  const callers = chain(meta?.parent, (caller) => caller.parent, MOST_MAKERS).filter((caller) => caller.type === "component");
  return meta ? [meta.loc, ...callers].map(({ file, line }) => ({ component: nameOfFile(file), file, line })) : [];
}

function angularMakers(el: Element): Found[] {
  const tools = toolsFor(el);
  return chain(tools?.getOwningComponent(el), (inner) => tools!.getOwningComponent(tools!.getHostElement(inner)), MOST_MAKERS).map((instance) => {
    const { className, filePath, lineNumber } = definitionOf(instance).debugInfo ?? {};
    const data: Found["data"] = () => [fieldsOf(instance, true), fieldsOf(instance, false)];
    return { component: className, file: filePath, line: lineNumber, isComponentLine: true, data };
  });
}

function scriptMakers(element: Element): Found[] {
  const detail: { element: Element; stack?: string } = { element };
  dispatchEvent(new CustomEvent(CREATOR, { detail }));
  return detail.stack ? [{ creationStack: detail.stack }] : [];
}

const find = (el: Element) =>
  [reactMakers, vueMakers, svelteMakers, angularMakers, scriptMakers].map((read) => read(el)).find((found) => found.length) ?? [];

/** The component that rendered an element, and then those that rendered it in turn. */
export const makersOf = (el: Element) => find(el).map((found) => ({ ...found, data: undefined }));

/** The functions of the React components among the makers, in the same order. */
export const componentsOf = (el: Element) =>
  chain(fiberOf(el), ownerOf, MOST_MAKERS + 1)
    .slice(1)
    .map(functionOf);

const written = (values: object): Datum[] =>
  Object.entries(values)
    .slice(0, MOST_FIELDS)
    .map(([name, value]) => ({ name, value: brief(value) }));

/** The props and state of one of the element's makers. */
export function dataOf(el: Element, maker: number): ComponentData | null {
  const data = find(el)[maker]?.data?.();
  return data ? { props: written(data[0]), state: written(data[1]) } : null;
}
