import type { StorageArea } from "../../generated/protocol";

export const readStorage = (area: StorageArea) => Object.entries<string>(window[area]).map(([key, value]) => ({ key, value: value.toWellFormed() }));

/** A null value removes the key, and a null key everything. */
export function writeStorage(area: StorageArea, key: string | null, value: string | null): void {
  if (key === null) window[area].clear();
  else if (value === null) window[area].removeItem(key);
  else window[area].setItem(key, value);
}
