import assert from "node:assert/strict";
import { test } from "node:test";
import { addAnswer, addRequest, current, indexOfGrant, MAX_PENDING } from "./ledger.ts";

const empty = () => ({ grants: [], refusals: [], requests: [], handovers: [], picks: [] });
const ask = (ledger, session, right, site = "shop.test") =>
  addRequest(ledger, { asker: { session, agent: "pi", cwd: "" }, scope: { site, right }, concern: "site" });
const open = ({ requests }) => requests.map(({ asker, scope }) => `${asker.session} ${scope.right}`);

test("an open request covers weaker ones of its own session only", () => {
  const ledger = empty();
  const first = ask(ledger, "a", "act");
  assert.equal(ask(ledger, "a", "read"), first);
  ask(ledger, "a", "script");
  ask(ledger, "b", "read");
  assert.deepEqual(open(ledger), ["a act", "a script", "b read"]);
});

test("a yes grants the weaker rights too, and to that session alone", () => {
  const ledger = empty();
  const [, act] = [
    ask(ledger, "a", "read"),
    ask(ledger, "a", "act"),
    ask(ledger, "a", "script"),
    ask(ledger, "b", "read"),
  ];
  addAnswer(ledger, act, true);
  assert.deepEqual(open(ledger), ["a script", "b read"]);
  assert.equal(indexOfGrant(ledger, "a", { site: "shop.test", right: "read" }), 0);
  assert.equal(indexOfGrant(ledger, "a", { site: "shop.test", right: "script" }), -1);
  assert.equal(indexOfGrant(ledger, "b", { site: "shop.test", right: "read" }), -1);
});

test("a no refuses the stronger rights too, until it expires", (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  const ledger = empty();
  const [, act] = [ask(ledger, "a", "read"), ask(ledger, "a", "act"), ask(ledger, "a", "script")];
  addAnswer(ledger, act, false);
  assert.deepEqual(open(ledger), ["a read"]);
  assert.equal(ask(ledger, "a", "script"), "refused");
  assert.equal(current(ledger.refusals).length, 1);
  t.mock.timers.tick(31 * 60_000);
  assert.deepEqual(current(ledger.refusals), []);
});

test("one session cannot flood the user with requests", () => {
  const ledger = empty();
  for (let n = 0; n < MAX_PENDING; n++) ask(ledger, "a", "read", `site${n}.test`);
  assert.equal(ask(ledger, "a", "read"), "too many");
  assert.equal(ask(ledger, "b", "read").asker.session, "b");
});
