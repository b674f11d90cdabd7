// Reads what frameworks, in development mode, note on an element about the code that made it.
import type { Maker } from "../../generated/protocol";

const MOST_MAKERS = 30;

interface Named {
  name?: string;
  displayName?: string;
  render?: Named;
}

/** A fiber, or React's note of a server component. */
interface Fiber extends Named {
  type?: Named;
  _debugOwner?: Fiber | null;
  owner?: Fiber | null;
  _debugStack?: Error | null;
  debugStack?: Error | null;
  _debugSource?: { fileName: string; lineNumber: number };
}

interface VueInstance {
  type: { name?: string; __name?: string; __file?: string };
  parent: VueInstance | null;
}

interface SvelteCaller {
  type: string;
  file: string;
  line: number;
  parent?: SvelteCaller | null;
}

const maker = (known: Partial<Maker>): Maker => ({ component: "", file: "", line: 0, stack: "", ...known });
const nameOfFile = (file = "") => file.replace(/^.*[\\/]|\.\w+$/g, "");
const nameOf = (named?: Named | null): string => (named ? named.displayName || named.name || nameOf(named.render) : "");

function chain<T>(first: T | null | undefined, next: (link: T) => T | null | undefined): T[] {
  const links: T[] = [];
  for (let link = first; link && links.length < MOST_MAKERS; link = next(link)) links.push(link);
  return links;
}

function reactMakers(el: Element): Maker[] {
  const key = Object.keys(el).find((name) => name.startsWith("__reactFiber$"));
  const ownerOf = (fiber: Fiber) => fiber._debugOwner ?? fiber.owner;
  return chain<Fiber>(key && Reflect.get(el, key), ownerOf).map((fiber) =>
    maker({
      component: nameOf(ownerOf(fiber)?.type ?? ownerOf(fiber)),
      file: fiber._debugSource?.fileName ?? "",
      line: fiber._debugSource?.lineNumber ?? 0,
      stack: (fiber._debugStack ?? fiber.debugStack)?.stack ?? "",
    }),
  );
}

function vueMakers(el: Element): Maker[] {
  return chain<VueInstance>(Reflect.get(el, "__vueParentComponent"), (instance) => instance.parent).map(({ type }) =>
    maker({ component: type.name ?? type.__name ?? nameOfFile(type.__file), file: type.__file ?? "" }),
  );
}

function svelteMakers(el: Element): Maker[] {
  const meta: { loc: SvelteCaller; parent?: SvelteCaller } | undefined = Reflect.get(el, "__svelte_meta");
  const callers = chain(meta?.parent, (caller) => caller.parent).filter((caller) => caller.type === "component");
  return meta ? [meta.loc, ...callers].map(({ file, line }) => maker({ component: nameOfFile(file), file, line })) : [];
}

/** The component that rendered an element, and then those that rendered it in turn. */
export function makersOf(el: Element): Maker[] {
  return [reactMakers, vueMakers, svelteMakers].map((read) => read(el)).find((makers) => makers.length) ?? [];
}
