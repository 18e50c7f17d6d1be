import assert from "node:assert/strict";
import { test } from "node:test";
import { Mask, tokensIn } from "./mask.ts";

const CHARACTERS = [...String.raw`abXY09 &<>"'\/+%.*([$^|é密🔑`];

test("a secret of any characters is hidden in each spelling, and JSON stays valid", () => {
  let seed = 7;
  const below = (limit: number): number => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  for (let round = 0; round < 500; round++) {
    const secret = `k${Array.from({ length: 5 + below(12) }, () => CHARACTERS[below(CHARACTERS.length)]).join("")}z`;
    const mask = new Mask([secret]);
    for (const spelt of [secret, encodeURIComponent(secret), new URLSearchParams({ "": secret }).toString().slice(1)])
      assert.equal(mask.text(`was ${spelt};`), "was [hidden];", secret);
    const { json } = mask.deep({ json: JSON.stringify([secret, JSON.stringify({ secret }), 1.5]) });
    assert.deepEqual(JSON.parse(json), ["[hidden]", '{"secret":"[hidden]"}', 1.5], secret);
  }
});

test("a card number is hidden however it is grouped", () => {
  const mask = new Mask(["4539 1488 0343 6467"]);
  for (const spelt of ["4539148803436467", "4539-1488-0343-6467", "4539+1488%200343 6467"])
    assert.equal(mask.text(spelt), "[hidden]");
  assert.equal(mask.json("[4539148803436467]"), '["[hidden]"]');
});

test("a short secret spoils neither other numbers nor a picture", () => {
  const result = { text: "order 1234567, room 737", json: '{"737":"737"}', pieces: ["AAqwertyAA"] };
  assert.deepEqual(new Mask(["737", "123456", "qwerty"]).deep(result), { ...result, json: '{"737":"[hidden]"}' });
});

test("credentials are told from other headers", () => {
  const headers = { Authorization: "Bearer abcdefghijklm", "X-Api-Key": "nopqrstuvwxyz", Accept: "application/json" };
  assert.deepEqual(tokensIn(headers), ["abcdefghijklm", "nopqrstuvwxyz"]);
});

test("a secret that is also a role or a folder's name leaves those alone", () => {
  const result = { nodes: [{ role: "button", name: "button" }], download: { path: "/home/button/a.csv" } };
  assert.deepEqual(new Mask(["button"]).deep(result), { ...result, nodes: [{ role: "button", name: "[hidden]" }] });
});
