// Functions that must run in the app's own world, on its objects.
export { inspect } from "./inspect";

/** Counts the files that an input receives, as they arrive: an app may empty it at once. */
export function watchFiles(input: HTMLInputElement) {
  const count = new Promise<number>((resolve) => {
    for (const type of ["input", "cancel"]) input.addEventListener(type, () => resolve(input.files?.length ?? 0), { once: true, capture: true });
  });
  return { count };
}
