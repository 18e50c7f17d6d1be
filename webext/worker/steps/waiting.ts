// The forms of `wait`.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, WaitStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { ifFrameAnswers } from "../browser/inject.ts";
import { hasReached } from "../browser/loading/settle.ts";
import { sleep } from "../browser/wait.ts";
import { framesBelow } from "./frames.ts";
import { countMatches } from "./look.ts";
import { type Step, unlessGone } from "./step.ts";
import { poll, withRetries } from "./target.ts";

async function showsText(step: Step, text: string): Promise<boolean> {
  const frame = await step.frame();
  if (await frame.page.showsText(text)) return true;
  const asked = (await framesBelow(step, frame)).map(({ page }) => ifFrameAnswers(page.showsText(text)));
  return (await Promise.all(asked)).includes(true);
}

async function isMet(step: Step, { until, state }: WaitStep): Promise<boolean> {
  const { loading } = step.tab;
  const wantsPresence = state !== "hidden" && state !== "detached";
  switch (until.case) {
    case "target": {
      const { all, visible } = await withRetries(step, until.value.given, () => countMatches(step, until.value));
      return (state === "attached" || state === "detached" ? all : visible) > 0 === wantsPresence;
    }
    case "text":
      return (await showsText(step, until.value)) === wantsPresence;
    case "url":
      return new RegExp(until.value).test((await step.frame(0)).url) && loading.navigation.stage !== "committed";
    default:
      return hasReached(loading, String(until.value), async () => (await step.frame()).page.readyState());
  }
}

export async function wait(step: Step, input: WaitStep): Promise<ActedJson> {
  if (input.until.case === "ms") {
    await sleep(input.until.value, step.signal);
    return {};
  }
  if (await poll(step, step.timeoutMs, () => unlessGone(isMet(step, input)))) return {};
  const { url } = await step.frame(0);
  throw new Fault(
    "timeout",
    `Waited ${step.timeoutMs} ms for ${input.description}, in vain. The tab is at ${url}. Take a snapshot to see what it shows, or raise --timeout.`,
  );
}
