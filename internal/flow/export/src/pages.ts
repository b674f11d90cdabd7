// What moves between pages and tabs, answers dialogs, and goes past the page.
import { LongestLaterTimer } from "../../../page/generated/protocol";
import { NotYet, quote, retry, sleep } from "./basics";
import { locate, matchAll, throughFrames } from "./locate";
import type { Target } from "./locate";
import { NAVIGATION_LIMIT, STEP_LIMIT } from "./session";
import type { Session } from "./session";
import type { Tab } from "./tab";

const HARMLESS_FAILURE = /ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE/;

/** Completes a /path, a ?query or a #fragment. */
export function resolveURL(session: Session, written: string): string {
  if (!/^[/?#]/.test(written)) return /^[a-z]+:(\D|$)/i.test(written) ? written : `http://${written}`;
  const current = [session.current?.page.url(), session.login?.url].find((url) => url && url !== "about:blank");
  const base = written.startsWith("/") ? session.options.baseURL || current : current;
  if (!base) throw new Error(`${written} needs the baseURL option of Playwright`);
  return written.startsWith("/") ? new URL(base).origin + written : new URL(written, base).href;
}

async function load(session: Session, url: string): Promise<void> {
  const limit = session.timeout ?? NAVIGATION_LIMIT;
  const tooLate = AbortSignal.timeout(limit);
  const timedOut = new Promise<never>((_, reject) => tooLate.addEventListener("abort", () => reject(new Error(`${url} did not answer in time`))));
  const cdp = await session.tab.cdp;
  const { errorText } = await Promise.race([cdp.send("Page.navigate", { url }), timedOut]);
  if (errorText && !HARMLESS_FAILURE.test(errorText)) throw new Error(`cannot load ${url}: ${errorText}`);
}

async function dismissAnyDialog(tab: Tab): Promise<void> {
  const { dialog } = tab;
  tab.dialog = undefined;
  await dialog?.dismiss();
}

async function open(session: Session, written: string): Promise<void> {
  const { tab } = session;
  const url = resolveURL(session, written);
  const keepsDocument = url.includes("#") && url.split("#")[0] === tab.page.url().split("#")[0];
  tab.isLeaving = true;
  await dismissAnyDialog(tab);
  const send = () => tab.answer(load(session, url).then(() => (keepsDocument ? tab.page.reload({ waitUntil: "commit" }) : null)));
  await session.blindStep(send, false, Math.min(session.limit, STEP_LIMIT));
  tab.isLeaving = false;
  // An app that is still behind its splash screen may be waiting for a timer.
  if (session.leftTimers && !(await session.endStep())?.some(({ role, name, kind }) => role !== "img" && (name || kind)))
    await session.catchUp(LongestLaterTimer);
}

const reload = (session: Session) =>
  session.input(async () => {
    session.tab.expectNavigation();
    await (await session.tab.cdp).send("Page.reload");
  });

const moveInHistory = (by: number) => async (session: Session) => {
  const cdp = await session.tab.cdp;
  const { entries, currentIndex } = await cdp.send("Page.getNavigationHistory");
  const entry = entries[currentIndex + by];
  if (!entry || (entry === entries[0] && entry.url === "about:blank")) throw new Error("the history has no page in that direction");
  await session.input(async () => {
    session.tab.expectNavigation();
    await cdp.send("Page.navigateToHistoryEntry", { entryId: entry.id });
  });
};

async function answerDialog(session: Session, how: "accept" | "dismiss", text?: string): Promise<void> {
  const { tab } = session;
  const { dialog } = tab;
  if (!dialog) throw new Error("no dialog is open");
  tab.dialog = undefined;
  await session.blindStep(async () => {
    if (how === "accept" && dialog.type() === "beforeunload") tab.expectNavigation();
    await tab.answer(how === "accept" ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss());
  });
}

async function wait(session: Session, what: Target | number): Promise<void> {
  if (typeof what === "number") return sleep(what);
  await retry(session.limit, async () => {
    if (!(await matchAll(session, what)).length) throw new NotYet(`nothing visible matches ${quote(what)}`);
  });
}

function tabWith(session: Session, id?: number) {
  const tab = id === undefined ? session.tab : session.tabs.find((each) => each.id === id);
  if (!tab) throw new Error(`the session has no tab ${id}`);
  return tab;
}

export class ScriptError extends Error {}

/** Takes a script as a console would, or else as a function's body. It says whether the result is truthy. */
export async function evaluate({ tab }: Session, script: string): Promise<boolean> {
  const cdp = await tab.cdp;
  const asUser = { awaitPromise: true, userGesture: true };
  const run = (expression: string) => tab.answer(cdp.send("Runtime.evaluate", { expression, replMode: true, ...asUser }));
  let reply!: Awaited<ReturnType<typeof run>>;
  for (const form of [...(/^\s*\{.*\}\s*$/s.test(script) ? [`(${script}\n)`] : []), script, `(async () => {${script}\n})()`]) {
    reply = await run(form);
    // An error from running, as opposed to parsing, has a stack.
    if (!/^SyntaxError(?!.*\n {4}at )/s.test(reply.exceptionDetails?.exception?.description ?? "")) break;
  }
  for (const [kind, body] of [
    ["function", "this()"],
    ["promise", "this"],
  ]) {
    const { objectId, type, subtype } = reply.result;
    if (reply.exceptionDetails || (subtype ?? type) !== kind) continue;
    reply = await tab.answer(cdp.send("Runtime.callFunctionOn", { objectId, functionDeclaration: `function () { return ${body} }`, ...asUser }));
  }
  const { result, exceptionDetails } = reply;
  if (exceptionDetails) throw new ScriptError(exceptionDetails.exception?.description ?? String(exceptionDetails.exception?.value));
  return Boolean(result.objectId ?? result.value ?? /^-?(Infinity|[1-9])/.test(result.unserializableValue ?? ""));
}

async function fetchAsUser(
  session: Session,
  written: string,
  options: { method: string; headers: Record<string, string>; data: string },
): Promise<void> {
  const url = resolveURL(session, written);
  const response = await session.context.request.fetch(url, { ...options, data: options.data || undefined, timeout: session.timeout });
  const error =
    response.status() >= 400 && session.journal.requestError(response.status(), options.method, url, (await response.text()).slice(0, 300));
  if (error) throw new Error(error);
}

async function screenshot(session: Session, target: Target | null, options: { path?: string; fullPage: boolean }): Promise<Buffer> {
  if (!target) return session.tab.despiteDialog(session.tab.page).screenshot(options);
  const { document, id } = await locate(session, target);
  const [box] = await document.call("boxes", [id]);
  const { scroll } = await (await session.tab.top()).call("prepareForScreenshot");
  const corner = await throughFrames(document, box!, target);
  return session.tab.page.screenshot({ ...options, fullPage: true, clip: { ...box!, x: corner.x + scroll.x, y: corner.y + scroll.y } });
}

export const pageActions = {
  open,
  navigate: (session: Session, written: string) => session.input(() => load(session, resolveURL(session, written))),
  reload,
  back: moveInHistory(-1),
  forward: moveInHistory(1),
  resize: (session: Session, width: number, height: number) => session.input((page) => page.setViewportSize({ width, height }), { afterFrame: true }),
  wait,
  dialog: answerDialog,
  async eval(session: Session, script: string) {
    let answered = false;
    await session.input(() => evaluate(session, script).then(() => (answered = true)));
    if (!answered) session.tab.checkNoDialog();
  },
  fetch: fetchAsUser,
  screenshot,
  async newTab(session: Session, written = "about:blank") {
    const url = resolveURL(session, written);
    await session.newTab();
    await open(session, url);
  },
  switchTab: async (session: Session, id: number) => void (session.current = tabWith(session, id)),
  closeTab: (session: Session, id?: number) => tabWith(session, id).page.close(),
  /** Opens the page that the session's login ended on. */
  resume: (session: Session) => open(session, session.login!.url),
  async restart(session: Session) {
    await dismissAnyDialog(session.tab);
    session.login = await session.readLogin();
    await session.context.close();
    await session.start();
    await open(session, session.login.url);
  },
};
