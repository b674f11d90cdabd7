// Asks the browser what the names of CSS properties stand for on an element and its ancestors.
import type { StyleFacts } from "../../generated/protocol";
import { ancestry, tagOf } from "./chain";

/** Gives a logical property's physical twin, such as padding-left for padding-inline-start. */
function physical(name: string, { writingMode, direction }: CSSStyleDeclaration): string {
  if (name.startsWith("--")) return name;
  const isAcross = writingMode.startsWith("horizontal");
  const block = isAcross ? ["top", "bottom"] : writingMode.endsWith("rl") ? ["right", "left"] : ["left", "right"];
  const inline = isAcross ? ["left", "right"] : ["top", "bottom"];
  if ((direction === "rtl") !== (writingMode === "sideways-lr")) inline.reverse();
  const side = (axis: string, end: string) => (axis === "block" ? block : inline)[end === "end" ? 1 : 0]!;
  const isWidth = (axis: string) => (axis === "inline") === isAcross;
  return name
    .replace(/(block|inline)-(start|end)/, (_, axis, end) => side(axis, end))
    .replace(/^inset-/, "")
    .replace(/(block|inline)-size/, (_, axis) => (isWidth(axis) ? "width" : "height"))
    .replace(/(?<=^overflow-)(block|inline)$/, (axis) => (isWidth(axis) ? "x" : "y"))
    .replace(/(start|end)-(start|end)(?=-radius)/, (_, a, b) => [side("block", a), side("inline", b)][isAcross ? "slice" : "reverse"]().join("-"));
}

function longhandsOf(name: string, computed: CSSStyleDeclaration): string[] {
  const { style } = document.createElementNS("http://www.w3.org/1999/xhtml", "div");
  style.setProperty(name, "inherit");
  return [...style].map((longhand) => physical(longhand, computed));
}

/** `declared` has the names of the properties that rules declare, for the element and then for each ancestor. */
export function styleFactsOf(el: Element, asked: string, declared: (string[] | null)[]): StyleFacts[] {
  const longhands = longhandsOf(asked, getComputedStyle(el));
  return ancestry(el).map((outer, depth) => {
    const computed = getComputedStyle(outer);
    const animated = outer
      .getAnimations()
      .flatMap(({ effect }) => (effect instanceof KeyframeEffect && !effect.pseudoElement ? effect.getKeyframes().flatMap(Object.keys) : []))
      .flatMap((name) => longhandsOf(name.replace(/[A-Z]/g, "-$&").toLowerCase(), computed));
    return {
      element: tagOf(outer),
      value: computed.getPropertyValue(asked).toWellFormed(),
      longhands: longhands.map((name) => ({
        name,
        value: computed.getPropertyValue(name).toWellFormed(),
        isAnimated: animated.includes(name),
        setBy: (declared[depth] ?? []).filter((other) => (other === "all" ? !name.startsWith("--") : longhandsOf(other, computed).includes(name))),
      })),
    };
  });
}
