import assert from "node:assert/strict";
import { test } from "node:test";
import { type Policy, privateEntry } from "./rules.ts";

function entry(place: string, changes: Partial<Policy> = {}): string | undefined {
  const policy: Policy = { mode: "balanced", grants: [], privateAdded: [], privateRemoved: [], never: [], ...changes };
  return privateEntry(policy, new URL(`https://${place}`));
}

test("document, chat and identity apps are private, and their makers' public sites are not", () => {
  const apps = ["docs.google.com/document/d/1", "www.notion.so/plan", "www.dropbox.com/home", "dropbox.com/home"];
  for (const place of [...apps, "acme.okta.com", "acme.slack.com", "api.acme.slack.com", "acme.atlassian.net"])
    assert.ok(entry(place), place);
  for (const place of ["slack.com/help", "api.slack.com", "www.okta.com", "developer.okta.com", "help.dropbox.com"])
    assert.equal(entry(place), undefined, place);
});

test("the user's own changes outlast a wider list", () => {
  assert.equal(entry("app.slack.com/client", { privateRemoved: ["app.slack.com"] }), undefined);
  assert.equal(entry("acme.slack.com", { privateRemoved: ["app.slack.com"] }), "slack.com");
  assert.equal(entry("api.slack.com", { privateAdded: ["slack.com"] }), "slack.com");
});
