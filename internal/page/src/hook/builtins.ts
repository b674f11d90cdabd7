// Built-ins as they were at document start, since the app may replace any of them later.

export const { apply, construct, defineProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
export const realNow = performance.now.bind(performance);
export const later = setTimeout.bind(window);
export const cancelLater = clearTimeout.bind(window);
export const microtask = queueMicrotask.bind(window);
export const { ceil, clz32, floor, max, min } = Math;
export const { CustomEvent, Error, String, WeakRef } = window;

// oxlint-disable-next-line typescript/no-explicit-any -- wrapped functions have every signature
export type AnyFunction = (...args: any[]) => any;

/** Turns a method into a function of its receiver. */
export function unbind<F extends AnyFunction>(method: F) {
  return (self: unknown, ...args: Parameters<F>): ReturnType<F> => apply(method, self, args);
}

export function getter<T>(owner: object, name: string): (self: unknown) => T {
  return unbind(getOwnPropertyDescriptor(owner, name)!.get as () => T);
}

export const listen = unbind(EventTarget.prototype.addEventListener);
export const dispatch = unbind(EventTarget.prototype.dispatchEvent);
export const matches = unbind(RegExp.prototype.test);
export const chain = unbind(Promise.prototype.then as AnyFunction);

function pinMethods(subclass: object, original: object): void {
  for (const key of ownKeys(original)) {
    if (key !== "constructor") defineProperty(subclass, key, getOwnPropertyDescriptor(original, key)!);
  }
}

export class SafeMap<K, V> extends Map<K, V> {
  // oxlint-disable-next-line no-useless-constructor -- the implicit one spreads through Array's iterator
  constructor() {
    super();
  }
}
pinMethods(SafeMap.prototype, Map.prototype);

export class SafeWeakMap<K extends WeakKey, V> extends WeakMap<K, V> {}
pinMethods(SafeWeakMap.prototype, WeakMap.prototype);

// oxlint-disable-next-line typescript/no-explicit-any -- see AnyFunction
type Trap = (original: AnyFunction, self: any, args: any[]) => unknown;

/** Intercepts a method. A proxy keeps its name, length and "native code" source. */
export function wrap(owner: object | undefined, name: string, trap: Trap): void {
  const original = owner && (owner as Record<string, unknown>)[name];
  if (typeof original !== "function") return;
  (owner as Record<string, unknown>)[name] = new Proxy(original, { apply: trap as never });
}

/** Tells `notice` of every value assigned to a property. */
export function watchSetter(owner: object, name: string, notice: (self: never, value: unknown) => void): void {
  const descriptor = getOwnPropertyDescriptor(owner, name);
  if (!descriptor?.set) return;
  const set = new Proxy(descriptor.set, {
    apply(original, self, args) {
      apply(original, self, args);
      notice(self as never, args[0]);
    },
  });
  defineProperty(owner, name, { ...descriptor, set });
}

/** Passes what the app reads from a property, and what it assigns, through a conversion. */
export function convertProperty(owner: object, name: string, read: (value: never, self: never) => unknown, write?: typeof read): void {
  const descriptor = getOwnPropertyDescriptor(owner, name);
  if (!descriptor?.get) return;
  descriptor.get = new Proxy(descriptor.get, { apply: (original, self) => read(apply(original, self, []) as never, self as never) });
  if (write && descriptor.set) {
    descriptor.set = new Proxy(descriptor.set, { apply: (original, self, args) => apply(original, self, [write(args[0] as never, self as never)]) });
  }
  defineProperty(owner, name, descriptor);
}

const globals = window as unknown as Record<string, AnyFunction | undefined>;

/** Undefined where the browser, or an insecure page, lacks the interface. */
export const prototypeOf = (name: string): object | undefined => globals[name]?.prototype;

/** Tells `notice` of every instance that the app makes. */
export function watchConstructor<T>(name: string, notice: (instance: T, args: unknown[]) => void): void {
  const constructor = globals[name];
  if (!constructor) return;
  globals[name] = constructor.prototype.constructor = new Proxy(constructor, {
    construct(original, args, newTarget) {
      const instance = construct(original, args, newTarget);
      notice(instance, args);
      return instance;
    },
  });
}
