// The commands as methods, for scripts and for the npm package.
import type { Answer, Message, Start } from "../generated/protocol";

/** As much of a command's JSON as the methods look at. */
interface Result {
  value?: unknown;
  error?: { message: string };
}

type Method = ((...values: unknown[]) => Promise<unknown>) & Record<string, unknown>;
type Send = (message: Message) => Promise<Answer>;

function argumentsOf(keys: string[], values: unknown[]): Record<string, unknown> {
  const last = values.at(-1);
  const options = typeof last === "object" && last !== null && !Array.isArray(last) ? (values.pop() as object) : {};
  const named: Record<string, unknown> = {};
  for (const key of keys) {
    if (key.endsWith("…")) named[key.slice(0, -1)] = values.splice(0).flat();
    else named[key] = values.shift();
  }
  if (values.length) throw new TypeError("too many arguments; flags go in a last object");
  return { ...named, ...options };
}

function methodFor(command: string, keys: string[], send: Send): Method {
  return async function call(...values: unknown[]) {
    // The stack is taken now, while the script's own line is on it.
    const failure = new Error();
    Error.captureStackTrace(failure, call);
    if (command === "eval" && typeof values[0] === "function") values = [`(${values[0]})(...${JSON.stringify(values.slice(1))})`];
    if (command === "cdp" && typeof values[1] === "object") values[1] = JSON.stringify(values[1]);
    const { session, ...args } = argumentsOf(keys, values);
    const answer = await send({ command, session: session as string | undefined, args });
    const [result, text] = [answer.result as Result, answer.text];
    if (result.error) {
      failure.stack = `${command}: ${result.error.message}${failure.stack!.replace(/^Error/, "")}`;
      throw Object.assign(failure, result.error, { result, text });
    }
    return command === "eval" || command === "cdp" ? result.value : { ...result, text };
  } as Method;
}

export function browserFor(commands: Start["commands"], send: Send): Record<string, Method> {
  const browser: Record<string, Method> = {};
  for (const [command, keys] of Object.entries(commands)) {
    const [family, verb] = command.split(" ") as [string, string?];
    // A family on its own lists what it has.
    browser[family] ??= methodFor(command, keys, send);
    if (verb) browser[family][verb] = methodFor(command, keys, send);
  }
  return browser;
}
