import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { CALM, TIMEOUT } from "../../../policy/settling.ts";
import { Loading } from "./loading.ts";
import { awaitEffects, awaitLoad, awaitText, hasReached, hasSettled } from "./settle.ts";

const url = "https://shop.test/";
const { signal } = new AbortController();
let loading: Loading;

beforeEach(() => {
  mock.timers.enable({ apis: ["Date", "setTimeout"], now: 100_000 });
  loading = new Loading();
});
afterEach(() => mock.timers.reset());

const begin = (id, kind = "data", awaited = true) => loading.traffic.begin(id, { kind, method: "GET", url }, awaited);
const action = () => ({ startedAt: Date.now(), signal });

/** Runs the clock until the work ends, and gives its result and how many milliseconds it took. */
async function timed(work) {
  const start = Date.now();
  let outcome: unknown[] | undefined;
  void work.then((value) => {
    outcome = [value, Date.now() - start];
  });
  while (Date.now() - start < 60_000) {
    await new Promise(setImmediate);
    if (outcome) return outcome;
    mock.timers.tick(10);
  }
  assert.fail("the wait never ended");
}

function read(look, emptyPageMs = TIMEOUT.emptyPage, deadline = Number.POSITIVE_INFINITY) {
  const sight = async () => ({ ready: false, textLength: 500, expectant: false, ...look() });
  return timed(awaitText(loading, sight, { emptyPageMs, deadline, signal }));
}

test("an image holds up only networkidle, and a stream holds up nothing", () => {
  begin("events", "stream", false);
  assert.ok(hasSettled(loading, CALM.networkIdle));
  begin("photo", "asset");
  mock.timers.tick(1000);
  assert.ok(hasSettled(loading, CALM.reading));
  assert.ok(hasSettled(loading, CALM.action));
  assert.ok(!hasSettled(loading, CALM.networkIdle));
});

test("a long poll holds up a read for four seconds, and networkidle until it ends", () => {
  begin("poll");
  mock.timers.tick(4000);
  assert.ok(!hasSettled(loading, CALM.reading));
  mock.timers.tick(1);
  assert.ok(hasSettled(loading, CALM.reading));
  loading.traffic.end("poll");
  mock.timers.tick(499);
  assert.ok(!hasSettled(loading, CALM.networkIdle));
  mock.timers.tick(1);
  assert.ok(hasSettled(loading, CALM.networkIdle));
});

test("a response that the page does not read stops counting a second after its last part", () => {
  begin("big");
  loading.traffic.receive("big");
  mock.timers.tick(900);
  loading.traffic.receive("big");
  mock.timers.tick(900);
  assert.ok(!hasSettled(loading, CALM.networkIdle));
  mock.timers.tick(100);
  assert.ok(hasSettled(loading, CALM.networkIdle));
});

test("wait --load judges the document, but not one that is about to be replaced", async () => {
  const reached = (state) =>
    Promise.all(["domcontentloaded", "load", "networkidle"].map((to) => hasReached(loading, to, async () => state)));
  assert.deepEqual(await reached("loading"), [false, false, false]);
  assert.deepEqual(await reached("interactive"), [true, false, false]);
  assert.deepEqual(await reached("complete"), [true, true, true]);
  begin("data");
  assert.deepEqual(await reached("complete"), [true, true, false]);
  loading.navigation.start();
  assert.deepEqual(await reached("complete"), [false, false, false]);
});

test("a read waits for a pause after the last request, unless its selector matches", async () => {
  assert.deepEqual(await read(() => ({})), [true, 250]);
  begin("data");
  assert.deepEqual(await read(() => ({ ready: true })), [true, 0]);
  setTimeout(() => loading.traffic.end("data"), 1000);
  assert.deepEqual(await read(() => ({})), [true, 1250]);
});

test("an empty page gets time to fill", async () => {
  assert.deepEqual(await read(() => ({ expectant: true })), [true, 2550]);
  assert.deepEqual(await read(() => ({ expectant: true }), 0), [true, 250]);
});

test("a page that never stops changing is unfinished only if it lacks its content", async () => {
  assert.deepEqual(await read(() => ({ textLength: Date.now() })), [true, 6050]);
  assert.deepEqual(await read(() => ({ textLength: Date.now(), expectant: true }), 0, Date.now() + 500), [false, 550]);
});

test("an action that begins no request takes one look, whatever was in flight before", async () => {
  begin("earlier");
  mock.timers.tick(1);
  assert.deepEqual(await timed(awaitEffects(loading, action(), async (afterData) => afterData)), [false, 0]);
});

test("an action looks again after its answer, and gives up on a slow one", async () => {
  const click = action();
  begin("quick");
  setTimeout(() => loading.traffic.end("quick"), 300);
  assert.deepEqual(await timed(awaitEffects(loading, click, async (afterData) => afterData)), [true, 300]);
  begin("slow");
  assert.deepEqual(await timed(awaitEffects(loading, click, async (afterData) => afterData)), [false, 1500]);
});

test("an answer during the look earns another, even if an older request ends after it", async () => {
  begin("earlier");
  mock.timers.tick(1);
  const click = action();
  begin("ours");
  const look = async (afterData) => {
    loading.traffic.end("ours");
    loading.traffic.end("earlier");
    return afterData;
  };
  assert.deepEqual(await timed(awaitEffects(loading, click, look)), [true, 0]);
});

test("a navigation that never begins is called off", async () => {
  loading.navigation.ask();
  assert.deepEqual(await timed(awaitLoad(loading, action(), TIMEOUT.commit)), [undefined, 1500]);
  assert.equal(loading.navigation.stage, "idle");
});

test("a load follows a redirect by script, and does not wait long for the load event", async () => {
  const { navigation } = loading;
  navigation.start();
  setTimeout(() => navigation.commit({ url }), 100);
  setTimeout(() => navigation.start(), 200);
  setTimeout(() => navigation.commit({ url: `${url}next` }), 300);
  setTimeout(() => navigation.parse(), 400);
  assert.deepEqual(await timed(awaitLoad(loading, action(), TIMEOUT.commit)), [undefined, 2400]);
});
