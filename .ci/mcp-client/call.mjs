// Prints the answer to one question: node call.mjs legacy|2026-07-28 BINARY PROJECT QUERY

import { connect, explore } from "./connect.mjs";

const [era, binary, project, query] = process.argv.slice(2);
if (!era || !binary || !project || !query) throw new Error("expected ERA BINARY PROJECT QUERY");

const client = await connect(era, binary, project, process.env);
try {
  console.log(await explore(client, query));
} finally {
  await client.close();
}
