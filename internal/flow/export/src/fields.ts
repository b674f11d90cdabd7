// The actions of the keyboard and of fields. Each reads its field back, and fails if the app did not keep the value.
import type { Field } from "../../../page/generated/protocol";
import { collapse, essence, quote } from "./basics";
import { aim, locate, readBack } from "./locate";
import type { Aimed, Target } from "./locate";
import { press } from "./pointer";
import type { Session } from "./session";

const MOST_KEYS_TYPED = 120;
const LINES_ALWAYS_DRAWN = 20;
const LONGEST_BOX = 6;
const LONGEST_CODE = 40;

async function typeKeys({ tab }: Session, text: string): Promise<void> {
  for (const key of text) {
    if (key <= "\x7f") await tab.page.keyboard.type(key);
    else
      for (const event of [{ type: "keyDown", text: key }, { type: "keyUp" }] as const)
        await (await tab.cdp).send("Input.dispatchKeyEvent", { key, ...event });
  }
}

/** Replaces the selection. Enter would submit a form, and an editor completes what one types, so such text is pasted. */
export async function typeOver(session: Session, field: Field, value: string): Promise<void> {
  const { keyboard } = session.tab.page;
  if (!value) return keyboard.press("Backspace");
  const keys = [...value];
  let typed = field.needsKeys ? keys.length : 0;
  if (typed && (field.kind === "editor" || typed > MOST_KEYS_TYPED || /\p{Cc}/u.test(value))) typed = essence(keys.at(-1)!) ? 1 : 0;
  const pasted = keys.splice(0, keys.length - typed).join("");
  if (pasted) await keyboard.insertText(pasted);
  return typeKeys(session, keys.join(""));
}

async function enter(session: Session, { document, field }: Aimed, value: string): Promise<void> {
  const { keyboard } = session.tab.page;
  if (field.kind === "byValue") {
    if (field.readOnly || !(await document.call("setValue", field.id, value))) throw new Error("the field does not take the value");
    return;
  }
  if (!(await document.call("focus", field.id, true))) throw new Error("the field does not take the focus");
  if (field.readOnly && (await document.call("field", field.id)).readOnly) throw new Error("the field is read-only");
  if (field.kind === "text") return typeOver(session, field, value);
  await document.call("nextFrame");
  await keyboard.press("ControlOrMeta+a");
  await document.call("nextFrame");
  if (field.kind === "codeEditor" && value) return (await document.call("paste", field.id, value)) ? undefined : keyboard.insertText(value);
  if (field.value && value) await keyboard.press("Backspace");
  return typeOver(session, field, value);
}

function isReformatted(old: string, wanted: string, got: string): boolean {
  const numberOf = (text: string) => (text.trim() === text && text !== "" ? Number(text) : NaN);
  const [asked, held] = [numberOf(wanted), numberOf(got.replaceAll(",", "").replace(/^[^\d.-]+|[^\d.-]+$/g, ""))];
  // Dropping a sign or a decimal point makes another number.
  if (!Number.isNaN(asked + held) && (held === asked || asked < 0 || (wanted.includes(".") && !/[.,]/.test(got)))) return held === asked;
  [old, wanted, got] = [essence(old), essence(wanted), essence(got)];
  if (!wanted || got === wanted) return got === wanted;
  const extra = got.replace(wanted, "");
  return extra !== got && (!old || extra !== old) && extra.length <= Math.max(3, wanted.length / 3);
}

async function isKept({ document, field: before }: Aimed, now: Field, wanted: string): Promise<boolean> {
  const sameButSpace = collapse(now.value) === collapse(wanted);
  if (now.value === wanted || (now.kind === "editor" && sameButSpace)) return true;
  if (now.kind === "codeEditor") return sameButSpace;
  if (!now.secret && isReformatted(before.value, wanted, now.value)) return true;
  if (now.focused || !now.value || !wanted.startsWith(now.value)) return false;
  // A code may be split over several boxes.
  return essence((await document.call("valuesFrom", now.id, LONGEST_CODE)).join("")).startsWith(essence(wanted));
}

/** An editor may wrap lines and leave some out, so it is asked for its whole text. */
async function readWholeEditor(session: Session, { document }: Aimed, now: Field): Promise<void> {
  await session.input(async ({ keyboard }) => {
    await keyboard.press("ControlOrMeta+a");
    now.value = (await document.call("copy", now.id))?.replaceAll("\r\n", "\n") ?? now.value;
    await keyboard.press("ArrowRight");
  });
}

