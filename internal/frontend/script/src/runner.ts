// Runs a user's script with `params`, `require` and `browser`.
// Requests go out on standard error behind a mark, and replies come in on standard input, so standard output stays the script's.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { runInThisContext } from "node:vm";
import { Worker } from "node:worker_threads";
import type { Answer, Message, Start } from "../generated/protocol";
import { browserFor } from "./browser";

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

function ask(start: Start, message: Message): Promise<Answer> {
  const id = ++lastID;
  tell(start, { id, ...message });
  return new Promise((resolve) => waiting.set(id, resolve));
}

function finish(start: Start, outcome: Message): void {
  process.stdout.write("", () => tell(start, { done: true, ...outcome }, () => process.exit()));
}

async function run(start: Start): Promise<void> {
  const fail = (error: unknown) =>
    finish(start, { error: (error as Error)?.stack ?? inspect(error), code: (error as { code?: unknown })?.code?.toString() });
  process.on("uncaughtException", fail).on("unhandledRejection", fail);
  const body = runInThisContext(`(async function (params, require, browser) {${start.code.replace(/^#!/, "//")}\n})`, { filename: start.file });
  const browser = browserFor(start.commands, (message) => ask(start, message));
  const value = await body(start.params, createRequire(start.file), browser);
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
