// The crawl script: joins the agent of a document when a crawl visits it.
import type { CrawlCalls, Link, Look } from "../../generated/protocol";
import { agent, extend } from "../agent/host";

const MOST_LINKS = 20000;
const WRITES = "[data-method], [data-turbo-method], [data-confirm], [data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete]";
const STYLES = ["color", "font-size", "font-weight", "font-style", "font-family", "text-decoration-line", "border-top-left-radius", "opacity"];
const TRANSPARENT = "rgba(0, 0, 0, 0)";

function links(): Link[] {
  const all = agent.allRoots().flatMap((root) => [...root.querySelectorAll<HTMLAnchorElement>("a[href], area[href]")]);
  return all.slice(0, MOST_LINKS).flatMap((link) => {
    const url = URL.parse(link.getAttribute("href")!, link.baseURI);
    if (!url) return [];
    const name = url.hash.slice(1);
    const isHere = url.pathname === location.pathname && url.search === location.search;
    const isRoute = /^[/!]/.test(name) || (isHere && !["", "top"].includes(name) && !document.getElementById(name) && !document.getElementsByName(name).length);
    const text = link.getAttribute("aria-label") ?? link.textContent + " " + link.title;
    return { url: url.href, text: text.trim().slice(0, 100).toWellFormed(), download: link.hasAttribute("download"), writes: link.matches(WRITES), isAnchor: !isRoute };
  });
}

function look(id: number): Look {
  if (!agent.isPresent(id)) return { x: 0, y: 0, width: 0, height: 0 };
  const el = agent.elementOf(id);
  const [box, style] = [el.getBoundingClientRect(), getComputedStyle(el)];
  const styles = Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name)]));
  const painted = agent.closest(el, (outer) => getComputedStyle(outer).backgroundColor !== TRANSPARENT);
  styles["background"] = painted ? getComputedStyle(painted).backgroundColor : "none";
  styles["border"] = style.borderTopWidth === "0px" ? "none" : style.borderTop;
  const [x, y, width, height] = [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round) as [number, number, number, number];
  return { x, y, width, height, styles };
}

extend({ links, looks: (ids) => (ids ?? []).map(look) } satisfies CrawlCalls);
