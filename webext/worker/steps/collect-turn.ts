// Takes a list to its next rows by a link or a button, and waits until they are there.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { Outline, Plan } from "../../page/collect/gathering.ts";
import { CALM } from "../../policy/settling.ts";
import { dataRequests, isOwnSite, wasRefused } from "../browser/loading/data.ts";
import type { TabRequest } from "../browser/loading/traffic.ts";
import { endpointOf, isReporting, wentWell } from "../browser/loading/writes.ts";
import { statusFault } from "../browser/net-error.ts";
import { sleep } from "../browser/wait.ts";
import { POLL_MS } from "../read/collect.ts";
import { awaitNavigation } from "./changes.ts";
import { open } from "./navigate.ts";
import { press } from "./pointer.ts";
import { type Frame, Step, unlessGone } from "./step.ts";
import { withRetries } from "./target.ts";

/** How long the next rows get while the page is at work on them, and while it shows no sign of that. */
export const PAGE_MS = 25_000;
const UNMOVED_MS = 3000;

/** How far one collection has come. */
export interface Progress {
  key: string;
  plan: Plan;
  frameId: number;
  documentId: string;
  visited: Set<string>;
  /** Pages are counted from 1. A turn that adds rows stays on its page. */
  page: number;
  /** As the pager has them. */
  pageNumber?: number;
  lastPage: number;
  /** How many rows this page has given, and all pages. */
  count: number;
  taken: number;
  scrolls: boolean;
  /** A button adds the rows, so the list needs no scrolling. */
  hasAdder?: boolean;
  followedLink?: boolean;
  /** The last press brought nothing. */
  isSpent?: boolean;
  /** The page shows a spinner that never goes. */
  spins?: boolean;
  /** When the latest turn began, and a time just before the latest rows came. */
  askedAt: number;
  grewAfter?: number;
  /** The longest that a feed has taken to grow. */
  longestWaitMs: number;
}

export function awaitsData({ tab }: Step, since: number): boolean {
  return tab.loading.traffic.isBusy(Math.max(since, Date.now() - PAGE_MS - UNMOVED_MS), CALM.reading.requests);
}

/**
 * Fails if the page asked for data and was refused, unless it asked again with more luck. An address that has answered
 * before always counts. Others count from `lateAt` on, when they are the likely cause of rows that did not come.
 */
export function requireData({ tab: { loading } }: Step, since: number, lateAt: number, isExpected = false): void {
  const pageUrl = loading.navigation.url;
  const requests = dataRequests(loading, 0).filter(
    (request) => /^http/.test(request.url) && !isReporting(request, pageUrl),
  );
  const kindOf = (request: TabRequest): string => endpointOf(request).replace(/\d+/g, "");
  const proven = new Set(requests.filter(wentWell).map(kindOf));
  const failed = requests.findLast((request, at) => {
    const time = request.endedAt || request.startedAt;
    if (time < since || !(wasRefused(request) || (isExpected && request.status === 404))) return false;
    const counts = proven.has(kindOf(request)) || (time >= lateAt && (isExpected || isOwnSite(request, pageUrl)));
    return counts && !requests.slice(at + 1).some((later) => later.url === request.url && wentWell(later));
  });
  if (!failed) return;
  const { status, error } = failed;
  if (status < 400) throw new Fault("network", `The page's request to ${endpointOf(failed)} failed: ${error}.`);
  throw statusFault(endpointOf(failed), status);
}

