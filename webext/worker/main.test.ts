import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { test } from "node:test";
import { build } from "esbuild";

// Node has no `chrome`, so a file that uses it on import throws. The files are bundled because Node cannot run enums.
test("no file but main.ts uses the browser when it is imported", async () => {
  const resolveDir = import.meta.dirname;
  const paths = globSync("**/*.ts", { cwd: resolveDir }).filter((path) => !/\bmain\.ts$|\.test\.ts$/.test(path));
  assert.ok(paths.length > 0);
  const contents = paths.map((path) => `import ${JSON.stringify(`./${path}`)};`).join("");
  const { outputFiles } = await build({ stdin: { contents, resolveDir }, bundle: true, write: false });
  assert.doesNotThrow(new Function(outputFiles[0].text));
});
