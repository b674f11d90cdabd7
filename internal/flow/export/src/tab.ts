// One tab: its documents, its dialog, and the work outside the page that a step waits for.
import type { CDPSession, Dialog, Frame, Page } from "@playwright/test";
import { Binding, CallFunction, RequestInBackground, World } from "../../../page/generated/protocol";
import type { Calls, Notice, Response, StepCalls } from "../../../page/generated/protocol";
import { DialogOpen, Gone, ignoring, quote, scripts } from "./basics";

type AgentCalls = Calls & StepCalls;

const ARRIVAL_LIMIT = 3000;
const AWAITED_TYPES = /^(Script|Stylesheet|Image|Font|Ping)$/;
const REFUSED_UNDER_DIALOG = /^(route|evaluate|screenshot)$/;
const HELD_BY_DIALOG = /^(unroute|set[A-Z]|emulate|addInitScript)/;

/** What one frame shows between two navigations. */
export class PageDocument {
  /** The frame element that holds it, once a search has come through that. */
  owner?: { document: PageDocument; id: number };

  constructor(
    readonly tab: Tab,
    readonly cdp: CDPSession,
    readonly frameID: string,
    readonly contextID: number,
  ) {}

  private run(functionDeclaration: string, value: unknown, options: object) {
    const sent = this.cdp.send("Runtime.callFunctionOn", {
      functionDeclaration,
      arguments: [{ value }],
      executionContextId: this.contextID,
      ...options,
    });
    return this.tab.answer(sent).then(({ result }) => result);
  }

  async call<Name extends keyof AgentCalls>(name: Name, ...args: Parameters<AgentCalls[Name]>): Promise<Awaited<ReturnType<AgentCalls[Name]>>> {
    const ask = () => this.run(CallFunction, JSON.stringify({ name, args, endedStep: null }), { awaitPromise: true, returnByValue: true });
    let reply = await ask();
    if (reply.type === "undefined") {
      await this.tab.answer(this.cdp.send("Runtime.evaluate", { expression: scripts().agent, contextId: this.contextID }));
      reply = await ask();
    }
    if (typeof reply.value !== "string") throw new Gone("the page is navigating");
    const { value, error }: Response = JSON.parse(reply.value);
    if (error) throw error.code === "elementGone" ? new Gone(error.message) : new Error(error.message);
    return value as never;
  }

  /** Calls one of the functions that take an element's id, as a person's input would. */
  withElement = (functionDeclaration: string, id: number) => this.run(functionDeclaration, id, { userGesture: true });
}

export class Tab {
  dialog?: Dialog;
  /** A beforeunload dialog is to be accepted. */
  isLeaving = false;
  /** Until when a popup is expected. */
  popupUntil = 0;
  /** The requests that steps have sent and that have no answer, by id. */
  readonly unanswered = new Map<string, string>();
  readonly cdp: Promise<CDPSession>;
  private readonly remoteFrames = new Map<Frame, Promise<CDPSession | undefined>>();
  private readonly loading = new Set<string>();
  private navigationUntil = 0;
  private readonly onDialog = new Set<() => void>();

  constructor(
    readonly id: number,
    readonly page: Page,
    readonly opener: Tab | undefined,
    private readonly onNotice: (notice: Notice, cdp: CDPSession, frameContext: number) => void,
  ) {
    this.cdp = this.attach(page);
    // Whoever uses the tab meets the failure.
    this.cdp.catch(() => {});
    this.loading.add("popup");
    void page
      .waitForLoadState()
      .catch(() => {})
      .then(() => this.loading.delete("popup"));
    // A frame that navigates may move to another process.
    for (const event of ["framenavigated", "framedetached"] as const) page.on(event as "framedetached", (frame) => this.forget(frame));
  }

  private forget(frame: Frame): void {
    void this.remoteFrames.get(frame)?.then((cdp) => cdp?.detach().catch(() => {}));
    this.remoteFrames.delete(frame);
  }

  private async attach(target: Page | Frame): Promise<CDPSession> {
    const cdp = await this.page.context().newCDPSession(target);
    cdp.on(
      "Runtime.bindingCalled",
      ({ name, payload, executionContextId }) => name === Binding && this.onNotice(JSON.parse(payload), cdp, executionContextId),
    );
    if (target === this.page) this.follow(cdp);
    await Promise.all([
      cdp.send("Page.enable"),
      cdp.send("Runtime.enable"),
      cdp.send("Network.enable"),
      cdp.send("Runtime.addBinding", { name: Binding, executionContextName: World }),
      cdp.send("Page.addScriptToEvaluateOnNewDocument", { source: scripts().agent, worldName: World }),
    ]);
    return cdp;
  }

