// Covers secret fields in screenshots and videos. An animation does that with no change to the markup.
import { queryAll } from "./dom";
import { lend } from "./ids";
import { isSecret } from "./secrets";
import { watchAllRoots } from "./watch";

// No contrast makes all that is opaque one grey.
const COVERED = { filter: "contrast(0)", backgroundImage: "linear-gradient(gray, gray)", backgroundColor: "gray" };

const covers = new Map<Element, Animation>();
let forVideo = false;
let forScreenshot = false;

const filledSecrets = () => queryAll("input, textarea").filter((field) => isSecret(field) && (field as HTMLInputElement).value !== "");

export const secretFields = () => filledSecrets().map(lend);

function update(): void {
  const wanted = new Set(forVideo || forScreenshot ? filledSecrets() : []);
  for (const [field, cover] of covers) {
    if (wanted.has(field) && cover.playState === "finished") continue;
    cover.cancel();
    covers.delete(field);
  }
  for (const field of wanted) {
    if (covers.has(field)) continue;
    covers.set(field, field.animate(COVERED, { fill: "forwards" }));
    covers.get(field)!.persist();
  }
}

/** Says whether there was anything to cover. */
export function coverSecrets(on: boolean): boolean {
  watchAllRoots();
  forScreenshot = on;
  update();
  return (forScreenshot = on && covers.size > 0);
}

/** Looks again before each frame is painted. */
export function keepSecretsCovered(on: boolean): void {
  const eachFrame = () => {
    if (forVideo) requestAnimationFrame(eachFrame);
    if (forVideo && document.documentElement) watchAllRoots();
    update();
  };
  if (forVideo === on) return;
  forVideo = on;
  eachFrame();
}
