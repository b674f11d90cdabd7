// Tells the fields whose values must never be printed.
import { labelOf } from "./names";

const SECRET_AUTOFILL = /(?:^| )(?:cc-number|cc-csc|one-time-code|current-password)$/;
// Only the last words count, since "Token name" and "Secret Santa" ask for no secret.
const SECRET_NAME =
  /(?:^| )(?:pass(?:word|wd|phrase|code)|pwd|pin|(?:api|access|secret|private|licen[cs]e) ?key|secret|token|(?:card|cc) ?(?:number|num|no)|credit card|cv[cv]2?|t?otp|(?:security|verification|authentication|one time|recovery|[2m]fa) code)$/;
const TYPED_IN = new Set(["text", "tel", "number", "textarea"]);

const onceSecret = new WeakSet<Element>();

/** Turns user[apiKey] and "API key (optional) *" into plain words. */
function wordsOf(name: string): string {
  const spaced = name.slice(0, 200).replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced
    .toLowerCase()
    .replace(/\(.*?\)|[^a-z\d]/g, " ")
    .replace(/ +/g, " ")
    .trim();
}

function asksForSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.type === "password" || SECRET_AUTOFILL.test(field.autocomplete)) return true;
  if (!TYPED_IN.has(field.type)) return false;
  // Apps also write "new-password" on any field, to keep autofill out.
  if (field.autocomplete.endsWith("new-password") && /pass|pwd/i.test(field.name + field.id)) return true;
  const label = labelOf(field) || field.placeholder;
  return [field.name, field.id, label].some((name) => SECRET_NAME.test(wordsOf(name)));
}

/** A password field stays secret when the app reveals it. */
export function isSecret(el: Element): boolean {
  if ((el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) && asksForSecret(el)) onceSecret.add(el);
  return onceSecret.has(el);
}
