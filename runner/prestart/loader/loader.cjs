// Blocks a prestarted Node until its event arrives. NODE_OPTIONS preloads this file before the script is resolved.
"use strict";

function waitForEvent() {
  const fs = require("node:fs");
  for (const name of ["child_process", "net", "os", "readline", "stream", "url"]) require(`node:${name}`);
  fs.writeSync(4, "r");
  const entries = fs.readFileSync(3, "utf8").split("\0");
  if (entries.pop() !== "=end") process.exit(0);
  for (const entry of entries) {
    const separator = entry.indexOf("=");
    if (separator < 0) delete process.env[entry];
    else process.env[entry.slice(0, separator)] = entry.slice(separator + 1);
  }
  fs.writeSync(4, "a");
  fs.closeSync(3);
  fs.closeSync(4);
}

// A worker thread preloads this file again.
if (require("node:worker_threads").isMainThread) waitForEvent();
delete require.cache[__filename];
