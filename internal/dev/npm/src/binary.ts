import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The binary in the package for this platform. `root` is the wrapper's folder. */
export function binaryPath(root: string): string {
  const { name } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const own = `${name}-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${own}/bin/agent-browser${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    throw new Error(`${name} needs the package ${own}, which is not installed. Install it too, and do not omit optional dependencies.`);
  }
}
