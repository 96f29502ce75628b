// Connects one of the TypeScript SDKs to a server, and prints the revision and the tools.
// Then each line of input is a call, and each line of output its result. The SDK throws when a
// result does not fit its output schema.
//
// Usage: node sdk.ts 1|2 TARGET

import { createInterface } from "node:readline";
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

type Target =
  | { url: string; headers: Record<string, string> }
  | { command: string; env: Record<string, string> };

interface Connection {
  client: Client1 | v2.Client;
  revision?: string;
}

const identity = { name: "interop", version: "1" };

async function connect1(target: Target): Promise<Connection> {
  const client = new Client1(identity);
  await client.connect(
    "url" in target
      ? new Http1(new URL(target.url), { requestInit: { headers: target.headers } })
      : new Stdio1(target),
  );
  return { client };
}

async function connect2(target: Target): Promise<Connection> {
  const client = new v2.Client(identity, { versionNegotiation: { mode: "auto" } });
  await client.connect(
    "url" in target
      ? new v2.StreamableHTTPClientTransport(new URL(target.url), {
          requestInit: { headers: target.headers },
        })
      : new Stdio2(target),
  );
  return { client, revision: client.getNegotiatedProtocolVersion() };
}

const [major, target] = process.argv.slice(2);
const { client, revision } = await (major === "1" ? connect1 : connect2)(JSON.parse(target));
const { tools } = await client.listTools();
console.log(JSON.stringify({ revision, tools }));
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
}
await client.close();
