// Functions that `flow export` copies into a spec that uses them. Each comment is inside its function, so that it goes along.
import { expect } from "@playwright/test";

export function watch(context, allowed, answers) {
  // Answers dialogs in the flow's order, and gathers responses, requests under way and errors.
  const app = { responses: [], mocked: new Set() };
  const errors = [];
  const underWay = new Set();
  const isAllowed = (error) => allowed.some((text) => (/^\/.+\/$/.test(text) ? new RegExp(text.slice(1, -1)).test(error) : error.includes(text)));
  const failed = (outcome, request) => {
    const { pathname, search } = new URL(request.url());
    const error = (url) => `Network: ${outcome} ${request.method()} ${url}`;
    if (!app.mocked.has(request) && pathname !== "/favicon.ico" && !isAllowed(error(request.url()))) errors.push(error(pathname + search));
  };
  context.on("weberror", (thrown) => errors.push(`Console: [error] ${thrown.error()}`));
  context.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) errors.push(`Console: [error] ${message.text()}`);
  });
  context.on("request", (request) => ["document", "fetch", "xhr", "script"].includes(request.resourceType()) && underWay.add(request));
  context.on("response", (response) => {
    underWay.delete(response.request());
    app.responses.push(response);
    if (response.status() >= 400) failed(response.status(), response.request());
  });
  context.on("requestfailed", (request) => {
    underWay.delete(request);
    if (request.failure().errorText !== "net::ERR_ABORTED") failed("failed", request);
  });
  context.on("dialog", (dialog) => {
    const answer = dialog.type() === "alert" ? true : answers.shift();
    return answer === false ? dialog.dismiss() : dialog.accept(typeof answer === "string" ? answer : dialog.defaultValue());
  });
  app.settle = async () => {
    for (const end = Date.now() + 5000; underWay.size && Date.now() < end;) await new Promise((done) => setTimeout(done, 10));
  };
  app.saw = (method, url, status) =>
    app.responses.some(
      (response) =>
        (!method || response.request().method() === method) && new RegExp(url).test(response.url()) && String(response.status()).startsWith(status),
    );
  app.expectNoErrors = async () => {
    await app.settle();
    expect(errors.filter((error) => !isAllowed(error))).toEqual([]);
  };
  return app;
}

export async function best(locate, waitForIt = true) {
  // An exact match wins, and otherwise a substring matches.
  if (await locate(true).count()) return locate(true);
  if (waitForIt) await locate(false).first().waitFor();
  return (await locate(true).count()) ? locate(true) : locate(false);
}

export function variable(name) {
  if (process.env[name] === undefined) throw new Error(`$${name} is not set`);
  return process.env[name];
}

export async function choose(page, dropdown, option) {
  if (await dropdown.evaluate((element) => element.localName === "select")) {
    const several = await dropdown.evaluate(
      (select, wanted) => select.multiple && ![...select.options].some(({ label }) => label === wanted),
      option,
    );
    return dropdown.selectOption(several ? option.split(",") : option);
  }
  const choice = page
    .getByRole("option", { name: option, exact: true })
    .or(page.getByText(option, { exact: true }))
    .filter({ visible: true })
    .last();
  await dropdown.click({ force: true });
  if (await dropdown.evaluate((element) => element.localName === "input" && !element.readOnly)) await dropdown.fill(option);
  await choice.click();
}

export async function upload(page, target, paths) {
  if (await target.evaluate((element) => (element.control ?? element).type === "file")) return target.setInputFiles(paths);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), target.click()]);
  await chooser.setFiles(paths);
}

export async function shownText(page) {
  // The visible text of every frame and open shadow root.
  const read = () => {
    const roots = [document];
    for (const root of roots) for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);
    return roots
      .flatMap((root) =>
        [...(root === document ? [document.body] : root.children)].map((element) => (element?.checkVisibility() ? element.innerText : "")),
      )
      .join(" ");
  };
  const texts = await Promise.all(page.frames().map((frame) => frame.evaluate(read).catch(() => (frame === page.mainFrame() ? null : ""))));
  return texts.includes(null) ? shownText(page) : texts.join(" ").replace(/\s+/g, " ");
}

export function valueOf(field) {
  return field.evaluate((element) => {
    if (element.type === "checkbox" || element.type === "radio") return [String(element.checked)];
    return [
      element.value ?? element.ariaChecked ?? element.innerText.trim(),
      [...(element.selectedOptions ?? [])].map(({ label }) => label).join(", ") || null,
    ];
  });
}
