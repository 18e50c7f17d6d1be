// Drives `tabwire mcp` with the official client. mcp_test.go serves the site.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";

const [command = "", site] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env as Record<string, string> }));

async function visit(input: Record<string, unknown>, options?: RequestOptions): Promise<CallToolResult> {
  return (await client.callTool({ name: "visit_page", arguments: input }, undefined, options)) as CallToolResult;
}

function textOf({ content: [first] }: CallToolResult): string {
  return first?.type === "text" ? first.text : "";
}

const { tools } = await client.listTools();
assert.deepEqual(
  tools.map((tool) => [tool.name, tool.annotations?.readOnlyHint ?? false]),
  [
    ["agent_browser", false],
    ["search_web", true],
    ["visit_page", true],
  ],
);
assert.match(client.getInstructions() ?? "", /untrusted/);
assert.match(textOf(await visit({ url: `${site}/heron` })), /Through MCP/);

const image = (await visit({ url: `${site}/heron.gif` })).content.find((part) => part.type === "image");
assert.equal(image?.mimeType, "image/gif");
assert.match(atob(image.data), /^GIF89a/);

for (const [input, says] of [
  [{ url: `${site}/gone` }, /failed \(http_status\).*404/],
  [{ ulr: site }, /failed \(bad_input\).*"url"/],
] as const) {
  const failed = await visit(input);
  assert.equal(failed.isError, true);
  assert.match(textOf(failed), says);
}

const cancel = new AbortController();
const progress = Promise.withResolvers<string | undefined>();
const slow = visit({ url: `${site}/slow` }, { signal: cancel.signal, onprogress: (p) => progress.resolve(p.message) });
assert.match((await progress.promise) ?? "", /127\.0\.0\.1/);
await fetch(`${site}/until-asked`);
cancel.abort();
await assert.rejects(slow);
// The read's own deadline is 30 s, so an earlier end is the cancellation's doing.
await fetch(`${site}/until-abandoned`, { signal: AbortSignal.timeout(20_000) });

assert.match(textOf(await visit({ url: `${site}/heron` })), /Through MCP/);
await client.close();
