// The conditions of wait and expect. All must hold at once, and those that count late work are judged last.
import { LongestLaterTimer } from "../../../page/generated/protocol";
import { collapse, DialogOpen, Gone, ignoring, NotYet, quote, retry, sleep, unescaped } from "./basics";
import { childOf, matchAll, matchOne } from "./locate";
import type { Target } from "./locate";
import { evaluate, ScriptError } from "./pages";
import type { Session } from "./session";
import type { PageDocument } from "./tab";

const IDLE_MS = 500;

interface Conditions {
  text?: string[];
  notText?: string[];
  selector?: Target[];
  notSelector?: Target[];
  url?: string[];
  value?: [Target, string][];
  count?: [Target, number][];
  request?: { method: string; url: string; status: string }[];
  js?: string[];
  idle?: boolean;
  noErrors?: boolean;
  attached?: boolean;
}

/** The text as it is written, and what CSS draws in another case. */
async function textIn(document: PageDocument, includeHidden: boolean): Promise<[string, string]> {
  let { text, recased, frames } = await document.call("text", 0, includeHidden, "");
  for (const frame of frames) {
    const inner = childOf(document, frame).then((child) => textIn(child, includeHidden));
    const [more = "", moreRecased = ""] = (await inner.catch(ignoring(Gone))) ?? [];
    [text, recased] = [`${text} ${more}`, `${recased} ${moreRecased}`];
  }
  return [collapse(text), collapse(recased)];
}

function need(holds: unknown, otherwise: string): void {
  if (!holds) throw new NotYet(otherwise);
}

async function checkAll(session: Session, wanted: Conditions): Promise<void> {
  const { attached = false } = wanted;
  const shown = wanted.text || wanted.notText ? await textIn(await session.tab.top(), attached) : [];
  const shows = (text: string) => shown.some((form) => form.includes(collapse(text)));
  const count = async (target: Target) => (await matchAll(session, target, attached)).length;
  for (const text of wanted.text ?? []) need(shows(text), `the page does not show ${quote(text)}`);
  for (const text of wanted.notText ?? []) need(!shows(text), `the page still shows ${quote(text)}`);
  for (const target of wanted.selector ?? []) need(await count(target), `nothing matches ${quote(target)}`);
  for (const target of wanted.notSelector ?? []) need(!(await count(target)), `something matches ${quote(target)}`);
  for (const [target, number] of wanted.count ?? []) need((await count(target)) === number, `${quote(target)} does not match ${number} elements`);
  const url = session.tab.page.url();
  for (const part of wanted.url ?? []) need(url.includes(part) || unescaped(url).includes(collapse(part)), `the URL is ${url}`);
  for (const [target, value] of wanted.value ?? []) {
    const { document, id } = await matchOne(session, target, attached);
    const field = await document.call("field", id);
    const has = field.kind === "toggle" || field.kind === "radio" ? field.checked : field.value;
    need(
      has === value || (field.kind === "select" && field.rawValue === value),
      `${quote(target)} holds ${field.secret ? "another value" : quote(has)}`,
    );
  }
  for (const pattern of wanted.request ?? []) {
    const found = session.journal.responses.some((response) => {
      const isThatURL = [response.url(), unescaped(response.url())].some((form) => new RegExp(pattern.url).test(form));
      return isThatURL && [response.request().method(), ""].includes(pattern.method) && String(response.status()).startsWith(pattern.status);
    });
    need(found, `no request since the last open or act was like ${quote(pattern)}`);
  }
  for (const script of wanted.js ?? []) need(await evaluate(session, script).catch(ignoring(ScriptError)), `${quote(script)} is not truthy`);
}

export async function expect(session: Session, wanted: Conditions): Promise<void> {
  const throughDialogs = (error: unknown) => Promise.reject(error instanceof DialogOpen ? new NotYet(error.message) : error);
  await retry(session.limit, () => checkAll(session, wanted).catch(throughDialogs));
  if (wanted.idle || wanted.noErrors) await session.catchUp(LongestLaterTimer);
  if (!wanted.idle) return;
  await retry(session.limit, async () => {
    const before = session.journal.responses.length;
    await sleep(IDLE_MS);
    need(session.journal.responses.length === before && !session.tab.unanswered.size, "the network is not idle");
  });
}
