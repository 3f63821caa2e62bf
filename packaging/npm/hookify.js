#!/usr/bin/env node
// Runs the native binary of this platform for `npx hookify`. Hook registrations call that binary directly.
const { spawnSync } = require("node:child_process");

const isWindows = process.platform === "win32";
const packageName = `@hookify/${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`${packageName}/${isWindows ? "hookify.exe" : "hookify"}`);
} catch {
  console.error(`hookify: ${packageName} is not installed; reinstall without --omit=optional, or build Hookify with Go`);
  process.exit(1);
}
const args = process.argv.slice(2);
if (isWindows) {
  process.exit(spawnSync(binary, args, { stdio: "inherit" }).status ?? 1);
}
process.execve(binary, [binary, ...args], process.env);
