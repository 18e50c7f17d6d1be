// Waits for what a step set going, and gathers what changed.
import type { PageChangesJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Changes } from "../../page/changes.ts";
import { strongest } from "../../policy/recurrence.ts";
import { MAX_REDIRECTS, TIMEOUT } from "../../policy/settling.ts";
import { send } from "../browser/debugger.ts";
import { awaitEffects, awaitLoad } from "../browser/loading/settle.ts";
import { sleep } from "../browser/wait.ts";
import { causeOfChanges } from "./cause.ts";
import { resumePastFence } from "./fence.ts";
import { type Step, unlessGone } from "./step.ts";

const POLL_MS = 50;

/** What the watched frames showed, taken together. */
export interface Sighting extends Pick<Changes, "cause" | "blindSpot" | "objection"> {
  changes: Required<Pick<PageChangesJson, "appeared" | "moreAppeared" | "vanished">>;
}

/** Waits for the navigation in progress, and for any that its page starts while it loads. */
export async function awaitNavigation(step: Step, commitMs: number = TIMEOUT.commit): Promise<void> {
  await awaitLoad(step.tab.loading, step, commitMs);
  for (let hop = 0; hop < MAX_REDIRECTS && (await resumePastFence(step)); hop++)
    await awaitLoad(step.tab.loading, step, commitMs);
}

/**
 * The debugger's events can lag behind the page script's answers, but not behind an answer of the debugger's own.
 * Chrome holds that answer back during a navigation, which is then news enough.
 */
async function awaitEvents({ tab: { chromeId, loading }, signal }: Step): Promise<void> {
  let isAnswered = false;
  const note = (): void => {
    isAnswered = true;
    loading.notify();
  };
  send({ tabId: chromeId }, "Runtime.getIsolateId").then(note, note);
  await loading.until(() => isAnswered || loading.navigation.isLoading, TIMEOUT.newTab, signal);
}

async function askFrames(step: Step, afterData = false): Promise<Sighting> {
  const all: Sighting = { changes: { appeared: [], moreAppeared: 0, vanished: 0 } };
  for (const frame of step.watched.values()) {
    const seen = await unlessGone(frame.page.drawnChanges(afterData));
    all.cause = strongest([all.cause, seen ? seen.cause : "input"]);
    if (!seen) continue;
    all.changes.appeared.push(...step.tab.refs.publish(frame, seen.appeared));
    all.changes.moreAppeared += seen.moreAppeared;
    all.changes.vanished += seen.vanished;
    all.blindSpot ??= seen.blindSpot;
    all.objection ??= seen.objection;
    for (const invalid of seen.objection?.fields ?? [])
      [invalid.field] = step.tab.refs.publish(frame, [invalid.field ?? {}]);
    for (const url of seen.downloads) step.tab.monitor.expectDownload(url, step.startedAt);
  }
  await awaitEvents(step);
  return { ...all, cause: causeOfChanges(step, all.cause) };
}

/** Waits for the tab or the download that the step asked for, so that neither turns up in a later report. */
async function awaitOffspring({ tab: { loading, monitor }, session, startedAt, signal }: Step): Promise<void> {
  const hasTab = (): boolean => session.news.opened.some((tab) => tab.monitor.askedForAt >= startedAt);
  const isDue = (): boolean =>
    !monitor.hasDownloadSince(startedAt) &&
    (monitor.expectsDownloadSince(startedAt) || (monitor.askedForTabAt >= startedAt && !hasTab()));
  await loading.until(() => !isDue(), TIMEOUT.newTab, signal);
}

/** With needsEffect, a page that has done nothing gets a moment more: many act after a timer. One that may only be ticking gets longer. */
export async function gatherChanges(step: Step, needsEffect: boolean): Promise<Sighting> {
  const { loading } = step.tab;
  const { navigation } = loading;
  const look = (): Promise<Sighting> => awaitEffects(loading, step, (afterData) => askFrames(step, afterData));
  let seen = await look();
  const start = Date.now();
  const isOpen = ({ cause }: Sighting): boolean =>
    cause !== "input" && Date.now() - start < (cause === "unsure" ? TIMEOUT.recurrence : TIMEOUT.reaction);
  while (needsEffect && isOpen(seen)) {
    await sleep(POLL_MS, step.signal);
    seen = await look();
  }
  // A page that was loading before the step, and still is, is no reason to wait again.
  if (navigation.startedAt >= step.startedAt && (navigation.isLoading || navigation.arrival?.error)) {
    await awaitNavigation(step);
    seen = await askFrames(step);
  }
  await awaitOffspring(step);
  return seen;
}
