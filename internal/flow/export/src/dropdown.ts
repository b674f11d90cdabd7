// Chooses in a native dropdown, or in a custom one as a person would: open it, type, scroll.
import type { Option } from "../../../page/generated/protocol";
import { collapse, essence, Gone, ignoring, NotYet, quote, retry } from "./basics";
import { typeOver } from "./fields";
import { aim, aimAt, readBack, throughFrames } from "./locate";
import type { Aimed, Target } from "./locate";
import { press, wheel } from "./pointer";
import type { Session } from "./session";

const MOST_SCREENS = 200;
const SCREEN_OF_OPTIONS = 200;

const titleOf = (option: Option) => option.label.split("\n")[0]!;

function pick(options: Option[], written: string): Option | undefined {
  const wanted = collapse(written);
  const lower = wanted.toLowerCase();
  return (
    options.find(({ label }) => collapse(label) === wanted) ??
    options.find(({ value, id }) => value === wanted && (wanted || !id)) ??
    options.find(({ label }) => collapse(label).toLowerCase() === lower) ??
    options.find((option) => titleOf(option).toLowerCase() === lower)
  );
}

function usable(option: Option | undefined, wanted: string): Option {
  if (!option || option.disabled) throw new NotYet(option ? `the option ${quote(wanted)} is disabled` : `there is no option ${quote(wanted)}`);
  return option;
}

async function findNative(session: Session, target: Target, wanted: string) {
  const found = await aim(session, target, { asField: true });
  const options = await found.document.call("nativeOptions", found.id);
  const names = found.field.multiple && !pick(options, wanted) ? wanted.split(",") : [wanted];
  return { found, options, chosen: names.map((name) => usable(pick(options, name), name)) };
}

async function selectNative(session: Session, target: Target, wanted: string): Promise<void> {
  // Options are often fetched.
  const { found, options, chosen } = await retry(session.limit, () => findNative(session, target, wanted));
  const indexes = chosen.map((option) => options.indexOf(option));
  await session.input(() => found.document.call("selectNative", found.id, indexes));
  const now = await readBack(session, target, found);
  const labels = options.filter((option) => chosen.includes(option)).map(({ label }) => label);
  if (now && now.value !== labels.join(", ")) throw new Error(`${quote(target)} did not keep the choice: it shows ${quote(now.value)}`);
}

class OptionList {
  visible: Option[] = [];
  private opened = false;
  private typed = false;
  private shownBefore = "";

  constructor(
    private readonly session: Session,
    private readonly target: Target,
    public dropdown: Aimed,
  ) {}

  shown = () => this.dropdown.document.call("shownChoice", this.dropdown.id);

  async look(wanted: string): Promise<Option | undefined> {
    this.visible = await this.dropdown.document.call("openOptions", this.dropdown.id, this.opened);
    return pick(this.visible, wanted);
  }

  private async open(): Promise<void> {
    if (this.visible.length) return;
    await this.dropdown.document.call("noteBeforeOpening");
    this.opened = true;
    await press(this.session, await aimAt(this.dropdown, this.target).catch(() => this.dropdown));
  }

  private async typeAhead(wanted: string): Promise<void> {
    const { document, field } = this.dropdown;
    const focused = await document.call("focusedField");
    const box = focused?.kind === "text" && this.opened ? focused : field;
    if (box.kind !== "text" || box.readOnly || box.secret) return;
    this.typed = true;
    await this.session.input(() => document.call("focus", box.id, true).then(() => typeOver(this.session, box, wanted)));
  }

  private async scrollTo(wanted: string): Promise<void> {
    const { document } = this.dropdown;
    const labels = () => quote(this.visible.map(({ label }) => label));
    for (const y of [SCREEN_OF_OPTIONS, -SCREEN_OF_OPTIONS]) {
      for (let screens = 0, before = ""; screens < MOST_SCREENS && this.visible.length && labels() !== before; screens++) {
        const over = await document.call("listPoint", this.visible[this.visible.length >> 1]!.id!);
        if (!over) return;
        const at = await throughFrames(document, over, this.target);
        before = labels();
        await this.session.input((page) => wheel(page, at, { x: 0, y }).then(() => document.call("nextFrame")), { afterFrame: true });
        if (await this.look(wanted)) return;
      }
    }
  }

