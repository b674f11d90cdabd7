/** The scripts that agent-browser runs in a page. `flow export` declares them beside this code. */
declare const pageScripts: { hook: string; agent: string; upload: string };
export const scripts = () => pageScripts;

/** A failure that waiting may get past. */
export class NotYet extends Error {}
/** The element or its document has gone. */
export class Gone extends NotYet {}
export class DialogOpen extends Error {}

export const sleep = (ms: number) => new Promise<void>((done) => setTimeout(done, ms));
export const collapse = (text: string) => text.replace(/\s+/g, " ").trim();
export const essence = (text: string) => text.replace(/[^\p{L}\p{Nd}]/gu, "").toLowerCase();
export const quote = (value: unknown) => JSON.stringify(value);

export function unescaped(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

/** For `catch`: gives undefined for these kinds of failure, and passes on any other. */
export function ignoring(...kinds: (typeof NotYet)[]) {
  return (error: unknown) => {
    if (!kinds.some((kind) => error instanceof kind)) throw error;
    return undefined;
  };
}

export async function retry<T>(limit: number, attempt: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + limit; ; await sleep(25)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof NotYet) || Date.now() > deadline) throw error;
    }
  }
}
