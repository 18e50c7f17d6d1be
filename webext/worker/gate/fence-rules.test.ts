import assert from "node:assert/strict";
import { test } from "node:test";
import { hostOf, isLoopback } from "../../policy/sites.ts";
import { allows, blocks } from "./fence-rules.ts";

test("the fence blocks exactly the hosts that the gate takes for loopback", () => {
  const local = ["localhost", "app.localhost.", "me@127.1", "0x7f000001", "0", "[::1]", "[::]", "[::ffff:127.0.0.1]"];
  const others = [
    "localhost.example.com",
    "127.example.com",
    "localhost@example.com",
    "[::2]",
    "example.com/localhost",
  ];
  for (const host of [...local, ...others]) {
    const url = new URL(`http://${host}:3000/`);
    const isBlocked = blocks({}).some(({ condition }) => new RegExp(condition.regexFilter).test(url.href));
    assert.deepEqual([isBlocked, isLoopback(hostOf(url))], [local.includes(host), local.includes(host)], host);
  }
});

test("opening a place opens one port", () => {
  const filters = (place) => allows({}, place).map(({ condition }) => condition.urlFilter);
  assert.deepEqual(filters("app.localhost:3000"), ["||app.localhost:3000/"]);
  assert.deepEqual(filters("app.localhost:80"), ["||app.localhost:80/", "||app.localhost/"]);
});