  private follow(cdp: CDPSession): void {
    cdp.on("Page.windowOpen", () => (this.popupUntil = Date.now() + ARRIVAL_LIMIT));
    cdp.on("Page.frameRequestedNavigation", ({ disposition }) => disposition === "currentTab" && this.expectNavigation());
    cdp.on("Page.frameStartedLoading", ({ frameId }) => this.loading.add(frameId) && (this.navigationUntil = 0));
    cdp.on("Page.frameStoppedLoading", ({ frameId }) => this.loading.delete(frameId));
    cdp.on("Page.frameDetached", ({ frameId }) => this.loading.delete(frameId));
    cdp.on("Page.frameNavigated", ({ frame }) => {
      if (frame.parentId) return;
      this.unanswered.clear();
      for (const id of this.loading) if (id !== frame.id) this.loading.delete(id);
    });
    cdp.on("Network.requestWillBeSent", ({ requestId, loaderId, type = "", request, initiator }) => {
      // A worker's script has no loader, and its end is never told here.
      if (!loaderId) return;
      if (AWAITED_TYPES.test(type)) this.loading.add(requestId);
      if (/^(Fetch|XHR)$/.test(type) && !quote(initiator).includes(RequestInBackground))
        this.unanswered.set(requestId, `${request.method} ${request.url}`);
    });
    cdp.on("Network.responseReceived", ({ requestId }) => this.unanswered.delete(requestId));
    const onEnd = ({ requestId }: { requestId: string }) => [this.loading, this.unanswered].map((open) => open.delete(requestId));
    cdp.on("Network.loadingFinished", onEnd).on("Network.loadingFailed", onEnd);
  }

  expectNavigation(): void {
    this.navigationUntil = Date.now() + 1000;
  }

  /** What is still loading was an earlier step's. */
  beginStep(): void {
    this.loading.clear();
  }

  isBusy = () => this.loading.size > 0 || Date.now() < Math.max(this.navigationUntil, this.popupUntil);

  open(dialog: Dialog): void {
    if (dialog.type() === "alert" || (dialog.type() === "beforeunload" && this.isLeaving)) return void dialog.accept().catch(() => {});
    this.dialog = dialog;
    for (const notify of this.onDialog) notify();
  }

  checkNoDialog(): void {
    if (this.dialog) throw new DialogOpen(`a ${this.dialog.type()} dialog is open: ${quote(this.dialog.message())}`);
  }

  /**
   * Playwright's calls wait for ever under a dialog. Those that a flow refuses there then fail,
   * and the others are left to finish once the dialog is answered.
   */
  despiteDialog<T extends object>(playwright: T): T {
    if (!this.dialog) return playwright;
    const get = (target: T, name: string) => {
      const member = target[name as keyof T];
      if (typeof member !== "function") return member;
      if (REFUSED_UNDER_DIALOG.test(name)) this.checkNoDialog();
      return (...args: unknown[]) => {
        const result = member.apply(target, args);
        return result instanceof Promise && HELD_BY_DIALOG.test(name) ? void result.catch(() => {}) : result;
      };
    };
    return new Proxy(playwright, { get });
  }

  /** Waits for a call to the browser, which a dialog would hold for ever. */
  answer<T>(call: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const stop = () => {
        try {
          this.checkNoDialog();
        } catch (open) {
          reject(open);
        }
      };
      this.onDialog.add(stop);
      stop();
      const isGone = (error: Error) => /context|closed|detached|navigated|frame|node with|not found|collected/i.test(error.message);
      void call
        .then(resolve, (error) => reject(isGone(error) ? new Gone("the page is navigating", { cause: error }) : error))
        .finally(() => {
          this.onDialog.delete(stop);
        });
    });
  }

  private async documentsOf(cdp: CDPSession, topOnly: boolean): Promise<PageDocument[]> {
    const trees = [(await this.answer(cdp.send("Page.getFrameTree"))).frameTree];
    for (const tree of topOnly ? [] : trees) trees.push(...(tree.childFrames ?? []));
    const enter = async (frameId: string) => {
      const world = await this.answer(cdp.send("Page.createIsolatedWorld", { frameId, worldName: World }));
      return new PageDocument(this, cdp, frameId, world.executionContextId);
    };
    const documents = await Promise.all(trees.map(({ frame }, i) => (i ? enter(frame.id).catch(ignoring(Gone)) : enter(frame.id))));
    return documents.filter((document) => document !== undefined);
  }

  async top(): Promise<PageDocument> {
    return (await this.documentsOf(await this.answer(this.cdp), true))[0]!;
  }

  /** The top document comes first. */
  async documents(): Promise<PageDocument[]> {
    const all = await this.documentsOf(await this.answer(this.cdp), false);
    for (const frame of this.page.frames().filter((each) => each.parentFrame())) {
      // Playwright refuses a frame that shares its parent's process.
      if (!this.remoteFrames.has(frame))
        this.remoteFrames.set(
          frame,
          this.attach(frame).catch(() => undefined),
        );
      const cdp = await this.answer(this.remoteFrames.get(frame)!);
      all.push(...((cdp && (await this.documentsOf(cdp, false).catch(ignoring(Gone)))) ?? []));
    }
    return all;
  }
}

/** Runs a call in each document. Those that have gone are passed over, except the first. */
export function inEach<T>(documents: PageDocument[], call: (document: PageDocument) => Promise<T>): Promise<(T | undefined)[]> {
  return Promise.all(documents.map((document, i) => (i ? call(document).catch(ignoring(Gone)) : call(document))));
}
