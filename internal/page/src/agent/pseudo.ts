// Text that CSS adds before and after an element's own.
import { asDrawn } from "./dom";
import { hasRuleForText } from "./sheets";

export type Pseudo = "::before" | "::after";

function stringsIn(content: string): string {
  return [...content.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map((match) => match[1]!.replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1")).join("");
}

/** The content, and the alternative text that may follow it after a slash. */
function partsOf(style: CSSStyleDeclaration): string[] {
  const content = style.content;
  if (!content.includes('"') || style.display === "none" || style.visibility === "hidden") return [];
  const parts = [""];
  for (const [token] of content.matchAll(/(?:url|counters?)\((?:"(?:[^"\\]|\\.)*"|[^)"])*\)|"(?:[^"\\]|\\.)*"|\//g)) {
    if (token === "/") parts.push("");
    else if (token.startsWith('"')) parts[parts.length - 1] += stringsIn(token);
  }
  return parts;
}

const spaced = (text: string, style: CSSStyleDeclaration) => (style.display === "inline" ? text : ` ${text} `);

/** What it adds to an accessible name. */
export function spokenContent(el: Element, pseudo: Pseudo): string {
  const style = getComputedStyle(el, pseudo);
  const [drawn, alternative] = partsOf(style);
  if (alternative) return ` ${alternative} `;
  return drawn === undefined ? "" : spaced(alternative ?? asDrawn(drawn, style), style);
}

/** The words that it draws. A lone letter or sign is an icon or a separator. */
export function drawnContent(el: Element, pseudo: Pseudo): string {
  if (!hasRuleForText(el)) return "";
  const style = getComputedStyle(el, pseudo);
  const [drawn = ""] = partsOf(style);
  const isShown =
    /\p{L}{2}|[\p{N}\p{Sc}%]/u.test(drawn) && style.opacity !== "0" && style.height !== "0px" && !style.transform.startsWith("matrix(0,");
  return isShown ? spaced(asDrawn(drawn, style), style) : "";
}
