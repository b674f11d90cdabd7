// Runs a bundled config from standard input, and writes its settings with the variables that it read.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

const [file, output] = process.argv.slice(1) as [string, string];
const variables = new Set<string>();
process.env = new Proxy(process.env, {
  get(values, name: string) {
    variables.add(String(name));
    return values[name];
  },
});

// Go's syntax has the flags inside the expression.
function pattern(expression: RegExp): string {
  const flags = expression.flags.replace(/[^ims]/g, "");
  return `/${flags && `(?${flags})`}${expression.source}/`;
}

async function evaluate(): Promise<void> {
  const config = { exports: {} as { default?: unknown } };
  const run = new Function("module", "exports", "require", "__filename", "__dirname", readFileSync(0, "utf8"));
  run(config, config.exports, createRequire(file), file, dirname(file));
  const exported = config.exports.default ?? config.exports;
  const settings = await (typeof exported === "function" ? exported() : exported);
  const json = JSON.stringify({ settings, variables: [...variables] }, (_, value) => (value instanceof RegExp ? pattern(value) : value));
  writeFileSync(output, json);
  process.exit(0);
}

evaluate().catch((error) => {
  console.error(String(error));
  process.exit(1);
});
