// The actions of the mouse and the finger.
import type { Page } from "@playwright/test";
import { ElementFunction, ShowPickerFunction } from "../../../page/generated/protocol";
import type { FileOffer, Point } from "../../../page/generated/protocol";
import { Gone, ignoring, quote, scripts, sleep } from "./basics";
import { aim, aimAt, isPoint, locate, matchOne, throughFrames } from "./locate";
import type { Aimed, Target } from "./locate";
import type { Session } from "./session";

const DRAG_START_DISTANCE = 12;
const DRAG_PAUSE = 400;
const LONGEST_DRAG_DELAY = 1100;
const LONGEST_BRIEF_DELAY = 450;

export function press(session: Session, { at, pressed }: Aimed, options?: Parameters<Page["mouse"]["click"]>[2], modifiers: string[] = []) {
  const taps = session.options.hasTouch && !options && !modifiers.length;
  const send = async ({ keyboard, mouse, touchscreen }: Page) => {
    for (const key of modifiers) await keyboard.down(key);
    await (taps ? touchscreen.tap(at.x, at.y) : mouse.click(at.x, at.y, options));
    for (const key of modifiers) await keyboard.up(key);
  };
  return session.input(send, { pressed, afterFrame: session.options.hasTouch });
}

const clickWith =
  (options?: Parameters<typeof press>[2]) =>
  async (session: Session, target: Target, ...modifiers: string[]) =>
    press(session, await aim(session, target), options, modifiers);

async function hover(session: Session, target: Target): Promise<void> {
  const { at } = await aim(session, target, { enabled: false });
  await session.input(({ mouse }) => mouse.move(at.x, at.y));
}

// Playwright's own mouse drops nothing after a navigation that got no content.
function whilePressing(session: Session, { at, pressed }: Aimed, carry: (moveTo: (to: Point, steps: number) => Promise<void>) => Promise<void>) {
  const send = async () => {
    const cdp = await session.tab.cdp;
    const held = { button: "left", buttons: 1, force: 0.5 } as const;
    await cdp.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...at });
    await cdp.send("Input.dispatchMouseEvent", { type: "mousePressed", ...at, ...held, clickCount: 1 });
    await carry(async (to, steps) => {
      for (; steps > 0; steps--) {
        at = { x: at.x + (to.x - at.x) / steps, y: at.y + (to.y - at.y) / steps };
        await cdp.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...at, ...held });
      }
    });
    await cdp.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...at, button: "left", clickCount: 1 });
  };
  return session.input(send, { pressed, afterFrame: true });
}

const hold = async (session: Session, target: Target, ms = 1000) => whilePressing(session, await aim(session, target), () => sleep(ms));

async function drag(session: Session, from: Target, to: Target, holdMS?: number): Promise<void> {
  const { document, id } = await locate(session, to);
  const source = await aim(session, from);
  const end = isPoint(to) ? to : await throughFrames(document, await document.call("dropPoint", id, source.at), to);
  const towards = (start: number, goal: number) => start + Math.min(Math.max(goal - start, -DRAG_START_DISTANCE), DRAG_START_DISTANCE);
  await whilePressing(session, source, async (moveTo) => {
    // Some lists begin a drag only after a timer that the press starts.
    if (holdMS !== undefined) await sleep(holdMS);
    else if (isPoint(from)) await session.settle(LONGEST_BRIEF_DELAY);
    else if ((await session.settle(LONGEST_DRAG_DELAY)) && session.leftTimers) await sleep(LONGEST_DRAG_DELAY);
    await moveTo({ x: towards(source.at.x, end.x), y: towards(source.at.y, end.y) }, 3);
    await moveTo(end, 8);
    await session.settle(DRAG_PAUSE);
    await moveTo({ x: end.x + 1, y: end.y }, 1);
    await moveTo(end, 1);
  });
}

export async function wheel(page: Page, at: Point, by: Point): Promise<void> {
  await page.mouse.move(at.x, at.y);
  await page.mouse.wheel(by.x, by.y);
}

