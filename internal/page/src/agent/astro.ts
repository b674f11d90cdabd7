// Astro notes each element's source in attributes, which its toolbar soon removes.
import type { Maker } from "../../generated/protocol";
import { elementOf } from "./ids";

const PREFIX = "data-astro-source-";
const removed = new WeakMap<Node, Record<string, string>>();

export function keepAstroSources(records: MutationRecord[]): void {
  for (const { target, attributeName, oldValue } of records) {
    if (oldValue && attributeName?.startsWith(PREFIX)) removed.set(target, { ...removed.get(target), [attributeName]: oldValue });
  }
}

export function astroMakers(id: number): Maker[] {
  const el = elementOf(id);
  const [file, place] = ["file", "loc"].map((name) => el.getAttribute(PREFIX + name) ?? removed.get(el)?.[PREFIX + name]);
  return file
    ? [
        {
          component: file.replace(/^.*[\\/]|\.\w+$/g, ""),
          file,
          line: parseInt(place ?? "") || 0,
          isComponentLine: false,
          mayBeOld: false,
          stack: "",
        },
      ]
    : [];
}
