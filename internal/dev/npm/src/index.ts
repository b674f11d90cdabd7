// What the package exports.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { CallArgument } from "../../../frontend/script/generated/protocol";
import { browserFor } from "../../../frontend/script/src/browser";
import { binaryPath } from "./binary";

export const defineBrowserConfig = <Config>(config: Config) => config;

// Each call is a process of its own, as on the command line, so nothing is left that would keep Node from ending.
export const browser = browserFor(JSON.parse(readFileSync(join(__dirname, "commands.json"), "utf8")), async (message) => {
  const running = promisify(execFile)(binaryPath(__dirname), [CallArgument], { maxBuffer: Infinity, windowsHide: true });
  // A process that fails to read is reported by its exit.
  running.child.stdin!.on("error", () => {}).write(JSON.stringify(message));
  return JSON.parse((await running).stdout);
});
