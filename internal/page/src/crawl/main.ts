// The crawl script: joins the agent of a document when a crawl visits it.
import type { CrawlCalls, Link } from "../../generated/protocol";
import { agent, extend } from "../agent/host";
import { looks } from "./looks";

const MOST_LINKS = 20000;
const WRITES = "[data-method], [data-turbo-method], [data-confirm], [data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete]";

function links(): Link[] {
  const all = agent.allRoots().flatMap((root) => [...root.querySelectorAll<HTMLAnchorElement>("a[href], area[href]")]);
  return all.slice(0, MOST_LINKS).flatMap((link) => {
    const url = URL.parse(link.getAttribute("href")!, link.baseURI);
    if (!url) return [];
    const name = url.hash.slice(1);
    const isHere = url.pathname === location.pathname && url.search === location.search;
    const isRoute =
      /^[/!]/.test(name) || (isHere && !["", "top"].includes(name) && !document.getElementById(name) && !document.getElementsByName(name).length);
    const text = link.getAttribute("aria-label") ?? link.textContent + " " + link.title;
    return {
      url: url.href,
      text: text.trim().slice(0, 100).toWellFormed(),
      download: link.hasAttribute("download"),
      writes: link.matches(WRITES),
      isAnchor: !isRoute,
    };
  });
}

extend({ links, looks } satisfies CrawlCalls);