export async function turn(step: Step, frame: Frame, progress: Progress): Promise<void> {
  const before = await frame.page.outlineList(progress.plan);
  const { next, adds } = await frame.page.lookOnward();
  if (!before || !next) return;
  // A link that adds rows may lead to no page of its own, so it is pressed where that is allowed.
  const prefersPress = frame.id !== 0 || step.tab.isUsers || (adds && (await step.permits(frame.url, "act")));
  const url = prefersPress ? undefined : next.url;
  if (url) await step.admit(url);
  else await step.admit(frame.url, "act");
  if (await step.tab.holdsDraft())
    throw new Fault(
      "not_actionable",
      "The user has entered something in this page, which turning it could lose. Use `open URL`.",
    );

  Object.assign(progress, { askedAt: Date.now(), grewAfter: undefined, followedLink: url !== undefined });
  if (next.url) progress.visited.add(next.url);
  if (url) await open(new Step(step.call, step.session, step.tab, "read", PAGE_MS, step.signal), { url });
  else {
    await withRetries(step, "The control for the next rows", async () => {
      await frame.page.lookOnward();
      await press(step, frame, await frame.page.aimAtHeld());
    });
  }
  progress.plan.turns++;
  await awaitRows(step, progress, before, adds);
}

/** One changed row may be only a clock, where the pager is as it was. */
function differs(before: Outline, now: Outline): boolean {
  const changed = (a: string[], b: string[]): number => a.filter((text, at) => text !== b[at]).length;
  const count = changed(before.head, now.head) + changed(before.tail, now.tail);
  return now.count !== before.count || count > (now.page === before.page ? 2 : 0) || count >= before.head.length * 2;
}

async function awaitRows(step: Step, progress: Progress, before: Outline, adds: boolean): Promise<void> {
  const { navigation } = step.tab.loading;
  let previous = "";
  let activeAt = Date.now();
  for (; ; await sleep(POLL_MS / 2, step.signal)) {
    if (navigation.isLoading && navigation.startedAt >= progress.askedAt) await awaitNavigation(step, PAGE_MS);
    requirePage(step, progress);
    const frame = await unlessGone(step.frame(progress.frameId));
    const now = frame && (await unlessGone(frame.page.outlineList(progress.plan)));
    const isNew = frame?.documentId !== progress.documentId;
    const isBusy = awaitsData(step, progress.askedAt) || (now?.loading === true && !progress.spins);
    if (isBusy) activeAt = Date.now();
    const isLate = Date.now() - progress.askedAt > PAGE_MS;
    const isOver = isLate || Date.now() - activeAt > UNMOVED_MS;
    const hasChanged = now && now.count > 0 && (isNew || differs(before, now));
    // A long poll keeps a page busy for ever, so rows that have come wait only so long for the rest.
    const isReady = !isBusy || (!now?.loading && Date.now() - progress.askedAt > UNMOVED_MS);
    const isStill = JSON.stringify(now) === previous;
    previous = JSON.stringify(now);
    if (!isBusy && !hasChanged && Date.now() - activeAt > UNMOVED_MS / 3) requireData(step, progress.askedAt, 0, !adds);
    if (!(hasChanged && isReady && isStill) && !isOver) continue;

    if (isLate && isBusy) throw new Fault("timeout", `The next rows did not come within ${PAGE_MS / 1000} s.`);
    if (!frame || !now) throw new Fault("not_found", "The next page does not show the list.");
    progress.documentId = frame.documentId;
    progress.visited.add(frame.url);
    progress.isSpent = !isNew && !hasChanged && now.count > 0 && now.page === before.page;
    const staysInPlace =
      !isNew && adds && (now.count > before.count || now.tail.some((text) => before.tail.includes(text)));
    if (progress.isSpent || staysInPlace) return;
    if (await frame.page.turnList(progress.plan, before)) progress.page++;
    progress.count = 0;
    return;
  }
}

/** Fails if the turn loaded an error page. */
function requirePage({ tab }: Step, { askedAt }: Progress): void {
  const { committedAt, status, error, url, stage } = tab.loading.navigation;
  if (stage === "requested" && Date.now() - askedAt > PAGE_MS)
    throw new Fault("timeout", `${url} did not answer in time.`);
  if (committedAt < askedAt) return;
  if (status >= 400) throw statusFault(url, status);
  if (error) throw new Fault("network", `${url} failed to load: ${error}.`);
}
