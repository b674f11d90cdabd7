// Names an element by its markup, where nothing else tells it apart.
import type { Address } from "../../generated/protocol";
import { queryAll } from "./dom";

/** Ids that a framework made up differ on the next run. */
export const isMadeUp = (id: string) => /^[:«_]|\d{3}|^(radix|rc[-_]|el-id|mui)/.test(id);

function pathInRoot(el: Element): string {
  const root = el.getRootNode() as Document | ShadowRoot;
  const steps: string[] = [];
  for (let at: Element | null = el; at && at !== document.documentElement; at = at.parentElement) {
    if (at.id && !isMadeUp(at.id) && root.querySelectorAll(`#${CSS.escape(at.id)}`).length === 1)
      return [`#${CSS.escape(at.id)}`, ...steps].join(" > ");
    let position = 1;
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) position++;
    steps.unshift(CSS.escape(at.localName) + (position > 1 || at.nextElementSibling ? `:nth-child(${position})` : ""));
  }
  return steps.join(" > ");
}

/** A unique test id, or else CSS for each root on the way to the element. */
export function addressOf(el: Element): Address {
  const testID = el.getAttribute("data-testid");
  if (testID && queryAll(`[data-testid="${CSS.escape(testID)}"]`).length === 1) return { testID };
  const css = [pathInRoot(el)];
  for (let root = el.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) css.unshift(pathInRoot(root.host));
  return { css };
}
