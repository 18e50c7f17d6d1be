import assert from "node:assert/strict";
import { test } from "node:test";
import { fits, literally } from "./pattern.ts";

test("a pattern fits whole texts, in any case and spacing", () => {
  assert.ok(fits("Save  draft", " save\u00a0Draft "));
  assert.ok(fits("Ada \\## *", "Ada #12 opened"));
  assert.ok(!fits("Save", "Save all"));
  assert.ok(!fits("Order #", "Order new"));
});

test("a value is never a pattern", () => {
  for (const text of ["a*", "#1", "a\\*", "(x|y)", "1+1 [a]", "😀."]) assert.ok(fits(literally(text), text), text);
  assert.ok(!fits(literally("a*"), "ab"));
  assert.ok(!fits(literally("a＊"), "ab"));
});
