import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { connect, explore } from "./connect.mjs";

const REVISION_OF_ERA = { legacy: "2025-11-25", auto: "2026-07-28", "2026-07-28": "2026-07-28" };

for (const [era, revision] of Object.entries(REVISION_OF_ERA)) {
  test(`the official client explores in the ${era} mode`, async (t) => {
    const folder = await mkdtemp(join(tmpdir(), "codegraph-"));
    const project = join(folder, "project");
    await mkdir(project);
    await writeFile(join(project, "prices.py"), "def with_tax(amount):\n    return amount * 1.2\n");

    const client = await connect(era, process.env.CODEGRAPH_BIN ?? "codegraph", project, {
      CODEGRAPH_CACHE_DIR: join(folder, "cache"),
      CODEGRAPH_SOCKET_DIR: join(folder, "sockets"),
      CODEGRAPH_MCP_TOOLS: "all",
    });
    t.after(async () => {
      await client.close();
      await rm(folder, { recursive: true });
    });

    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    assert.match(client.getInstructions() ?? "", /codegraph_explore/);
    const { tools } = await client.listTools();
    assert.equal(tools[0]?.name, "codegraph_explore");
    assert.match(await explore(client, "with_tax"), /2\t {4}return amount \* 1\.2/);
    await assert.rejects(explore(client, " "), /the query is empty/);
  });
}
