// Waits out what a step set going, for no longer than it takes, and gathers what changed.
import type { PageChangesJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { resumePastFence } from "./fence.ts";
import { type Step, unlessGone } from "./step.ts";

/** A navigation that the page asked for begins within this time, or was called off. */
const START_MS = 500;
const COMMIT_MS = 15_000;
const PARSE_MS = 8000;
/** Images and third parties can hold the load event for long after the page is usable. */
const LOAD_MS = 2000;
const REQUESTS_MS = 1500;
const NEW_TAB_MS = 5000;
const MAX_REDIRECTS = 5;

/** Waits for the navigation in progress, and for any that its page starts while it loads. */
export async function awaitNavigation(step: Step, commitMs = COMMIT_MS): Promise<void> {
  await awaitLoad(step, commitMs);
  for (let hop = 0; hop < MAX_REDIRECTS && (await resumePastFence(step)); hop++) await awaitLoad(step, commitMs);
}

async function awaitLoad(step: Step, commitMs: number): Promise<void> {
  const { monitor } = step.tab;
  const leaves = (stage: string, ms: number): Promise<boolean> =>
    monitor.until(() => monitor.loading !== stage, ms, step.signal);
  for (let hop = 0; hop < MAX_REDIRECTS && monitor.loading !== "idle"; hop++) {
    if (!(await leaves("asked", START_MS))) monitor.loading = "idle";
    const isParsed = (await leaves("requested", commitMs)) && (await leaves("committed", PARSE_MS));
    if (!isParsed || !(await leaves("parsed", LOAD_MS))) return;
    await awaitRequests(step, Date.now() + REQUESTS_MS);
  }
}

/** Waits for the data that the page has asked for since the step began, and says whether there was any. */
async function awaitRequests(step: Step, end: number): Promise<boolean> {
  const { monitor } = step.tab;
  const isQuiet = (): boolean => monitor.requestsSince(step.startedAt, true) === 0;
  return !isQuiet() && monitor.until(isQuiet, end - Date.now(), step.signal);
}

async function askFrames(step: Step, afterData = false): Promise<PageChangesJson> {
  const changes = { appeared: [] as NonNullable<PageChangesJson["appeared"]>, moreAppeared: 0, vanished: 0 };
  for (const frame of step.watched.values()) {
    const seen = await unlessGone(frame.page.settle(afterData));
    if (!seen) continue;
    changes.appeared.push(...step.tab.refs.publish(frame, seen.appeared));
    changes.moreAppeared += seen.moreAppeared;
    changes.vanished += seen.vanished;
  }
  return changes;
}

export async function settle(step: Step): Promise<PageChangesJson> {
  const { monitor } = step.tab;
  const end = Date.now() + REQUESTS_MS;
  let changes: PageChangesJson;
  for (let again = false; ; again = true) {
    const before = monitor.lastData.count;
    changes = await askFrames(step, again);
    // An answer that came while we were asking has yet to be drawn.
    const isBehind = monitor.lastData.count > before && monitor.lastData.startedAt >= step.startedAt;
    if (monitor.loading !== "idle" || !((await awaitRequests(step, end)) || (isBehind && Date.now() < end))) break;
  }
  if (monitor.askedForTabAt >= step.startedAt) {
    await monitor.until(() => step.session.news.opened.length > 0 || monitor.hasDownload, NEW_TAB_MS, step.signal);
  }
  // A page that was loading before the step, and still is, is no reason to wait again.
  if (monitor.startedAt < step.startedAt || (monitor.loading === "idle" && !monitor.navigation?.error)) return changes;
  await awaitNavigation(step);
  return askFrames(step);
}
