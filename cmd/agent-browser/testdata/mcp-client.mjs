// Makes the calls on standard input through `agent-browser mcp`, and prints the tools and the results.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

// With START_IN, it starts the server there, and gives its own folder as a root.
const cwd = process.env.START_IN;
const client = new Client({ name: "test", version: "1" }, { capabilities: cwd ? { roots: {} } : {} });
if (cwd) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: ["absent", "."].map((dir) => ({ uri: pathToFileURL(dir).href })) }));
await client.connect(new StdioClientTransport({ command: "agent-browser", args: ["mcp"], env: process.env, cwd }));
const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(readFileSync(0, "utf8"))) results.push(await client.callTool(call));
await client.close();
console.log(JSON.stringify({ tools, results }));
