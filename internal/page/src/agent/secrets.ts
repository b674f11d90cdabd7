// Tells the fields whose values must never be printed.

const oncePassword = new WeakSet<Element>();

/** A password field stays secret when the app reveals it. */
export function isSecret(el: Element): boolean {
  if (!(el instanceof HTMLInputElement)) return false;
  // Apps also write "new-password" on any field, to keep autofill out.
  if (el.type === "password" || (el.autocomplete.endsWith("-password") && /current|pass|pwd/i.test(el.autocomplete.slice(0, -9) + el.name + el.id)))
    oncePassword.add(el);
  return oncePassword.has(el);
}
