import assert from "node:assert/strict";
import { test } from "node:test";
import { BUILT_IN_PRIVATE } from "./private-list.ts";
import { type Access, judge, type Mode, type Policy, type Right, type Scope } from "./rules.ts";
import { parseSite } from "./sites.ts";

const MODES: Mode[] = ["strict", "balanced", "open"];
const RIGHTS: Right[] = ["read", "act", "script", "upload"];
const BALANCED: Policy = { mode: "balanced", grants: [], privateAdded: [], privateRemoved: [], never: [] };

function verdict(access: Access, policy: Partial<Policy> = {}, passing: Scope[] = []): ReturnType<typeof judge> {
  return judge({ ...BALANCED, ...policy }, passing, access, (host) => host === "nas.example.com");
}

test("the table of docs/security.md", () => {
  const userTab = { id: 1, url: "https://example.com/", title: "" };
  const rows: [Access, string][] = [
    [{ right: "read", url: "https://www.google.co.uk/search?q=tides" }, "allowed allowed allowed"],
    [{ right: "script", url: "http://localhost:3000/" }, "allowed allowed allowed"],
    [{ right: "upload", url: "http://[::1]/" }, "allowed allowed allowed"],
    [{ right: "read", url: "https://example.com/" }, "ask allowed allowed"],
    [{ right: "read", url: "https://localhost.example.com/" }, "ask allowed allowed"],
    [{ right: "read", url: "https://github.com/settings-sync" }, "ask allowed allowed"],
    [{ right: "read", url: "https://example.com/", userTab }, "ask ask allowed"],
    [{ right: "act", url: "https://www.google.com/search" }, "ask ask allowed"],
    [{ right: "script", url: "https://example.com/" }, "ask ask allowed"],
    [{ right: "upload", url: "https://example.com/" }, "ask ask allowed"],
    ...["10.0.0.1", "0xc0a80001", "[fd00::1]", "[::ffff:172.16.0.1]", "router", "nas.example.com"].map(
      (host): [Access, string] => [{ right: "read", url: `http://${host}/` }, "ask ask allowed"],
    ),
    ...["MAIL.google.com.", "a.mail.google.com:8443", "github.com//%53ettings/keys", "github.com/settings.json"].map(
      (place): [Access, string] => [{ right: "read", url: `https://${place}` }, "ask ask ask"],
    ),
  ];
  for (const [access, want] of rows) {
    assert.equal(MODES.map((mode) => verdict(access, { mode }).outcome).join(" "), want, JSON.stringify(access));
  }
});

test("a grant stays with its owner, and does not open a private part of its site", () => {
  const grants = ["google.com", "github.com", "ada.github.io"].map((site): Scope => ({ site, right: "script" }));
  const outcome = (url: string): string => verdict({ right: "act", url }, { grants }).outcome;
  for (const url of ["https://maps.google.com/", "https://github.com/ada", "https://ada.github.io/"])
    assert.equal(outcome(url), "granted", url);
  for (const url of [
    "https://mail.google.com/",
    "https://github.com/settings",
    "https://bob.github.io/",
    "https://notgoogle.com/",
    "https://google.com.example.com/",
  ])
    assert.equal(outcome(url), "ask", url);
});

test("over every combination, the never list wins, and one yes to each question is enough", () => {
  const places = [...BUILT_IN_PRIVATE, "www.example.co.uk/a", "10.0.0.1", "router", "[fd00::1]", "localhost:3000"];
  const tabs = [undefined, { id: 1, url: "https://example.com/", title: "" }];
  for (const place of places) {
    for (const [mode, right, userTab] of MODES.flatMap((m) =>
      RIGHTS.flatMap((r) => tabs.map((t) => [m, r, t] as const)),
    )) {
      const access = { right, url: `https://${place}/x`, userTab, files: right === "upload" ? ["/a"] : undefined };
      const given: Scope[] = [];
      for (let next = verdict(access, { mode }); next.outcome === "ask"; next = verdict(access, { mode }, given)) {
        assert.ok(given.push(next.scope) <= (userTab ? 2 : 1), `asked again for ${JSON.stringify(access)}`);
      }
      assert.equal(verdict(access, { mode, never: [parseSite(place)] }, given).outcome, "never", place);
    }
  }
});

test("a site is read as people type it", () => {
  const typed = {
    " Example.COM ": "example.com",
    "https://www.example.com/a?b=c": "example.com",
    "*.example.com": "example.com",
    "example.com/Billing/*": "example.com/billing",
    "bücher.example": "xn--bcher-kva.example",
  };
  for (const [text, site] of Object.entries(typed)) assert.equal(parseSite(text), site);
  for (const text of ["", "my bank", "*", "chrome://settings", "ada@example.com", "exa*mple.com"])
    assert.throws(() => parseSite(text), /is not a site/, text);
  for (const site of BUILT_IN_PRIVATE) assert.equal(parseSite(site), site);
});
