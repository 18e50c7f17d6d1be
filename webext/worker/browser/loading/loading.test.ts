import assert from "node:assert/strict";
import { test } from "node:test";
import { Loading } from "./loading.ts";
import { MAX_REQUESTS } from "./traffic.ts";

const url = "https://shop.test/order";

test("late events of the old document do not advance the next navigation", () => {
  const { navigation } = new Loading();
  navigation.commit({ url, documentId: "old" });
  navigation.start();
  navigation.parse();
  navigation.finish();
  assert.equal(navigation.stage, "requested");
  navigation.fail("net::ERR_ABORTED");
  assert.equal(navigation.documentId, "old");
  assert.equal(navigation.isLoading, false);
});

test("an arrival is taken once, and says whether the HTML was still coming", () => {
  const { navigation } = new Loading();
  navigation.answer({ url, status: 404, headers: {} });
  navigation.commit({ url });
  navigation.moveWithinDocument(`${url}#top`);
  assert.deepEqual(navigation.takeArrival(), { status: 404, error: "", unfinished: true });
  assert.equal(navigation.takeArrival(), undefined);
});

test("a navigation that only changes the fragment ends at once", () => {
  const { navigation } = new Loading();
  navigation.commit({ url });
  navigation.expect();
  navigation.moveWithinDocument(`${url}#top`);
  assert.equal(navigation.stage, "idle");
  assert.deepEqual(navigation.takeArrival(), { sameDocument: true });
});

test("a form stays unanswered when its tab stops, and a later GET makes its address safe to reload", () => {
  const { navigation } = new Loading();
  navigation.request(url, "POST");
  navigation.stop();
  assert.ok(navigation.unansweredPostAt > 0);
  navigation.answer({ url, status: 200, headers: {} });
  assert.equal(navigation.unansweredPostAt, 0);
  assert.ok(navigation.wasPosted(url));
  navigation.request(url, "GET");
  assert.ok(!navigation.wasPosted(url));
});

test("a step's requests keep their method and outcome through redirects and a new page", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1000 });
  const { traffic } = new Loading();
  traffic.begin("earlier", { kind: "data", method: "POST", url });
  t.mock.timers.tick(1);
  traffic.begin("save", { kind: "data", method: "PUT", url });
  traffic.begin("slow", { kind: "data", method: "DELETE", url });
  traffic.begin("form", { kind: "page", method: "POST", url });
  traffic.answer("form", 303);
  traffic.begin("form", { kind: "page", method: "GET", url });
  traffic.answer("form", 200);
  traffic.abandon();
  traffic.end("form");
  traffic.end("save", "net::ERR_ABORTED");
  assert.deepEqual(
    traffic.since(1001).map(({ method, status, error, ended }) => [method, status, error, ended]),
    [
      ["PUT", 0, "net::ERR_ABORTED", true],
      ["DELETE", 0, "", false],
      ["POST", 303, "", true],
      ["GET", 200, "", true],
    ],
  );
  assert.ok(!traffic.isBusy(0, "all"));
});

test("many images push out neither a write, a failure nor a request in flight", () => {
  const { traffic } = new Loading();
  const complete = (id, method, status) => {
    traffic.begin(id, { kind: "asset", method, url: id });
    traffic.answer(id, status);
    traffic.end(id);
  };
  complete("write", "POST", 200);
  complete("limited", "GET", 429);
  traffic.begin("slow", { kind: "data", method: "GET", url: "slow" });
  for (let i = 0; i < 2 * MAX_REQUESTS; i++) complete("image", "GET", 200);
  const kept = traffic.since(0).map(({ url }) => url);
  assert.equal(kept.length, MAX_REQUESTS);
  assert.deepEqual(kept.slice(0, 4), ["write", "limited", "slow", "image"]);
});

test("requests that never end are bounded too", () => {
  const { traffic } = new Loading();
  for (let i = 0; i <= MAX_REQUESTS; i++) traffic.begin(String(i), { kind: "stream", method: "GET", url }, false);
  assert.ok(!traffic.isOpen("0"));
  assert.ok(traffic.isOpen("1"));
});

test("a wait with no timeout ends with its signal", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const stop = new AbortController();
  const waiting = new Loading().until(() => false, Number.POSITIVE_INFINITY, stop.signal);
  stop.abort(new Error("cancelled"));
  await assert.rejects(waiting, /cancelled/);
});
