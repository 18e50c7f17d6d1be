import assert from "node:assert/strict";
import { test } from "node:test";
import { Slots } from "./wait.ts";

test("jobs start in order, and one that is cancelled or fails gives its slot back", async () => {
  const slots = new Slots(1);
  const [live, cancelled] = [new AbortController(), new AbortController()];
  const first = Promise.withResolvers();
  const started = [];
  const run = (name, { signal }, work) => slots.run(async () => started.push(name) && work, signal);
  const jobs = [run("a", live, first.promise), run("b", cancelled), run("c", live), run("d", live)];
  cancelled.abort(new Error("cancelled"));
  await assert.rejects(jobs[1], /cancelled/);
  assert.deepEqual(started, ["a"]);
  first.reject(new Error("failed"));
  await Promise.allSettled(jobs);
  assert.deepEqual(started, ["a", "c", "d"]);
});
