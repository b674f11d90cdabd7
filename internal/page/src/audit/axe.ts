// Runs axe-core in the agent's world, where the app can neither see it nor stand in its way.
import type { Violation } from "../../generated/protocol";
import { agent } from "../agent/host";
import { finishTransitions, grouped } from "./shared";

interface Check {
  data?: { contrastRatio?: number; fgColor?: string; bgColor?: string; width?: number; height?: number } | null;
}

interface AxeNode {
  element: Element;
  any: Check[];
}

declare const axe: { run(context: object, options: object): Promise<{ violations: { id: string; help: string; nodes: AxeNode[] }[] }> };

const WCAG_A_AND_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
/** Each document is checked by itself, and these are asked only of a whole page. */
const RULES_OF_A_PAGE = ["document-title", "html-has-lang", "meta-viewport"];
/** These never give a violation, only something to review. */
const RULES_TO_REVIEW = ["bypass"];
/** The overlays of dev servers are not the app's. */
const DEV_TOOLS = "nextjs-portal, vite-error-overlay, astro-dev-toolbar, #nuxt-devtools-container, #webpack-dev-server-client-overlay";

function detailOf({ any: [check] }: AxeNode): string {
  const { contrastRatio, fgColor, bgColor, width, height } = check?.data ?? {};
  if (contrastRatio && fgColor && bgColor) return `${fgColor} on ${bgColor} is ${contrastRatio}:1`;
  return width && height ? `${Math.round(width)}x${Math.round(height)}px` : "";
}

export async function runAxe(): Promise<Violation[]> {
  // No timer runs in such a frame, and axe-core would wait for one for ever.
  if (matchMedia("(scripting: none)").matches) throw "it is sandboxed without allow-scripts";
  agent.syncMarks();
  finishTransitions();
  const disabled = [...RULES_TO_REVIEW, ...(window === top ? [] : RULES_OF_A_PAGE)];
  const rules = Object.fromEntries(disabled.map((id) => [id, { enabled: false }]));
  const options = { runOnly: WCAG_A_AND_AA, rules, resultTypes: ["violations"], iframes: false, preload: false, selectors: false, elementRef: true };
  // A closed root is opened in this world alone.
  for (const root of agent.allRoots()) {
    if (root instanceof ShadowRoot && root.mode === "closed") Object.defineProperty(root.host, "shadowRoot", { value: root, configurable: true });
  }
  const { violations } = await axe.run({ exclude: [DEV_TOOLS] }, options);
  return violations.flatMap(({ id, help, nodes }) =>
    [...Map.groupBy(nodes, detailOf)].flatMap(([detail, alike]) => {
      // One pair of colours is one cause, wherever it is used.
      const keyOf = id === "color-contrast" ? () => detail : undefined;
      const elements = alike.map((node) => node.element);
      return grouped(elements, keyOf).map((group) => ({ ...group, rule: id, help, detail }));
    }),
  );
}
