// Runs each script of a JSON list under V8's block coverage, and prints its counts and the lines that called hit.
const { Session } = require("node:inspector/promises");
const { runInNewContext } = require("node:vm");

async function main() {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  const runs = [];
  for (const [number, script] of JSON.parse(require("node:fs").readFileSync(0, "utf8")).entries()) {
    const hits = new Set();
    const library = {
      hit: (line) => void hits.add(line),
      boom: () => null.property,
      quietly(work) {
        try {
          work();
        } catch {}
      },
    };
    runInNewContext(script, library, { filename: `script${number}` });
    await new Promise(setImmediate);
    const { result } = await session.post("Profiler.takePreciseCoverage");
    runs.push({ hits: [...hits], functions: result.find(({ url }) => url === `script${number}`).functions });
  }
  console.log(JSON.stringify(runs));
}

void main();
