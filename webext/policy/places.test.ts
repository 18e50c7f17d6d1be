import assert from "node:assert/strict";
import { test } from "node:test";
import { identifiesServer, isLocalServer, placeOf } from "./places.ts";

test("the usual spellings of this computer are one place, and each port is another", () => {
  for (const host of ["localhost", "LOCALHOST.", "127.1", "2130706433", "[::1]", "0"])
    assert.equal(placeOf(new URL(`http://${host}:3000/a`)), "localhost:3000");
  assert.equal(placeOf(new URL("https://app.localhost/")), "app.localhost:443");
});

test("a public name means its server only with a certificate", () => {
  assert.ok(identifiesServer(new URL("http://shop.test:8000")));
  assert.ok(identifiesServer(new URL("https://shop.example.com")));
  assert.ok(!identifiesServer(new URL("http://shop.example.com:8000")));
});

test("a proxy on loopback is not taken for a local server", () => {
  const rows: [url: string, isProxy: boolean, reachesWeb: boolean, isLocal: boolean][] = [
    ["https://a.example", false, true, true],
    ["https://a.example", false, false, false],
    ["https://a.example", true, true, false],
    ["http://a.example", false, false, true],
    ["http://a.example", true, false, false],
    ["http://a.example:9200", true, false, true],
  ];
  for (const [url, isProxy, reachesWeb, want] of rows)
    assert.equal(isLocalServer(new URL(url), { isProxy, reachesWeb }), want, `${url} ${isProxy} ${reachesWeb}`);
});