async function slide(session: Session, target: Target, found: Aimed, wanted: number): Promise<void> {
  const MOST_ROUNDS = 12;
  const MOST_KEYS = 400;
  let at = Number(found.field.rawValue);
  const isThere = () => Math.abs(at - wanted) <= 1e-9 * Math.max(1, Math.abs(wanted));
  let stride = 0;
  for (const [raise, lower] of [
    ["ArrowUp", "ArrowDown"],
    ["ArrowRight", "ArrowLeft"],
  ] as const) {
    for (let round = 0, presses = 1; round < MOST_ROUNDS && presses && !isThere(); round++) {
      const [before, lowers] = [at, wanted < at !== stride < 0];
      const send = async () => {
        await found.document.call("focus", found.id, false);
        for (let i = 0; i < presses; i++) await session.tab.page.keyboard.press(lowers ? lower : raise);
      };
      await session.input(send, { afterFrame: true });
      const now = await readBack(session, target, found);
      if (!now) return;
      if ((at = Number(now.rawValue)) === before) break;
      stride ||= lowers ? before - at : at - before;
      presses = Math.min(Math.round(Math.abs((wanted - at) / stride)), MOST_KEYS);
    }
    if (stride) break;
  }
  if (!isThere()) throw new Error(`${quote(target)} does not reach ${wanted}: the arrow keys left it at ${at}`);
}

async function type(session: Session, target: Target, value: string): Promise<void> {
  const found = await aim(session, target, { asField: true });
  const { kind, maxLength } = found.field;
  if (kind === "slider") return slide(session, target, found, parseFloat(value));
  if (!["text", "editor", "codeEditor", "byValue"].includes(kind)) throw new Error(`${quote(target)} is not a field that takes text`);
  const keys = [...value];
  const isBox = maxLength > 0 && maxLength <= LONGEST_BOX && keys.length <= LONGEST_CODE;
  await session.input(() => enter(session, found, keys.splice(0, isBox ? maxLength : keys.length).join("")));
  while (keys.length) await session.input(() => typeKeys(session, keys.splice(0, maxLength).join("")));
  const now = await readBack(session, target, found);
  if (!now) return;
  const mayBeCut = now.kind === "codeEditor" || (now.kind === "editor" && value.split("\n").length > LINES_ALWAYS_DRAWN + 1);
  if (now.value !== value && now.focused && mayBeCut) await readWholeEditor(session, found, now);
  if (!(await isKept(found, now, value)))
    throw new Error(`${quote(target)} did not keep the value${now.secret ? "" : `: it holds ${quote(now.value)}`}`);
}

const checkTo = (on: boolean) => async (session: Session, target: Target) => {
  for (let clicks = 0; ; clicks++) {
    const found = await aim(session, target, { asField: true });
    const { kind, checked } = found.field;
    if (kind !== "toggle" && kind !== "radio") throw new Error(`${quote(target)} is not a checkbox, radio or switch`);
    if (checked === String(on)) return;
    if (kind === "radio" && !on) throw new Error("a radio cannot be unchecked");
    await press(session, found);
    const now = await readBack(session, target, found);
    if (!now || now.checked === String(on)) return;
    // A mixed checkbox may need a second click.
    if (checked !== "mixed" || clicks) throw new Error(`${quote(target)} was clicked, but its checked state is ${now.checked}`);
  }
};

const moveFocus = (give: boolean) => async (session: Session, target: Target) => {
  const { document, id } = await locate(session, target);
  await session.input(async () => {
    if (!give) await document.call("blur", id);
    else if (!(await document.call("focus", id, false))) throw new Error(`${quote(target)} does not take the focus`);
  });
};

export const fieldActions = {
  type,
  clear: (session: Session, target: Target) => type(session, target, ""),
  focus: moveFocus(true),
  blur: moveFocus(false),
  check: checkTo(true),
  uncheck: checkTo(false),
  keys: (session: Session, text: string) => session.input(() => typeKeys(session, text)),
  press: (session: Session, key: string) => session.input(({ keyboard }) => (/\P{ASCII}/u.test(key) ? typeKeys(session, key) : keyboard.press(key))),
};