  /** It stops early once all of `parts` are in view. */
  async search(wanted: string, parts: string[] = []): Promise<Option | undefined> {
    [this.shownBefore, this.typed] = [await this.shown(), false];
    for (const attempt of [async () => {}, () => this.open(), () => this.typeAhead(wanted), () => this.scrollTo(wanted)]) {
      await attempt();
      const option = await this.look(wanted);
      if (option || (parts.length && parts.every((part) => pick(this.visible, part)))) return option;
    }
    // Suggestions may come after a longer pause than a step waits for.
    const patience = this.visible.length && !this.typed ? 0 : this.session.limit / 2;
    return retry(patience, async () => usable(await this.look(wanted), wanted)).catch(ignoring(NotYet));
  }

  async take(option: Option, wanted: string): Promise<void> {
    const { session, dropdown } = this;
    // Clicking a chosen option of a multiple choice would take it back.
    if (option.selected && option.multiple && (this.shownBefore.includes(titleOf(option)) || dropdown.field.role !== "combobox")) return;
    const choice = await retry(session.limit, async () => {
      const aimed = await aimAt({ document: dropdown.document, id: usable(await this.look(wanted), wanted).id! }, wanted);
      if (aimed.scrolled && (await this.look(wanted))?.id !== aimed.id) throw new Gone("the option was redrawn");
      return aimed;
    });
    await press(session, choice);
    const now = await readBack(session, this.target, dropdown);
    if (!now) return;
    this.dropdown = { ...dropdown, id: now.id };
    const [shown, stillOpen] = [await this.shown(), await this.look(wanted)];
    const onlyWhatWasTyped = this.typed && now.value === wanted && stillOpen;
    const isShown = essence(shown).includes(essence(titleOf(option))) && !onlyWhatWasTyped;
    // A dropdown may show a code or a count for its choice.
    if (isShown || stillOpen?.selected || (!stillOpen && shown && shown !== this.shownBefore)) return;
    throw new Error(`${quote(this.target)} did not keep the choice: it shows ${quote(shown)}`);
  }

  async takeEach(parts: string[]): Promise<void> {
    const taken: Option[] = [];
    for (const part of parts) {
      taken.push(usable(await this.search(part), part));
      await this.take(taken.at(-1)!, part);
    }
    const shown = essence(await this.shown());
    const isKept = (option: Option) => shown.includes(essence(titleOf(option))) || pick(this.visible, titleOf(option))?.selected;
    if (!taken.some(({ multiple }) => multiple) && !taken.every(isKept)) throw new Error(`${quote(this.target)} did not keep every choice`);
  }
}

export async function select(session: Session, target: Target, wanted: string): Promise<void> {
  const found = await aim(session, target, { asField: true });
  const { kind, secret } = found.field;
  if (kind === "select") return selectNative(session, target, wanted);
  if ((kind !== "text" && kind !== "other") || secret) throw new Error(`${quote(target)} is not a dropdown`);
  const split = wanted.split(",").map((part) => part.trim());
  const parts = split.length > 1 && split.every(Boolean) ? split : [];
  const list = new OptionList(session, target, found);
  const option = await list.search(wanted, parts);
  await (option || !parts.length ? list.take(usable(option, wanted), wanted) : list.takeEach(parts));
  // The list of a multiple choice stays open, over the fields that follow.
  const isOpen = await list.look(wanted).then(
    () => list.visible.length > 0,
    () => false,
  );
  if (isOpen && kind === "text") await session.input(() => found.document.call("blur", found.id));
}
