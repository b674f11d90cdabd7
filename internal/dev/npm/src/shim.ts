// The command, where the install script has not put the binary in its place.
import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { binaryPath } from "./binary";

function fail(error: unknown): void {
  console.error((error as Error).message);
  process.exit(3);
}

try {
  const child = spawn(binaryPath(dirname(__dirname)), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", fail).on("exit", (status, signal) => {
    if (!signal) process.exit(status);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
} catch (error) {
  fail(error);
}
