// Runs a user's script with `params`, `require` and `browser`.
// Requests go out on standard error behind a mark, and replies come in on standard input, so standard output stays the script's.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { runInThisContext } from "node:vm";
import { Worker } from "node:worker_threads";
import type { Answer, Message, Start } from "../generated/protocol";

/** As much of a command's JSON as the runner looks at. */
interface Result {
  value?: unknown;
  error?: { message: string };
}

type Method = ((...values: unknown[]) => Promise<unknown>) & Record<string, unknown>;

const waiting = new Map<number, (answer: Answer) => void>();
let lastID = 0;

function tell(start: Start, message: Message, then?: () => void): void {
  process.stderr.write(`${start.mark}${JSON.stringify(message)}\n`, then);
}

/** Ends this process once its parent has gone. It runs on a thread of its own, since a script that is busy would never notice. */
function watchParent(parent: number): void {
  const exists = () => {
    try {
      return process.kill(parent, 0) && process.ppid === parent;
    } catch {
      return false;
    }
  };
  setInterval(() => exists() || process.kill(process.pid, "SIGKILL"), 200);
}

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
    tell(start, { id, command, session: session as string | undefined, args });
    const answer = await new Promise<Answer>((resolve) => waiting.set(id, resolve));
    const [result, text] = [answer.result as Result, answer.text];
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

function finish(start: Start, outcome: Message): void {
  process.stdout.write("", () => tell(start, { done: true, ...outcome }, () => process.exit()));
}

async function run(start: Start): Promise<void> {
  const fail = (error: unknown) =>
    finish(start, { error: (error as Error)?.stack ?? inspect(error), code: (error as { code?: unknown })?.code?.toString() });
  process.on("uncaughtException", fail).on("unhandledRejection", fail);
  const body = runInThisContext(`(async function (params, require, browser) {${start.code.replace(/^#!/, "//")}\n})`, { filename: start.file });
  const value = await body(start.params, createRequire(start.file), browserFor(start));
  finish(start, { value: JSON.stringify(value, (_, each) => (typeof each === "bigint" ? String(each) : each)) });
}

new Worker(`(${watchParent})(${process.ppid})`, { eval: true, stdout: true, stderr: true }).unref();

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
