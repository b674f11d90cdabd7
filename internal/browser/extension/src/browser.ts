// Imitates, on top of chrome.debugger, the few browser-level CDP commands that package guest uses.

type Params = Record<string, unknown>;

interface Command {
  id: number;
  sessionId?: string;
  method: string;
  params?: Params;
}

const TAB_SESSION = "tab-";

const tabSession = (tabId: number) => TAB_SESSION + tabId;
const pages = async () => (await chrome.debugger.getTargets()).filter((target) => target.type === "page" && target.tabId !== undefined);

async function tabOf(targetId: unknown): Promise<number> {
  const target = (await pages()).find(({ id }) => id === targetId);
  if (!target) throw new Error("No target with given id");
  return target.tabId!;
}

async function targetOf(tabId: number): Promise<string | undefined> {
  return (await pages()).find((target) => target.tabId === tabId)?.id;
}

/** Chrome gives the same reason for a tab that has closed and for one that it has put us out of. Only a new attempt tells them apart. */
async function whyDetached(tabId: number): Promise<string | undefined> {
  try {
    await chrome.debugger.attach({ tabId }, "1.3");
    await chrome.debugger.detach({ tabId }).catch(() => {});
  } catch (error) {
    if (!(error as Error).message.startsWith("Cannot access")) return undefined;
  }
  return "it does so when another extension, such as a password manager, adds a frame to the page, or when the tab goes to one of Chrome's own pages";
}

/** This browser, as one daemon sees it. */
export class Browser {
  /** What chrome.debugger calls each session that we have. */
  private readonly sessions = new Map<string, chrome.debugger.DebuggerSession>();
  private readonly opened = new Set<number>();
  /** Our tabs that have just asked for a window. */
  private openers: number[] = [];

  constructor(private readonly send: (message: object) => void) {
    chrome.debugger.onEvent.addListener(this.onEvent);
    chrome.debugger.onDetach.addListener(this.onDetach);
    chrome.tabs.onCreated.addListener(this.onTabCreated);
  }

  async obey({ id, sessionId, method, params = {} }: Command): Promise<void> {
    try {
      const session = sessionId ? this.sessions.get(sessionId) : undefined;
      if (sessionId && !session) throw new Error("No session with given id");
      const result = session ? await chrome.debugger.sendCommand(session, method, params) : await this.onBrowserCommand(method, params);
      this.send({ id, sessionId, result: result ?? {} });
    } catch (error) {
      const { message } = error as Error;
      this.send({ id, sessionId, error: message.startsWith("{") ? JSON.parse(message) : { code: -32000, message } });
    }
  }

  /** Leaves nothing behind when the daemon goes, even if it was killed. */
  async leave(): Promise<void> {
    chrome.debugger.onEvent.removeListener(this.onEvent);
    chrome.debugger.onDetach.removeListener(this.onDetach);
    chrome.tabs.onCreated.removeListener(this.onTabCreated);
    const attached = [...this.sessions.values()].filter((session) => !session.sessionId);
    await Promise.allSettled(attached.map((session) => chrome.debugger.detach(session)));
    await Promise.allSettled([...this.opened].map((tabId) => chrome.tabs.remove(tabId)));
  }

  private async onBrowserCommand(method: string, params: Params): Promise<object | void> {
    switch (method) {
      case "Browser.getVersion":
        return { protocolVersion: "1.3", product: /Chrome\/\S+/.exec(navigator.userAgent)?.[0], userAgent: navigator.userAgent };
      case "Target.setDiscoverTargets":
        return;
      case "Target.getTargets":
        return { targetInfos: (await pages()).map(({ id, type, title, url }) => ({ targetId: id, type, title, url })) };
      case "Target.createTarget": {
        const tabId = (await chrome.windows.create({ url: "about:blank", focused: false }))!.tabs![0]!.id!;
        this.opened.add(tabId);
        return { targetId: await targetOf(tabId) };
      }
      case "Target.attachToTarget": {
        const tabId = await tabOf(params.targetId);
        await chrome.debugger.attach({ tabId }, "1.3");
        this.sessions.set(tabSession(tabId), { tabId });
        return { sessionId: tabSession(tabId) };
      }
      case "Target.detachFromTarget": {
        const session = this.sessions.get(String(params.sessionId))!;
        await chrome.debugger.detach(session);
        return this.forget(session.tabId!);
      }
      case "Target.closeTarget": {
        // Closing through the debugger skips the page's beforeunload prompt.
        const tabId = await tabOf(params.targetId);
        this.opened.delete(tabId);
        return chrome.debugger.sendCommand({ tabId }, method, params).catch(() => chrome.tabs.remove(tabId).catch(() => {}));
      }
    }
    throw new Error(`${method} is not available through the extension`);
  }

  private readonly onEvent = (source: chrome.debugger.DebuggerSession, method: string, params?: object) => {
    const sessionId = source.sessionId ?? tabSession(source.tabId!);
    if (!this.sessions.has(sessionId)) return;
    const { sessionId: child, disposition } = (params ?? {}) as Params;
    if (method === "Target.attachedToTarget") this.sessions.set(String(child), { tabId: source.tabId, sessionId: String(child) });
    if (method === "Target.detachedFromTarget") this.sessions.delete(String(child));
    if (method === "Page.windowOpen" || String(disposition).startsWith("new")) this.expectPopup(source.tabId!);
    this.send({ sessionId, method, params });
  };

  private expectPopup(opener: number): void {
    this.openers.push(opener);
    setTimeout(() => this.openers.shift(), 3000);
  }

  private forget(tabId: number, cause?: string): void {
    if (!this.sessions.has(tabSession(tabId))) return;
    for (const [id, session] of this.sessions) if (session.tabId === tabId) this.sessions.delete(id);
    this.send({ method: "Target.detachedFromTarget", params: { sessionId: tabSession(tabId), cause } });
  }

  private readonly onDetach = async ({ tabId }: chrome.debugger.Debuggee, reason: string) => {
    this.forget(tabId!, reason === "canceled_by_user" ? "the user cancelled debugging in Chrome's bar" : await whyDetached(tabId!));
  };

  private readonly onTabCreated = async (tab: chrome.tabs.Tab) => {
    const targetId = await targetOf(tab.id!);
    // Chrome also names an opener for a tab that the user opens beside ours, so the page must have asked for one.
    if (!targetId || !this.openers.includes(tab.openerTabId!)) return;
    this.opened.add(tab.id!);
    this.send({ method: "Target.targetCreated", params: { targetInfo: { targetId, type: "page", openerId: await targetOf(tab.openerTabId!) } } });
  };
}
