import assert from "node:assert/strict";
import { test } from "node:test";
import { parseChord } from "./keys.ts";

test("chords are read as people write them", () => {
  const keys = (chord) => parseChord(chord).map(({ key }) => key);
  assert.deepEqual(keys("ctrl + A"), ["Control", "a"]);
  assert.deepEqual(keys("Control++"), ["Control", "+"]);
  assert.deepEqual(keys("A"), ["A"]);
  assert.deepEqual(keys("esc"), ["Escape"]);
  for (const word of ["hello", "constructor"]) assert.throws(() => parseChord(word), { code: "bad_input" });
});
