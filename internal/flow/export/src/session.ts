// One user of a flow: a browser context, its tabs, and the waiting that follows each step.
import type { Browser, BrowserContext, BrowserContextOptions, CDPSession, Page } from "@playwright/test";
import { ClipboardEvent, ClockEvent, LongestFinalTimer } from "../../../page/generated/protocol";
import type { Notice, StorageItem } from "../../../page/generated/protocol";
import { DialogOpen, Gone, ignoring, quote, scripts, sleep } from "./basics";
import { Journal } from "./journal";
import { inEach, Tab } from "./tab";
import type { PageDocument } from "./tab";

export const STEP_LIMIT = 5000;
export const NAVIGATION_LIMIT = 30_000;
const CATCH_UP_SLICE = 1000;

/** Where a session was, for another context to start from. */
export interface Login {
  url: string;
  storageState: BrowserContextOptions["storageState"];
  sessionStorage: StorageItem[];
}

export interface PageElement {
  document: PageDocument;
  id: number;
}

export class Session {
  context!: BrowserContext;
  readonly journal: Journal;
  /** The --timeout of the line under way. */
  timeout?: number;
  tabs: Tab[] = [];
  current?: Tab;
  /** The page's last word on the step's press. */
  press?: Notice;
  /** The last wait ended with timers still running. */
  leftTimers = false;
  private media: Parameters<Page["emulateMedia"]>[0];
  private clipboard = "[]";
  private lastTab = 0;
  private hasDownloaded = false;
  private step = 0;
  private isInStep = false;

  constructor(
    private readonly browser: Browser,
    readonly options: BrowserContextOptions,
    allowed: string[],
    public login?: Login,
  ) {
    this.journal = new Journal(allowed);
  }

  async start(): Promise<void> {
    const { login } = this;
    this.context = await this.browser.newContext({ ...this.options, ...(login && { storageState: login.storageState }) });
    this.context.setDefaultTimeout(NAVIGATION_LIMIT);
    [this.tabs, this.current, this.lastTab, this.media] = [[], undefined, 0, undefined];
    this.journal.follow(this.context);
    this.context.on("page", (page) => this.adopt(page));
    this.context.on("dialog", (dialog) => {
      const tab = this.tabs.find(({ page }) => page === dialog.page());
      // A popup cannot load until it is answered.
      if (tab) tab.open(dialog);
      else void dialog.dismiss().catch(() => {});
    });
    await this.context.addInitScript(scripts().hook);
    await this.newTab();
    if (login?.sessionStorage.length) await this.seedSessionStorage(login);
  }

  private async seedSessionStorage({ url, sessionStorage }: Login): Promise<void> {
    const { origin } = new URL(url);
    const cdp = await this.tab.cdp;
    const fill = `for (const { key, value } of ${quote(sessionStorage)}) sessionStorage.setItem(key, value)`;
    const { identifier } = await cdp.send("Page.addScriptToEvaluateOnNewDocument", {
      source: `if (window === top && origin === ${quote(origin)}) ${fill}`,
    });
    this.tab.page.once("domcontentloaded", () => void cdp.send("Page.removeScriptToEvaluateOnNewDocument", { identifier }).catch(() => {}));
  }

  private adopt(page: Page): void {
    const tab = new Tab(++this.lastTab, page, this.current, (...told) => this.onNotice(...told));
    const stopExpecting = () => this.tabs.map((each) => (each.popupUntil = 0));
    stopExpecting();
    this.tabs.push(tab);
    if (this.isInStep) this.current = tab;
    if (this.media) void page.emulateMedia(this.media).catch(() => {});
    page.on("download", () => {
      this.hasDownloaded = true;
      stopExpecting();
      this.closeDownloadTabs();
    });
    page.on("close", () => this.forget(tab));
    // Playwright may tell of a download before the tab that made it.
    if (this.hasDownloaded) this.closeDownloadTabs();
  }

  private forget(tab: Tab): void {
    this.tabs = this.tabs.filter((other) => other !== tab);
    if (this.current === tab) this.current = this.tabs.find((other) => other === tab.opener) ?? this.tabs.at(-1);
  }

  /** A tab that a link opened only to fetch a file never gets a URL. */
  private closeDownloadTabs(): void {
    for (const tab of this.tabs.filter(({ page }) => /^:?$/.test(page.url()))) {
      this.forget(tab);
      void tab.page.close().catch(() => {});
    }
  }

  private onNotice(notice: Notice, cdp: CDPSession, contextId: number): void {
    if (notice.kind === "pointerBlocked" || notice.kind === "clickLost") this.press = notice;
    if (notice.kind === "copied") this.clipboard = notice.text;
    if (notice.kind !== "clipboardWanted") return;
    const expression = `dispatchEvent(new CustomEvent(${quote(ClipboardEvent)}, { detail: ${quote(this.clipboard)} }))`;
    void cdp.send("Runtime.evaluate", { expression, contextId }).catch(() => {});
  }

  get tab(): Tab {
    if (!this.current) throw new Error("the session's last tab was closed");
    return this.current;
  }

  get limit(): number {
    return this.timeout ?? STEP_LIMIT;
  }

