// Fails unless the committed bundle is what the sources build.

import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { build, resolveConfig } from "vite";

function contents(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return new Map(files.map((name) => [name, readFileSync(join(folder, name))]));
}

const outDir = mkdtempSync(join(tmpdir(), "stepwell-web-"));
try {
  await build({ logLevel: "warn", build: { outDir } });
  if (!isDeepStrictEqual(contents(outDir), contents((await resolveConfig({}, "build")).build.outDir))) {
    console.error("The web app's bundle is stale; run: python scripts/dev.py npm web run build");
    process.exitCode = 1;
  }
} finally {
  rmSync(outDir, { recursive: true });
}
