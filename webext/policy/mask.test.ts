import assert from "node:assert/strict";
import { test } from "node:test";
import { isWeak, Mask, tokensIn } from "./mask.ts";
import { maskResult } from "./mask-result.ts";

const deep = (mask, result) => maskResult(result, "", () => mask);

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
    const { scriptJson } = deep(mask, { scriptJson: JSON.stringify([secret, JSON.stringify({ secret }), 1.5]) });
    assert.deepEqual(JSON.parse(scriptJson), ["[hidden]", '{"secret":"[hidden]"}', 1.5], secret);
  }
});

test("a card number is hidden however it is grouped", () => {
  const mask = new Mask(["4539 1488 0343 6467"]);
  for (const spelt of ["4539148803436467", "4539-1488-0343-6467", "4539+1488%200343 6467"])
    assert.equal(mask.text(spelt), "[hidden]");
  assert.equal(mask.json("[4539148803436467]"), '["[hidden]"]');
});

test("a short secret spoils neither other numbers nor a picture", () => {
  const result = { text: "order 1234567, room 737", scriptJson: '{"737":"737"}', pieces: ["AAqwertyAA"] };
  assert.deepEqual(deep(new Mask(["737", "123456", "qwerty"]), result), {
    ...result,
    scriptJson: '{"737":"[hidden]"}',
  });
});

test("a short secret is hidden where it is a whole value", () => {
  const result = (code: string) => ({
    property: { content: code },
    selected: [code, "room 737"],
    storage: [{ name: "737", content: code }],
  });
  assert.deepEqual(deep(new Mask(["737"]), result("737")), result("[hidden]"));
});

test("a row's cells are masked where they are the keys of its columns", () => {
  const result = (key: string) => ({
    witness: { targets: { Revoke: { description: { row: [key] }, columns: { [key]: "Key", Ada: "Owner" } } } },
  });
  assert.deepEqual(deep(new Mask(["k7Qx2Lm9Zt4Vb8Rc"]), result("k7Qx2Lm9Zt4Vb8Rc")), result("[hidden]"));
});

test("credentials are told from other headers", () => {
  const headers = { Authorization: "Bearer abcdefghijklm", "X-Api-Key": "nopqrstuvwxyz", Accept: "application/json" };
  assert.deepEqual(tokensIn(headers), ["abcdefghijklm", "nopqrstuvwxyz"]);
});

test("a secret that is also a role or a folder's name leaves those alone", () => {
  const result = { nodes: [{ role: "button", name: "button" }], download: { path: "/home/button/a.csv" } };
  assert.deepEqual(deep(new Mask(["button"]), result), { ...result, nodes: [{ role: "button", name: "[hidden]" }] });
});

test("passwords that pages hold by chance are told from the rest", () => {
  for (const weak of [
    "postgres",
    "mysecretpassword",
    "my-secret-pw",
    "Summer2024!",
    "P@ssw0rd",
    "admin123",
    "12345678",
  ])
    assert.ok(isWeak(weak), weak);
  for (const strong of ["Tr0ub4dor&3", "xK9mQ2vLp", "correct horse battery staple", "4539 1488 0343 6467"])
    assert.ok(!isWeak(strong), strong);
});

test("a weak secret is hidden as a word, and never inside one, in a tag or in a link's path", () => {
  const mask = new Mask(["postgres", "section"]);
  for (const text of ["is postgres.", "?a=postgres&b", "x%20postgres", "db://me:postgres@host", "密码是postgres"])
    assert.equal(mask.text(text), text.replace("postgres", "[hidden]"));
  const whole =
    '<section class="a section"><a href="/db/postgres">postgres-operator</a> postgres://h/postgres ?section=2</section>';
  assert.equal(mask.text(whole), whole);
  let seed = 11;
  const letter = () => {
    seed = (seed * 48271) % 2147483647;
    return "abqzQé_7"[seed % 8];
  };
  for (let round = 0; round < 300; round++) {
    const text = `${letter()}postgres postgres${letter()} ${letter()}-section`;
    assert.equal(mask.text(text), text);
  }
});

test("a tab's address loses its secrets, and a page's link keeps its own", () => {
  const url = "https://a.test/?token=abc";
  assert.deepEqual(deep(new Mask([]), { tab: { url, title: "a.test/?token=abc" }, nodes: [{ url }] }), {
    tab: { url: "https://a.test/?token=[hidden]", title: "a.test/?token=[hidden]" },
    nodes: [{ url }],
  });
});

test("the start of a token is hidden where a text was cut, and nothing else is", () => {
  const mask = new Mask(["ab1-ab1-ab1-ab1-ab1-x9Qz7"]);
  assert.equal(mask.text('"is ab1-ab1-ab1-ab1-ab1-x…" and… more'), '"is [hidden]…" and… more');
  for (const plain of ["ab1-ab1…", "ab1-ab1-ab1-other…", "… ab1-ab1-ab1-ab1"]) assert.equal(mask.text(plain), plain);
});
