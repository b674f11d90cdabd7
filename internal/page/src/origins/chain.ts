/** Follows links until they end, or until there are enough. */
export function chain<T>(first: T | null | undefined, next: (link: T) => T | null | undefined, most = Infinity): T[] {
  const links: T[] = [];
  for (let link = first; link && links.length < most; link = next(link)) links.push(link);
  return links;
}

/** The element and those around it, as they are drawn. */
export const ancestry = (el: Element) =>
  chain(el, (inner) => inner.assignedSlot ?? inner.parentElement ?? (inner.parentNode as ShadowRoot | null)?.host);

export const tagOf = (el: Element) => `<${el.localName}${el.id ? `#${el.id}` : el.classList[0] ? `.${el.classList[0]}` : ""}>`.toWellFormed();

/** Reads a property whose name or symbol a framework makes up at run time. */
export function noteOn<T>(owner: object, name: RegExp): T | undefined {
  const key = Reflect.ownKeys(owner).find((own) => name.test(String(own)));
  return key && Reflect.get(owner, key);
}
