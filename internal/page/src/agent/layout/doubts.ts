// A quick look at each examined part, so that only a few need the rules. After a load all code runs cold, and its cost is how much of it runs.
import type { Area } from "../clip";
import { colorOf, groundOf } from "./colors";
import { isSolid } from "./intent";
import { blendsIn, mayLieOnGradient } from "./legibility";
import { roomIn } from "./scene";
import type { Part } from "./scene";
import type { Layers } from "./stacking";

/** Whether an area is inside another, and on the page. */
const fits = (area: Area, room: Area, right: number) =>
  area.left >= room.left - 1 &&
  area.right <= room.right + 1 &&
  area.top >= room.top - 1 &&
  area.bottom <= room.bottom + 0.1 &&
  area.right <= right + 1;

/** False only where no rule could find a fault with the part. Its lines must be known. */
export function isInDoubt(part: Part, layers: Layers, pageRight: number): boolean {
  const { sight, box, parent } = part;
  if (!parent) return false;
  if (sight.overflow !== "visible" && !isSolid(part)) return true;
  if ((part.fixed && !part.scrolled) || part.el.localName === "img") return true;
  const { reach } = sight.clip;
  const right = part.scrolled ? Infinity : pageRight;
  if (!fits(box, roomIn(parent), Infinity)) return true;
  if (isSolid(part) && (!fits(box, parent.sight.clip.reach, right) || !fits(box, reach, right) || layers.at(box, part).length)) return true;
  const lines = part.lines!;
  if (!lines.length) return false;
  const room = roomIn(part);
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i]!;
    const meetsLast = i > 0 && line.top > lines[i - 1]!.top + 1 && line.top < lines[i - 1]!.bottom;
    if (meetsLast || !fits(line, room, right) || !fits(line, reach, right) || layers.at(line, part).length) return true;
  }
  const ground = groundOf(part);
  return ground !== null && (blendsIn(colorOf(sight.style.webkitTextFillColor), ground) || mayLieOnGradient(part));
}
