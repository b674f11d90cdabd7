// What has changed since the layout was last checked.

const MOST_NOTED = 500;

export interface Changes {
  /** Elements that are new or restyled, with all that is in them. */
  subtrees: Set<Node>;
  /** Elements whose own children changed. */
  parents: Set<Node>;
  /** Too much changed to keep track, or the styles did. */
  all: boolean;
}

const none = (all: boolean): Changes => ({ subtrees: new Set(), parents: new Set(), all });

let changes = none(true);

export function noteLayoutChanges(records: MutationRecord[]): void {
  for (const { type, target, addedNodes } of records) {
    changes.all ||= changes.subtrees.size + changes.parents.size + addedNodes.length > MOST_NOTED;
    if (changes.all) return;
    const owner = type === "characterData" ? target.parentNode : target;
    changes.all = owner === document.head || owner?.nodeName === "STYLE" || owner?.nodeName === "LINK";
    if (owner) (type === "attributes" ? changes.subtrees : changes.parents).add(owner instanceof ShadowRoot ? owner.host : owner);
    for (const added of addedNodes) changes.subtrees.add(added);
  }
}

/** An image that loads or fails may keep its box, and so may what was passed over while it was animated. */
export function watchLateChanges(root: EventTarget): void {
  for (const type of ["load", "error", "transitionend", "animationend"]) root.addEventListener(type, noteTarget, true);
}

function noteTarget({ target }: Event): void {
  if (target instanceof Element && changes.subtrees.size < MOST_NOTED) changes.subtrees.add(target);
}

let rulesBefore = 0;

/** CSS-in-JS inserts rules with no mutation. */
function noteInsertedRules(): void {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const rules = sheets.reduce((sum, sheet) => sum + (sheet.href ? 1 : sheet.cssRules.length), 0);
  changes.all ||= rules !== rulesBefore;
  rulesBefore = rules;
}

export function takeLayoutChanges(): Changes {
  noteInsertedRules();
  const taken = changes;
  changes = none(false);
  return taken;
}

export const isUnchanged = ({ all, subtrees, parents } = changes) => !all && !subtrees.size && !parents.size;
