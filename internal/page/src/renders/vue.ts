// In development, Vue notes on each element the component that made it. Each of those is given one more beforeUpdate hook.
import { count, undo } from "./tally";

interface Instance {
  type: { name?: string; __name?: string; __file?: string };
  parent: Instance | null;
  bu: (() => void)[] | null;
}

const watched = new WeakSet<Instance>();
export let isVueInDevelopment = false;

function watchMakers(el: Element, isNew: boolean): void {
  for (let at: Instance | null = Reflect.get(el, "__vueParentComponent"); at && !watched.has(at); at = at.parent) {
    const { type } = at;
    const file = type.__file ?? "";
    const note = () => count(type, () => ({ name: type.name ?? type.__name ?? file.replace(/^.*[\\/]|\.\w+$/g, ""), file, stack: "" }));
    const hooks = (at.bu ??= []);
    hooks.push(note);
    undo.push(() => hooks.splice(hooks.indexOf(note), 1));
    watched.add(at);
    isVueInDevelopment = true;
    if (isNew) note();
  }
}

export function watchVue(elements: Element[]): void {
  for (const el of elements) watchMakers(el, false);
  const watchNew = (roots: Node[]) => {
    if (!("__VUE__" in window)) return;
    for (const root of roots) if (root instanceof Element) for (const el of [root, ...root.querySelectorAll("*")]) watchMakers(el, true);
  };
  const observer = new MutationObserver((records) => watchNew(records.flatMap((record) => [...record.addedNodes])));
  observer.observe(document, { childList: true, subtree: true });
  // Hydration adds no node. This comes first, so that the hooks which it adds are taken back too.
  undo.unshift(() => {
    observer.disconnect();
    watchNew([document.documentElement]);
  });
}
