import assert from "node:assert/strict";
import { test } from "node:test";
import { compareValues } from "./values.ts";

test("an amount may change its notation, but not its value", () => {
  for (const within of [false, true]) {
    for (const [wanted, held, likeness] of [
      ["1234.5", "$1,234.50", "reformatted"],
      ["1234.5", "1.234,50 €", "reformatted"],
      ["1234,5", "1 234,50", "reformatted"],
      ["1234567", "1'234'567", "reformatted"],
      ["5551234567", "(555) 123-4567", "reformatted"],
      ["1.5", "15", "different"],
      ["1,5", "15", "different"],
      ["1.500", "15.00", "different"],
      ["-5", "5", "different"],
    ]) {
      assert.equal(compareValues(wanted, held, within), likeness, `${wanted} as ${held}`);
    }
  }
});

test("every locale's way to write a number is that number, and no other", () => {
  let seed = 7;
  for (let round = 0; round < 300; round++) {
    seed = (seed * 48271) % 2147483647;
    const amount = ((seed % 10 ** (3 + (round % 6))) + 100) / 100;
    for (const locale of ["en-US", "de-DE", "fr-FR", "pt-BR"]) {
      const held = amount.toLocaleString(locale, { minimumFractionDigits: 2 });
      assert.notEqual(compareValues(String(amount), held), "different", `${amount} as ${held}`);
      assert.equal(compareValues(String(Math.round(amount * 100)), held), "different", held);
    }
  }
});
