import assert from "node:assert/strict";
import { test } from "node:test";
import { KnownSecrets } from "./known-secrets.ts";

const STRONG = "x7Kq9-Vb2mZp41";
const seen = (value) => ({ values: [value], origins: ["https://login.example.com"] });

test("a strong secret is hidden on every site, and a guessable one only on its own", () => {
  const secrets = new KnownSecrets();
  secrets.learn("a", seen(STRONG));
  secrets.learn("a", seen("postgres"));
  const shownAt = (url) => secrets.maskAt("a", [url]).text(`${STRONG} postgres`);
  assert.equal(shownAt("https://www.example.com/"), "[hidden] [hidden]");
  assert.equal(shownAt("https://example.org/"), "[hidden] postgres");
});

test("secrets are shared within an agent's sessions, and forgotten with them", () => {
  const secrets = new KnownSecrets();
  assert.equal(secrets.maskAt("a").text(STRONG), STRONG);
  secrets.learn("a/login", seen(STRONG));
  assert.equal(secrets.maskAt("a").text(STRONG), "[hidden]");
  assert.equal(secrets.maskAt("ab").text(STRONG), STRONG);
  secrets.forget((session) => session === "a/login");
  assert.equal(secrets.maskAt("a").text(STRONG), STRONG);
});

test("secrets survive storage, whatever the session is called", () => {
  const [before, after] = [new KnownSecrets(), new KnownSecrets()];
  before.learn("__proto__", seen(STRONG));
  after.restore(JSON.parse(JSON.stringify(before.toSaved())));
  assert.equal(after.maskAt("__proto__").text(STRONG), "[hidden]");
});
