// The errors and responses of one browser context, worded as a flow's report has them, so that allow-error lines still match.
import type { BrowserContext, Request, Response } from "@playwright/test";
import { collapse, sleep } from "./basics";

const EVIDENCE_LIMIT = 1000;
const SAID_ELSEWHERE = /^(Failed to load resource|Access to \S+ at .* has been blocked by CORS policy|Blocked script execution in )/;
const NOT_THE_APPS = /\/favicon\.ico(\?|$)|\/__nextjs_|\/\.well-known\/appspecific\/com\.chrome\.devtools/;
const GRAPHQL = /^\s*\{.*"(?:query"\s*:\s*"(?:\s|\\n)*(?:\{|query\b|mutation\b|subscription\b|fragment\b)|persistedQuery")/;

function graphQLErrors(body: string): string {
  try {
    return JSON.parse(body)
      .errors.map((error: { message?: string }) => error.message || "an error with no message")
      .join("; ");
  } catch {
    return "";
  }
}

export class Journal {
  /** Those since the last open or act began. */
  responses: Response[] = [];
  /** A mocked failure was asked for. */
  readonly mocked = new WeakSet<Request>();
  private readonly errors: Promise<string | undefined>[] = [];
  private lastFailureAt = 0;

  constructor(private readonly allowed: string[]) {}

  allows(error: string): boolean {
    return this.allowed.some((text) => {
      const [, caseless, source] = /^\/(\(\?i\))?(.+)\/$/s.exec(text) ?? [];
      return source ? new RegExp(source, caseless ? "i" : "").test(error) : error.includes(text);
    });
  }

  /** A request's error, unless it is allowed by its path or by its whole URL. */
  requestError(outcome: number | "failed", method: string, url: string, detail: string): string | undefined {
    const withURL = (shown: string) => collapse(`Network: ${outcome} ${method} ${shown} ${detail}`);
    const forms = [withURL(url), withURL(url.replace(/^\w+:\/\/[^/]*/, ""))];
    return forms.some((form) => this.allows(form)) ? undefined : forms[0];
  }

  private logged(text: string): void {
    const error = `Console: [error] ${collapse(text)}`;
    if (!this.allows(error)) this.errors.push(Promise.resolve(error));
  }

  private async judge(response: Response): Promise<string | undefined> {
    const request = response.request();
    const failed = response.status() >= 400;
    if (this.mocked.has(request) || NOT_THE_APPS.test(request.url()) || !(failed || GRAPHQL.test(request.postData() ?? ""))) return undefined;
    const body = (await Promise.race([response.text().catch(() => ""), sleep(EVIDENCE_LIMIT)])) ?? "";
    const detail = graphQLErrors(body) || (failed ? body.replace(/<(script|style)\b.*?<\/\1>|<[^>]*>/gis, " ") : "");
    return failed || detail ? this.requestError(response.status(), request.method(), request.url(), collapse(detail).slice(0, 300)) : undefined;
  }

  follow(context: BrowserContext): void {
    context.on("weberror", (thrown) => {
      const { name, message } = thrown.error();
      // A failed fetch is one error, though it also rejects.
      if (message !== "Failed to fetch" || Date.now() - this.lastFailureAt > EVIDENCE_LIMIT)
        this.logged(name ? `${name}: ${message}` : `Uncaught ${message}`);
    });
    context.on("console", (message) => {
      if (/^(error|assert)$/.test(message.type()) && !SAID_ELSEWHERE.test(message.text())) this.logged(message.text());
    });
    context.on("response", (response) => {
      this.responses.push(response);
      this.errors.push(this.judge(response));
    });
    context.on("requestfailed", (request) => {
      const reason = request.failure()?.errorText ?? "";
      if (/ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE/.test(reason) || NOT_THE_APPS.test(request.url())) return;
      this.lastFailureAt = Date.now();
      if (!this.mocked.has(request)) this.errors.push(Promise.resolve(this.requestError("failed", request.method(), request.url(), reason)));
    });
  }

  async checkNoErrors(): Promise<void> {
    const errors = (await Promise.all(this.errors.splice(0))).filter(Boolean);
    if (errors.length) throw new Error(`the page has had errors:\n${errors.join("\n")}`);
  }
}
