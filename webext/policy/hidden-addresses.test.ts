import assert from "node:assert/strict";
import { test } from "node:test";
import { noteHiddenParts, restoreHiddenParts } from "./hidden-addresses.ts";

test("a hidden secret goes back only where it came from, and never by a guess", () => {
  noteHiddenParts("ada", "https://a.test/1?token=abc");
  assert.equal(restoreHiddenParts("ada", "https://a.test/2?p=2&token=[hidden]"), "https://a.test/2?p=2&token=abc");
  assert.equal(restoreHiddenParts("ada", "https://a.test/?q=%5Bhidden%5D"), "https://a.test/?q=%5Bhidden%5D");
  const refused = (session, url) => assert.throws(() => restoreHiddenParts(session, url), /secret hidden/, url);
  refused("bob", "https://a.test/?token=[hidden]");
  refused("ada", "https://b.test/?token=[hidden]");
  refused("ada", "https://a.test/?pin=[hidden]");
  refused("ada", "https://a.test/out?to=https://b.test/?token=[hidden]");
  noteHiddenParts("ada", "https://a.test/3?token=xyz");
  refused("ada", "https://a.test/1?token=[hidden]");
});