  async newTab(): Promise<void> {
    const size = this.current?.page.viewportSize();
    const page = await this.context.newPage();
    this.current = this.tabs.find((tab) => tab.page === page);
    await this.tab.cdp;
    if (size) await page.setViewportSize(size);
  }

  async emulateMedia(media: NonNullable<Session["media"]>): Promise<void> {
    this.media = { ...this.media, ...media };
    for (const tab of this.tabs) await tab.despiteDialog(tab.page).emulateMedia(media);
  }

  async setTime(moment: string): Promise<void> {
    const script = `dispatchEvent(new CustomEvent(${quote(ClockEvent)}, { detail: ${Date.parse(moment) - Date.now()} }))`;
    await this.tab.despiteDialog(this.context).addInitScript(script);
    for (const tab of this.tabs) for (const frame of tab.page.frames()) await tab.answer(frame.evaluate(script));
  }

  /** Gives the page input as a step, and waits for what that sets off. A press is let through only if it lands on `pressed`. */
  async input(
    send: (page: Page) => Promise<unknown>,
    { pressed, afterFrame = false }: { pressed?: PageElement; afterFrame?: boolean } = {},
  ): Promise<void> {
    const { tab } = this;
    const guarded = (document: PageDocument) => (pressed ? (pressed.document.frameID === document.frameID ? pressed.id : 0) : null);
    await inEach(await tab.documents(), (document) => document.call("begin", guarded(document)));
    await this.blindStep(() => tab.answer(send(tab.page)), afterFrame);
    if (pressed && this.press) throw new Error(`the press did not reach its target: ${this.press.text}`);
  }

  /** A step of which the page is not told, as it is frozen by a dialog or about to be replaced. */
  async blindStep(send: () => Promise<unknown>, afterFrame = false, limit = this.limit): Promise<void> {
    this.step++;
    [this.isInStep, this.press] = [true, undefined];
    this.tab.beginStep();
    await send().catch(ignoring(DialogOpen, Gone));
    await this.settle(limit, afterFrame);
  }

  /** Says whether the step's work has ended within the limit. */
  async settle(limit: number, afterFrame = false): Promise<boolean> {
    const deadline = Date.now() + limit;
    const isBusy = () => this.current && !this.current.dialog && this.current.isBusy();
    for (; ; afterFrame = false) {
      while (isBusy() && Date.now() < deadline) await sleep(5);
      const tab = this.current;
      if (!tab || tab.dialog) return true;
      const pace = { step: this.step, limit: Math.max(0, deadline - Date.now()), afterFrame, maySkip: false, skip: 0, lead: 0 };
      const all = await tab
        .documents()
        .then((documents) => inEach(documents, (document) => document.call("settle", pace, { have: 0, field: 0 })))
        .catch(ignoring(Gone, DialogOpen));
      this.leftTimers = all?.some((one) => one?.later.length) ?? false;
      // One frame's work can set off another's after that one has answered.
      const isQuiet = all?.every((one) => !one?.timedOut && !(one?.busy && all.length > 1)) && !isBusy() && tab === this.current;
      if (isQuiet || Date.now() >= deadline) return isQuiet === true;
    }
  }

  /** Stops counting new work. It returns the top document's tree, where that can be read. */
  async endStep() {
    this.isInStep = false;
    const read = async () => inEach(await this.tab.documents(), (document) => document.call("snapshot", 0, "report"));
    const [snapshot] = (await read().catch(ignoring(Gone, DialogOpen))) ?? [];
    if (snapshot?.buildError) throw new Error(`the app has a build error: ${quote(snapshot.buildError)}`);
    return snapshot?.patch.flatMap((piece) => piece.nodes ?? []);
  }

  /** Lets the steps' timers of up to that length run, and their requests finish. */
  async catchUp(longestTimer: number): Promise<void> {
    for (const deadline = Date.now() + this.limit; this.current && !this.current.dialog;) {
      const { tab } = this;
      this.step++;
      const begin = async () => inEach(await tab.documents(), (document) => document.call("catchUp", longestTimer));
      await begin().catch(ignoring(Gone, DialogOpen));
      if (await this.settle(CATCH_UP_SLICE)) return;
      const open = [...tab.unanswered.values()];
      const unexpected = open.filter((request) => !this.journal.allows(request) && !this.journal.allows(request.replace(/ \w+:\/\/[^/]*/, " ")));
      const overdue = Date.now() - deadline;
      // Time is not skipped here, so a late timer may only just have sent its request.
      if (unexpected.length && overdue >= longestTimer) throw new Error(`still open: ${unexpected.join(", ")}`);
      if (overdue >= longestTimer + CATCH_UP_SLICE) return;
    }
  }

  /** The check that follows a session's last line. */
  async finish(): Promise<void> {
    this.timeout = undefined;
    await this.catchUp(LongestFinalTimer);
    await this.journal.checkNoErrors();
    for (const tab of this.tabs) tab.checkNoDialog();
  }

  async readLogin(): Promise<Login> {
    const url = this.tab.page.url();
    const sessionStorage = url.startsWith("http") ? await (await this.tab.top()).call("readStorage", "sessionStorage") : [];
    return { url, sessionStorage: sessionStorage ?? [], storageState: await this.context.storageState({ indexedDB: true }) };
  }
}
