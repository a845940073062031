// Connects the official MCP client to `codegraph mcp`.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/**
 * @param {string} era `legacy`, `auto`, or the revision to insist on.
 * @param {string} binary
 * @param {string} project
 * @param {NodeJS.ProcessEnv} env The server's environment.
 * @returns {Promise<Client>}
 */
export async function connect(era, binary, project, env) {
  const mode = era === "legacy" || era === "auto" ? era : { pin: era };
  const client = new Client({ name: "ci", version: "1" }, { versionNegotiation: { mode } });
  const transport = new StdioClientTransport({
    command: binary,
    args: ["mcp", "--path", project],
    env: /** @type {Record<string, string>} */ (env),
  });
  await client.connect(transport);
  return client;
}

/**
 * @param {Client} client
 * @param {string} query
 * @returns {Promise<string>} The answer's text. Rejects if the tool reports an error.
 */
export async function explore(client, query) {
  const result = await client.callTool({ name: "codegraph_explore", arguments: { query } });
  const text = result.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  if (result.isError) throw new Error(text);
  return text;
}
