// Starts Playwright's driver sooner: most of its start is V8 compiling two large bundles.
// It also answers playwright-go's question about the version, where launcher.sh cannot.
import dns from "node:dns";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** By then the code that a session needs has been compiled, and goes into the cache too. */
const CACHE_AFTER_MS = 1500;

const packageDir = join(__dirname, "package");
const load = createRequire(join(packageDir, "cli.js"));

type Compiling = Module & { _compile(source: string, file: string): unknown };

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

function compileCached(module: Module, source: string, file: string): unknown {
  const cachePath = join(__dirname, `${basename(file)}.${process.version}.${process.arch}.cache`);
  const cachedData = readCache(cachePath);
  const script = new Script(Module.wrap(source), { filename: file, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    const save = () => {
      clearTimeout(timer);
      process.off("exit", save);
      try {
        writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData());
        renameSync(`${cachePath}.${process.pid}`, cachePath);
      } catch {
        // A folder that cannot be written only costs time.
      }
    };
    const timer = setTimeout(save, CACHE_AFTER_MS).unref();
    process.on("exit", save);
  }
  return script.runInThisContext().call(module.exports, module.exports, createRequire(file), module, file, dirname(file));
}

/** A browser takes every name under localhost for this machine. The system's resolver may not, and Playwright's own requests go through it. */
function resolveLocalNames(): void {
  const { lookup } = dns.promises;
  dns.promises.lookup = ((name: string, options: dns.LookupOptions) =>
    lookup(name.endsWith(".localhost") ? "localhost" : name, options)) as typeof lookup;
}

if (process.argv[2] === "--version") {
  process.stdout.write(JSON.parse(readFileSync(join(packageDir, "package.json"), "utf8")).version);
} else {
  const modules = Module.prototype as Compiling;
  const compile = modules._compile;
  modules._compile = function (this: Module, source, file) {
    return process.argv[2] === "run-driver" && file.endsWith("Bundle.js") ? compileCached(this, source, file) : compile.call(this, source, file);
  };
  resolveLocalNames();
  load("./cli.js");
  // V8 would let a long-lived driver's heap grow to several times what it holds. Flags that are set any earlier void the cache.
  setImmediate(() => setFlagsFromString("--heap-growing-percent=25"));
}
