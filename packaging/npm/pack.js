#!/usr/bin/env node
// Packs npm tarballs into OUTPUT_DIRECTORY. It publishes nothing.
//   pack.js OUTPUT_DIRECTORY VERSION                     the package @hookify/cli
//   pack.js OUTPUT_DIRECTORY VERSION GOOS GOARCH BINARY  the platform package that contains BINARY
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const systems = { linux: "linux", darwin: "darwin", windows: "win32" };
const architectures = { amd64: "x64", arm64: "arm64" };
const [outputDirectory, version, goos, goarch, binary] = process.argv.slice(2);
const repository = path.join(__dirname, "..", "..");

// packPackage packs a package with manifest and files, which maps each name in the package to its source path.
function packPackage(manifest, files) {
  using directory = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "hookify-npm-"));
  for (const [name, source] of Object.entries({ ...files, LICENSE: path.join(repository, "LICENSE") })) {
    fs.copyFileSync(source, path.join(directory.path, name));
  }
  fs.writeFileSync(path.join(directory.path, "package.json"), JSON.stringify({ ...manifest, version, license: "MIT" }, null, 2));
  fs.mkdirSync(outputDirectory, { recursive: true });
  execFileSync("npm", ["pack", "--loglevel=error", "--pack-destination", path.resolve(outputDirectory)], { cwd: directory.path, stdio: "inherit" });
}

function formatPackageName(system, architecture) {
  return `@hookify/${system}-${architecture}`;
}

if (!version || (goos && !(systems[goos] && architectures[goarch] && binary))) {
  console.error("usage: pack.js OUTPUT_DIRECTORY VERSION [linux|darwin|windows amd64|arm64 BINARY]");
  process.exit(1);
} else if (goos) {
  const manifest = {
    name: formatPackageName(systems[goos], architectures[goarch]),
    description: `The Hookify binary for ${goos}/${goarch}`,
    os: [systems[goos]],
    cpu: [architectures[goarch]],
    preferUnplugged: true,
  };
  packPackage(manifest, { [goos === "windows" ? "hookify.exe" : "hookify"]: binary });
} else {
  const platformPackages = Object.values(systems).flatMap((system) =>
    Object.values(architectures).map((architecture) => [formatPackageName(system, architecture), version]),
  );
  const manifest = {
    name: "@hookify/cli",
    description: "Hook dispatcher for coding agents",
    bin: { hookify: "hookify.js" },
    engines: { node: ">=26" },
    optionalDependencies: Object.fromEntries(platformPackages),
  };
  packPackage(manifest, { "hookify.js": path.join(__dirname, "hookify.js"), "README.md": path.join(repository, "README.md") });
}
