// Runs scenarios of the conformance suite. It has no option for a header, so it talks to a proxy
// that adds the bearer token and changes nothing else, not even Host.
//
// Usage: node conformance.ts TARGET SCENARIO...

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";

const [target, ...scenarios] = process.argv.slice(2);
const { url, headers }: { url: string; headers: Record<string, string> } = JSON.parse(target);

const proxy = createServer((asked, answer) => {
  const options = { method: asked.method, headers: { ...asked.headers, ...headers } };
  const forwarded = request(url, options, (answered) => {
    answered.pipe(answer.writeHead(answered.statusCode ?? 502, answered.headers));
  });
  asked.pipe(forwarded.on("error", () => answer.destroy()));
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const front = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;

const suite = `${import.meta.dirname}/node_modules/.bin/conformance`;
for (const scenario of scenarios) {
  const run = spawn(suite, ["server", "--url", front, "--scenario", scenario], {
    stdio: "inherit",
  });
  const [status] = await once(run, "exit");
  if (status !== 0) {
    process.exit(1);
  }
}
proxy.close();
