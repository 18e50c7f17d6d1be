// Waits for what a step set going, and gathers what changed.
import type { PageChangesJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { MAX_REDIRECTS, TIMEOUT } from "../../policy/settling.ts";
import { awaitEffects, awaitLoad } from "../browser/loading/settle.ts";
import { resumePastFence } from "./fence.ts";
import { type Step, unlessGone } from "./step.ts";

/** Waits for the navigation in progress, and for any that its page starts while it loads. */
export async function awaitNavigation(step: Step, commitMs: number = TIMEOUT.commit): Promise<void> {
  await awaitLoad(step.tab.loading, step, commitMs);
  for (let hop = 0; hop < MAX_REDIRECTS && (await resumePastFence(step)); hop++)
    await awaitLoad(step.tab.loading, step, commitMs);
}

async function askFrames(step: Step, afterData = false): Promise<PageChangesJson> {
  const changes = { appeared: [] as NonNullable<PageChangesJson["appeared"]>, moreAppeared: 0, vanished: 0 };
  for (const frame of step.watched.values()) {
    const seen = await unlessGone(frame.page.drawnChanges(afterData));
    if (!seen) continue;
    changes.appeared.push(...step.tab.refs.publish(frame, seen.appeared));
    changes.moreAppeared += seen.moreAppeared;
    changes.vanished += seen.vanished;
  }
  return changes;
}

export async function gatherChanges(step: Step): Promise<PageChangesJson> {
  const { loading, monitor } = step.tab;
  const { navigation } = loading;
  const changes = await awaitEffects(loading, step, (afterData) => askFrames(step, afterData));
  if (monitor.askedForTabAt >= step.startedAt) {
    await loading.until(() => step.session.news.opened.length > 0 || monitor.hasDownload, TIMEOUT.newTab, step.signal);
  }
  // A page that was loading before the step, and still is, is no reason to wait again.
  if (navigation.startedAt < step.startedAt || (!navigation.isLoading && !navigation.arrival?.error)) return changes;
  await awaitNavigation(step);
  return askFrames(step);
}
