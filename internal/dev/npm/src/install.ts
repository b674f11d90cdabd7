// Puts the binary in the shim's place, so that a command does not start Node.
import { linkSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { binaryPath } from "./binary";

// Yarn, and npm's own shims on Windows, hand the file to Node whatever it holds.
if (process.platform !== "win32" && !process.env.npm_config_user_agent?.startsWith("yarn/")) {
  const shim = join(__dirname, "bin", "agent-browser");
  try {
    linkSync(binaryPath(__dirname), `${shim}.new`);
    renameSync(`${shim}.new`, shim);
    // On a rebuild both names are one file already, and then renaming does nothing.
    rmSync(`${shim}.new`, { force: true });
  } catch (error) {
    console.warn(`agent-browser will start through Node: ${(error as Error).message}`);
  }
}
