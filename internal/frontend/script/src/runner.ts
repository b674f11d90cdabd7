// Runs a user's script with `params`, `require` and `browser`.
// Requests go out on standard error behind a mark, and replies come in on standard input, so standard output stays the script's.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { runInThisContext } from "node:vm";

/** Mirrors script.start. */
interface Start {
  mark: string;
  file: string;
  code: string;
  params: unknown;
  /** The keys of each command's positional arguments. A last one that ends in … takes all that are left. */
  commands: Record<string, string[]>;
}

interface Reply {
  id: number;
  text: string;
  result: { ok: boolean; value?: unknown; error?: { code: string; message: string; hint: string } };
}

type Method = ((...values: unknown[]) => Promise<unknown>) & Record<string, unknown>;

const waiting = new Map<number, (reply: Reply) => void>();
let lastID = 0;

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

function methodFor(command: string, start: Start): Method {
  return async function call(...values: unknown[]) {
    // The stack is taken now, while the script's own line is on it.
    const failure = new Error();
    Error.captureStackTrace(failure, call);
    if (command === "eval" && typeof values[0] === "function") values = [`(${values[0]})(...${JSON.stringify(values.slice(1))})`];
    if (command === "cdp" && typeof values[1] === "object") values[1] = JSON.stringify(values[1]);
    const { session, ...args } = argumentsOf(start.commands[command]!, values);
    const id = ++lastID;
    process.stderr.write(`${start.mark}${JSON.stringify({ id, command, session, args })}\n`);
    const { result, text } = await new Promise<Reply>((resolve) => waiting.set(id, resolve));
    if (result.error) {
      failure.stack = `${command}: ${result.error.message}${failure.stack!.replace(/^Error/, "")}`;
      throw Object.assign(failure, result.error, { result, text });
    }
    return command === "eval" || command === "cdp" ? result.value : { ...result, text };
  } as Method;
}

function browserFor(start: Start): Record<string, Method> {
  const browser: Record<string, Method> = {};
  for (const command of Object.keys(start.commands)) {
    const [family, verb] = command.split(" ") as [string, string?];
    // A family on its own lists what it has.
    browser[family] ??= methodFor(command, start);
    if (verb) browser[family][verb] = methodFor(command, start);
  }
  return browser;
}

function finish(start: Start, outcome: object): void {
  process.stdout.write("", () => process.stderr.write(`${start.mark}${JSON.stringify({ done: true, ...outcome })}\n`, () => process.exit()));
}

async function run(start: Start): Promise<void> {
  const fail = (error: unknown) =>
    finish(start, { error: (error as Error)?.stack ?? inspect(error), code: (error as { code?: unknown })?.code?.toString() });
  process.on("uncaughtException", fail).on("unhandledRejection", fail);
  const body = runInThisContext(`(async function (params, require, browser) {${start.code.replace(/^#!/, "//")}\n})`, { filename: start.file });
  const value = await body(start.params, createRequire(start.file), browserFor(start));
  finish(start, { value: JSON.stringify(value, (_, each) => (typeof each === "bigint" ? String(each) : each)) });
}

let started: Start | undefined;
createInterface({ input: process.stdin })
  .on("line", (line) => {
    const message = JSON.parse(line);
    if (!started) return void run((started = message));
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  })
  // Our parent is gone.
  .on("close", () => process.exit(1));
