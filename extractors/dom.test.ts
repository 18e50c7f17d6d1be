import assert from "node:assert/strict";
import { test } from "node:test";
import { tally } from "./dom.ts";

test("a rounded count is not taken for its first digits", () => {
  const cases = {
    "(53.5K)": "53.5K",
    "(1,2 k)": "1,2 k",
    "-1.1k points": "-1.1k",
    "(1.2万)": "1.2万",
    "1,020 ratings": 1020,
    "12 Kundenrezensionen": 12,
    "7 Mal": 7,
    none: undefined,
  };
  for (const [label, want] of Object.entries(cases)) assert.equal(tally(label), want, label);
});
