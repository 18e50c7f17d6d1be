// Builds webext/dist-firefox: the files that Firefox's add-on has beside, or in place of, those in webext/dist.
import { globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const SOURCES = "worker/browser/firefox";
/** Keys of the manifest, and permissions. */
const ONLY_IN_CHROME = new Set(["key", "minimum_chrome_version", "web_accessible_resources", "debugger", "offscreen"]);
const OUT = "dist-firefox";

export async function buildForFirefox(): Promise<void> {
  rmSync(OUT, { recursive: true, force: true });
  await build({
    entryPoints: [
      { in: `${SOURCES}/worker.main.ts`, out: "firefox-worker" },
      { in: `${SOURCES}/ui.main.ts`, out: "firefox-ui" },
      { in: `${SOURCES}/content.main.ts`, out: "page/firefox" },
    ],
    absWorkingDir: import.meta.dirname,
    outdir: OUT,
    bundle: true,
    format: "iife",
    target: "firefox140",
    logLevel: "warning",
  });
  for (const path of globSync("ui/*.html")) {
    const page = readFileSync(path, "utf8")
      .replace("<script", '<script src="firefox-ui.js"></script><script')
      .replace("searches, reads and clicks", "searches and reads");
    writeFileSync(`${OUT}/${basename(path)}`, page);
  }
  // Firefox's own policy for pages would turn each http:// fetch into https://, so its manifest names another.
  const own = JSON.parse(readFileSync(`${SOURCES}/manifest.json`, "utf8"));
  const shared = JSON.parse(readFileSync("dist/manifest.json", "utf8"));
  for (const key of ONLY_IN_CHROME) delete shared[key];
  const permissions = [...shared.permissions.filter((name: string) => !ONLY_IN_CHROME.has(name)), ...own.permissions];
  writeFileSync(`${OUT}/manifest.json`, JSON.stringify({ ...shared, ...own, permissions }, null, 2));
}