async function scroll(session: Session, ...args: [Target, string?, number?] | [string, number?]): Promise<void> {
  const [target, direction, pixels = 0] = (typeof args[0] === "string" ? [undefined, ...args] : args) as [Target?, string?, number?];
  const box = target ? await locate(session, target) : { document: await session.tab.top(), id: 0 };
  const send = async (page: Page) => {
    if (!direction) return box.document.call("scrollIntoView", box.id);
    // A virtual list or a frame may scroll only by the wheel.
    const missed = await box.document.call("scroll", box.id, direction, pixels);
    if (missed) await wheel(page, (await aimAt(box, target, { enabled: false })).at, missed);
    return box.document.call("nextFrame");
  };
  await session.input(send, { afterFrame: true });
}

/** Clicks a target, and drops the files on it unless that opens an input's chooser. It says whether the page has them. */
async function clickOrDrop(session: Session, { document, id, at }: Aimed, files: string[]): Promise<boolean> {
  const { cdp, tab } = document;
  const { node } = await cdp.send("DOM.describeNode", { objectId: (await document.withElement(ElementFunction, id)).objectId });
  const { object } = await cdp.send("DOM.resolveNode", { backendNodeId: node.backendNodeId });
  const { result: watch } = await cdp.send("Runtime.callFunctionOn", { objectId: object.objectId, functionDeclaration: scripts().upload });
  const tell = async (method: "offer" | "stop"): Promise<FileOffer> => {
    const functionDeclaration = `function () { return this.${method}() }`;
    return (await tab.answer(cdp.send("Runtime.callFunctionOn", { objectId: watch.objectId, functionDeclaration, returnByValue: true }))).result
      .value;
  };
  const move = async (dragOperationsMask: number, ...phases: ("dragEnter" | "dragOver" | "drop")[]) => {
    for (const type of phases) await (await tab.cdp).send("Input.dispatchDragEvent", { type, ...at, data: { items: [], files, dragOperationsMask } });
    await document.call("nextFrame");
    return tell("offer");
  };
  const ANY_OPERATION = 19;
  try {
    await tab.page.mouse.click(at.x, at.y);
    if (!(await tell("offer")).request) await session.settle(session.limit, true);
    const { request } = await tell("offer");
    if (request === "byInput") return false;
    if (request === "byPickerOfOne" && files.length > 1) throw new Error("the picker takes one file");
    await move(ANY_OPERATION, "dragEnter", "dragOver");
    const { accepted } = await move(ANY_OPERATION, "dragOver", "dragOver");
    return (await move(accepted ? ANY_OPERATION : 0, "drop")).taken;
  } finally {
    await tell("stop").catch(ignoring(Gone));
  }
}

async function upload(session: Session, target: Target, paths: string[]): Promise<void> {
  const files = paths.map((path) => process.getBuiltinModule("node:path").resolve(path));
  // A file input is often hidden behind a styled button.
  const { document, id } = await matchOne(session, target).catch(() => locate(session, target, true));
  const field = await document.call("field", id);
  if (field.kind === "file" && field.disabled) throw new Error(`${quote(target)} is disabled`);
  const aimed = field.kind === "file" ? undefined : await aim(session, target);
  const send = async (page: Page) => {
    const chooser = page.waitForEvent("filechooser", { timeout: 3 * session.limit }).catch(() => undefined);
    // The subscription must get there before the chooser opens.
    await page.evaluate("0");
    if (aimed ? await clickOrDrop(session, aimed, files) : !(await document.withElement(ShowPickerFunction, field.id))) return;
    const opened = await chooser;
    if (!opened) throw new Error(`${quote(target)} opened no file chooser, and took no drop`);
    await opened.setFiles(files);
  };
  await session.input(send, { pressed: aimed?.pressed });
}

export const pointerActions = {
  click: clickWith(),
  dblclick: clickWith({ clickCount: 2 }),
  rightclick: clickWith({ button: "right" }),
  hover,
  hold,
  drag,
  scroll,
  upload,
};
