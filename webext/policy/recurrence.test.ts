import assert from "node:assert/strict";
import { test } from "node:test";
import { causeOf } from "./recurrence.ts";

const SINCE = 60_000;

test("a timer of up to a second is never the input's, whatever its phase and however briefly it was watched", () => {
  for (const period of [16, 100, 250, 600, 700, 1000])
    for (let phase = 0; phase < period; phase += 37)
      for (const watchedSince of [0, SINCE - 900, SINCE]) {
        const ticks = Array.from({ length: 400 }, (_, index) => SINCE + phase + (index - 200) * period);
        const at = (now: number) =>
          causeOf(
            ticks.filter((tick) => tick >= watchedSince && tick <= now),
            { since: SINCE, watchedSince, now },
          );
        for (let now = SINCE; now < SINCE + 3000; now += 50) assert.notEqual(at(now), "input", `${period} ${phase}`);
        assert.equal(at(SINCE + 3000), "page");
      }
});

test("a slow timer is known by its beat", () => {
  const occasion = { since: SINCE, watchedSince: 0, now: SINCE + 200, promptUntil: SINCE + 200 };
  assert.equal(causeOf([50_100, 55_100, 60_120], occasion), "page");
  assert.equal(causeOf([52_000, 57_000, 60_120], occasion), "input");
});

test("a change that happens once is the input's: at once after stillness, and else after a pause", () => {
  const once = (watchedSince: number, now: number) => causeOf([SINCE + 200], { since: SINCE, watchedSince, now });
  assert.equal(once(0, SINCE + 200), "input");
  assert.equal(once(SINCE, SINCE + 200), "unsure");
  assert.equal(once(SINCE, SINCE + 1600), "input");
});
