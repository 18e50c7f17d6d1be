// Builds the unpacked extension into webext/dist.
import { createHash } from "node:crypto";
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { buildForFirefox } from "./build-firefox.ts";

process.chdir(import.meta.dirname);
const BUILD_MARK = "@@build@@";

function readJson(path: string): Record<string, unknown> {
  return JSON.parse(readFileSync(path, "utf8"));
}

function digestOf(paths: string[]): string {
  const hash = createHash("sha256");
  for (const path of paths.sort()) hash.update(readFileSync(path));
  return hash.digest("hex").slice(0, 16);
}

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: [
    { in: "worker/main.ts", out: "worker" },
    ...globSync("ui/*.html").map((path) => ({ in: path.replace(/html$/, "ts"), out: basename(path, ".html") })),
    { in: "studio/main.ts", out: "studio" },
    { in: "ui/styles/main.css", out: "ui" },
    ...globSync("page/bundles/*.ts").map((path) => ({ in: path, out: path.replace(/bundles.|\.ts$/g, "") })),
  ],
  absWorkingDir: import.meta.dirname,
  outdir: "dist",
  bundle: true,
  format: "iife",
  target: "chrome128",
  define: { BUILD: JSON.stringify(BUILD_MARK) },
  logLevel: "warning",
});
for (const path of globSync("icons/*.png")) cpSync(path, `dist/${path}`);
for (const path of globSync("{ui,studio}/*.html")) cpSync(path, `dist/${basename(path)}`);
const { version } = readJson("../package.json");
writeFileSync("dist/manifest.json", JSON.stringify({ ...readJson("manifest.json"), version }, null, 2));

await buildForFirefox();

// The digest goes into the worker itself: Chrome may run a cached worker while newer files are on disk.
const digest = digestOf(globSync("{dist,dist-firefox}/**/*.*"));
writeFileSync("dist/worker.js", readFileSync("dist/worker.js", "utf8").replaceAll(BUILD_MARK, digest));
writeFileSync("dist/build.txt", digest);
