#!/usr/bin/env node
// Runs the binary of the package that npm chose for this platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";

/** @returns {string} */
function binary() {
  const name = `codegraph-engine-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "codegraph.exe" : "codegraph";
  try {
    return createRequire(import.meta.url).resolve(`${name}/${file}`);
  } catch {
    console.error(`codegraph: ${name} is not installed; it is an optional dependency`);
    process.exit(2);
  }
}

const env = { ...process.env, CODEGRAPH_LAUNCHER: fileURLToPath(import.meta.url) };
const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit", env });
process.on("SIGINT", () => child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill("SIGTERM"));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
