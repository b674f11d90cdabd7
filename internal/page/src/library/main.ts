// Functions that must run in the app's own world, on its objects.
import type { StorageItem } from "../../generated/protocol";

export { inspect } from "./inspect";

/** Counts the files that an input receives, as they arrive: an app may empty it at once. */
export function watchFiles(input: HTMLInputElement) {
  const count = new Promise<number>((resolve) => {
    for (const type of ["input", "cancel"]) input.addEventListener(type, () => resolve(input.files?.length ?? 0), { once: true, capture: true });
  });
  return { count };
}

export function seedSessionStorage(origin: string, items: StorageItem[]): void {
  if (window === top && location.origin === origin) for (const { key, value } of items) sessionStorage.setItem(key, value);
}
