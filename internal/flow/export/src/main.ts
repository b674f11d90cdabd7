// What an exported spec runs on. It gives each line of a flow the meaning that it has under `agent-browser test`.
import type { BrowserContextOptions, PlaywrightTestOptions, PlaywrightWorkerArgs, test as Test } from "@playwright/test";
import { expect } from "./conditions";
import { select } from "./dropdown";
import { fieldActions } from "./fields";
import { pageActions, resolveURL } from "./pages";
import { pointerActions } from "./pointer";
import { Session } from "./session";
import type { Login } from "./session";

interface SessionOptions extends BrowserContextOptions {
  /** Errors that do not fail the test, as texts or /regular expressions/. */
  allow?: string[];
  /** The session whose login it starts from. */
  from?: string;
}

const STUCK_LIMIT = 45_000;
/** A dev server's certificate is trusted. */
const LOCAL = /^$|^\w+:\/\/([^/]*\blocalhost|127(\.\d+){3}|\[::1\])(:|\/|$)/;

const steps = { ...pointerActions, ...fieldActions, ...pageActions, select, expect };

/** A request condition looks back to the start of the last line that had any step but these. */
const BETWEEN_ACTS = new Set(["expect", "eval", "fetch", "screenshot", "switchTab", "closeTab"]);

/** What one line can do. */
function appOf(session: Session, allowMore: (ms: number) => void) {
  let hasActed = false;
  const bound = Object.entries(steps).map(([name, step]) => {
    const run = async (...args: unknown[]) => {
      if (!hasActed && !BETWEEN_ACTS.has(name)) [hasActed, session.journal.responses] = [true, []];
      // A pause or a hold is among the numbers.
      allowMore(Math.max(0, ...args.filter((arg) => typeof arg === "number")) + 2 * session.limit);
      const result = await (step as (...all: unknown[]) => Promise<unknown>)(session, ...args);
      await session.endStep();
      return result;
    };
    return [name, run];
  });
  return {
    ...Object.fromEntries(bound),
    mocked: session.journal.mocked,
    url: (written: string) => resolveURL(session, written),
    emulateMedia: session.emulateMedia.bind(session),
    setTime: session.setTime.bind(session),
  };
}

export function create(test: typeof Test) {
  const uniques = new Map<string, string>();

  function variable(name: string): string {
    // Each shared login has a $UNIQUE of its own, which the rest of the name tells apart.
    const [own, isUnique] = [process.env[name.split(" ")[0]!], /^UNIQUE( |$)/.test(name)];
    if (own === undefined && !isUnique) throw new Error(`$${name} is not set`);
    if (!uniques.has(name)) uniques.set(name, `u${crypto.randomUUID().slice(-11)}`);
    return own ?? uniques.get(name)!;
  }

  // Playwright reads the names of the fixtures from the parameter.
  const flow =
    (body: (tools: object) => Promise<void>) =>
    async ({ browser, baseURL }: PlaywrightWorkerArgs & PlaywrightTestOptions) => {
      const declared = new Map<string, SessionOptions>();
      const running = new Map<string, Session>();
      const logins = new Map<string, Login>();

      // As in a flow, the limit is on each step, and only a stuck page reaches it.
      const began = Date.now();
      const allowMore = (ms: number) => test.setTimeout(Date.now() - began + STUCK_LIMIT + ms);

      async function sessionNamed(name: string): Promise<Session> {
        if (!running.has(name)) {
          const { allow = [], from = "", ...options } = declared.get(name) ?? {};
          running.set(name, new Session(browser, { baseURL, ignoreHTTPSErrors: LOCAL.test(baseURL ?? ""), ...options }, allow, logins.get(from)));
          await running.get(name)!.start();
        }
        return running.get(name)!;
      }

      const line = (title: string, run: (tools: object) => Promise<void>, { session: name = "default", timeout = undefined } = {}) =>
        test.step(
          title,
          async () => {
            const session = await sessionNamed(name);
            session.timeout = timeout;
            const tab = session.current;
            await run({
              app: appOf(session, allowMore),
              context: tab?.despiteDialog(session.context) ?? session.context,
              page: tab?.despiteDialog(tab.page),
            });
            await session.journal.checkNoErrors();
          },
          { box: true },
        );

      const close = (name: string, { keepLogin = false } = {}) =>
        test.step(
          `the end of session ${name}`,
          async () => {
            const session = await sessionNamed(name);
            allowMore(0);
            await session.finish();
            if (keepLogin) logins.set(name, await session.readLogin());
            running.delete(name);
            await session.context.close();
          },
          { box: true },
        );

      allowMore(0);
      uniques.clear();
      try {
        await body({ session: declared.set.bind(declared), line, close });
        for (const name of running.keys()) await close(name);
      } finally {
        for (const session of running.values()) await session.context?.close();
      }
    };

  return { flow, variable };
}
