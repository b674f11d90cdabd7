// How the lines of the tree look, for a baseline.
import type { Look, TreeLine } from "../../generated/protocol";
import { agent } from "../agent/host";

const STYLES = ["color", "font-size", "font-weight", "font-style", "font-family", "text-decoration-line", "border-top-left-radius", "opacity"];
const TRANSPARENT = "rgba(0, 0, 0, 0)";

/** A run of text, or an image by its description. */
interface Piece {
  text: string;
  node: Text | HTMLImageElement;
}

const plain = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase();
const firstWord = (text: string) => /^[\p{L}\d]*/u.exec(text)![0];

function piecesByFirstWord(): Map<string, Piece[]> {
  const pieces: Piece[] = [];
  for (const root of agent.allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof HTMLImageElement) pieces.push({ text: plain(node.alt), node });
      else if (node instanceof Text && node.parentElement?.checkVisibility()) pieces.push({ text: plain(node.data), node });
    }
  }
  return Map.groupBy(
    pieces.filter((piece) => piece.text),
    (piece) => firstWord(piece.text),
  );
}

function lookOf(node: Element | Text): Look {
  const el = node instanceof Text ? node.parentElement! : node;
  const range = document.createRange();
  range.selectNode(node);
  const [box, style] = [(node instanceof Text ? range : el).getBoundingClientRect(), getComputedStyle(el)];
  const styles = Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name)]));
  const painted = agent.closest(el, (outer) => getComputedStyle(outer).backgroundColor !== TRANSPARENT);
  styles["background"] = painted ? getComputedStyle(painted).backgroundColor : "none";
  styles["border"] = style.borderTopWidth === "0px" ? "none" : style.borderTop;
  return { x: Math.round(box.x + scrollX), y: Math.round(box.y + scrollY), width: Math.round(box.width), height: Math.round(box.height), styles };
}

/** The tree keeps no element for a line of text, which is found again by the words that it begins with. */
export function looks(lines: TreeLine[] | null): Look[] {
  const pieces = piecesByFirstWord();
  return (lines ?? []).map(({ id, name }) => {
    const text = plain(name);
    const alike = pieces.get(firstWord(text)) ?? [];
    const at = text ? alike.findIndex((piece) => text.startsWith(piece.text) || piece.text.startsWith(text)) : -1;
    const own = at < 0 ? undefined : alike.splice(at, 1)[0]!.node;
    const node = agent.isPresent(id) ? agent.elementOf(id) : own;
    return node ? lookOf(node) : { x: 0, y: 0, width: 0, height: 0 };
  });
}
