// What Angular offers to tools in development mode.
import { noteOn } from "./chain";

interface Tools {
  getOwningComponent(el: Element): object | null;
  getHostElement(component: object): Element;
  getListeners(el: Element): { name: string; callback: unknown }[];
}

interface Definition {
  debugInfo?: { className: string; filePath?: string; lineNumber?: number };
  declaredInputs: Record<string, string>;
}

export const toolsFor = (node: object) => ("__ngContext__" in node ? (Reflect.get(window, "ng") as Tools | undefined) : undefined);
export const definitionOf = (component: object): Definition => Reflect.get(component.constructor, "ɵcmp");

/** The fields of a component, with each signal's value in its place. */
export function fieldsOf(component: object, areInputs: boolean): object {
  const inputs = Object.values(definitionOf(component).declaredInputs);
  const fields = Object.entries(component).filter(([name]) => name !== "__ngContext__" && inputs.includes(name) === areInputs);
  const signalOf = (value: unknown) => (typeof value === "function" ? noteOn<{ value: unknown }>(value, /^Symbol\(SIGNAL\)$/) : undefined);
  return Object.fromEntries(fields.map(([name, value]) => [name, (signalOf(value) ?? { value }).value]));
}
