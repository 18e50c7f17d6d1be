import assert from "node:assert/strict";
import { test } from "node:test";
import { HiddenAddresses } from "./hidden-addresses.ts";

const addresses = new HiddenAddresses();

test("a hidden secret goes back only where it came from, and never by a guess", () => {
  addresses.note("ada", "https://a.test/1?token=abc");
  assert.equal(addresses.restore("ada", "https://a.test/2?p=2&token=[hidden]"), "https://a.test/2?p=2&token=abc");
  assert.equal(addresses.restore("ada", "https://a.test/?q=%5Bhidden%5D"), "https://a.test/?q=%5Bhidden%5D");
  const refused = (session, url) => assert.throws(() => addresses.restore(session, url), /secret hidden/, url);
  refused("bob", "https://a.test/?token=[hidden]");
  refused("ada", "https://b.test/?token=[hidden]");
  refused("ada", "https://a.test/?pin=[hidden]");
  refused("ada", "https://a.test/out?to=https://b.test/?token=[hidden]");
  addresses.note("ada", "https://a.test/3?token=xyz");
  refused("ada", "https://a.test/1?token=[hidden]");
});
