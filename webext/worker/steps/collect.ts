// The steps of `collect`: find a list, take its rows, and turn to its next page. The host asks for each in turn.
import { toJson } from "@bufbuild/protobuf";
import { Fault } from "../../../bridge/wire/fault.ts";
import { type ActedJson, type CollectStep, TargetSchema } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { type CollectedJson, CollectFieldSchema } from "../../../bridge/wire/gen/tabwire/v1/collect_pb.ts";
import type { CutoffJson } from "../../../bridge/wire/gen/tabwire/v1/record_pb.ts";
import type { Round } from "../../../extractors/collector.ts";
import type { Onward, Plan } from "../../page/collect/gathering.ts";
import { Refusal } from "../../page/refusal.ts";
import type { LocalTarget } from "../../page/target.ts";
import { sleep } from "../browser/wait.ts";
import { collect, POLL_MS } from "../read/collect.ts";
import type { DrivenTab } from "../session/tab.ts";
import { awaitsData, PAGE_MS, type Progress, requireData, turn } from "./collect-turn.ts";
import { framesBelow } from "./frames.ts";
import type { Frame, Step } from "./step.ts";
import { onTarget, withRetries } from "./target.ts";

/** How long a list that has not grown gets to do so: with a way on, at the end of its pager, and with no pager. */
const QUIET_MS = { leadsOn: 50, lastPage: 400, feed: 1500, slowFeed: 5000 };
const DELIVERIES_A_TURN = 100_000;

const collections = new WeakMap<DrivenTab, Progress>();

export async function collectRows(step: Step, input: CollectStep): Promise<ActedJson> {
  if (input.action === "begin") return { collected: await begin(step, input) };
  const progress = collections.get(step.tab);
  const frame = progress?.key === input.key ? await step.frame(progress.frameId) : undefined;
  if (!progress || frame?.documentId !== progress.documentId)
    throw new Fault("not_found", "The tab was taken to another page or another job meanwhile.");
  if (input.action === "take") return { collected: await take(step, frame, progress, input.maxRows) };
  await turn(step, frame, progress);
  return { collected: { rest: "REST_ON_THIS_PAGE", page: progress.page } };
}

async function begin(step: Step, input: CollectStep): Promise<CollectedJson> {
  const fields = input.fields.map((field) => toJson(CollectFieldSchema, field));
  let next: Plan["next"] = input.next && toJson(TargetSchema, input.next);
  if (input.next?.by.case === "ref")
    next = { isRef: true, label: await onTarget(step, input.next, ({ page }, target) => page.labelOfControl(target)) };
  // Until its data has come, a page's best list is its menu.
  const since = step.startedAt - 4000;
  while (awaitsData(step, since) && Date.now() < step.startedAt + step.timeoutMs) await sleep(POLL_MS, step.signal);

  const beginIn = async (frame: Frame, target: LocalTarget | null) => ({
    frame,
    ...(await frame.page.beginList(target, fields, next ?? null)),
  });
  const inAnyFrame = async (): ReturnType<typeof beginIn> => {
    const top = await step.frame();
    return beginIn(top, null).catch(async (error) => {
      for (const frame of error instanceof Refusal && !error.details.final ? await framesBelow(step, top) : []) {
        const found = await beginIn(frame, null).catch(() => undefined);
        if (found) return found;
      }
      throw error;
    });
  };
  const { frame, plan, lists, isScripted } = await (input.target
    ? onTarget(step, input.target, beginIn)
    : withRetries(step, "", inAnyFrame));
  collections.set(step.tab, {
    key: input.key,
    plan,
    frameId: frame.id,
    documentId: frame.documentId,
    visited: new Set([frame.url]),
    page: 1,
    count: 0,
    taken: 0,
    lastPage: 0,
    scrolls: isScripted,
    askedAt: Date.now(),
    longestWaitMs: 0,
  });
  return { lists, rest: "REST_ON_THIS_PAGE", page: 1 };
}

/** Rows go to the host as soon as they are seen, so that it has them whatever happens next. */
async function take(step: Step, frame: Frame, progress: Progress, room: number): Promise<CollectedJson> {
  const { page } = frame;
  const isBusy = (): boolean => awaitsData(step, progress.askedAt);
  const advance = async (): Promise<Round> => {
    const round = await page.advanceRows(progress.scrolls && !progress.hasAdder, isBusy(), room);
    if (round.count > progress.count) {
      if (progress.count > 0) progress.longestWaitMs = Math.max(progress.longestWaitMs, Date.now() - step.startedAt);
      progress.taken += round.count - progress.count;
      progress.count = round.count;
      progress.grewAfter = step.startedAt;
      return { ...round, next: "full" };
    }
    const onward = await page.lookOnward();
    const hadAdder = progress.hasAdder;
    progress.hasAdder = onward.adds;
    // A feed may go on by itself once its button has gone.
    const idleMs = hadAdder && !onward.adds ? PAGE_MS : Math.max(quietMs(progress, onward), round.idleMs ?? 0);
    // A spinner that was there all along is not about this list.
    const loading = (round.loading && !(onward.next && progress.spins)) || onward.isWaiting;
    return { ...round, next: "wait", idleMs, loading };
  };
  const { chromeId: id, loading } = step.tab;
  const tab = { id, loading, call: { ...step.call, signal: step.signal }, wake: async () => true };
  let cutoff: CutoffJson | null;
  do cutoff = await collect(tab, { advance, isBusy }, Number.POSITIVE_INFINITY);
  while (cutoff !== "CUTOFF_ITEM_LIMIT" && isBusy() && Date.now() - step.startedAt < PAGE_MS);

  if (cutoff === "CUTOFF_ITEM_LIMIT") {
    const batch: CollectedJson = JSON.parse(await page.drainRows());
    for (const row of batch.rows ?? []) row.delivery = progress.plan.turns * DELIVERIES_A_TURN + (row.delivery ?? 0);
    return { ...batch, page: progress.page, rest: "REST_ON_THIS_PAGE" };
  }
  const [onward, dividers] = [await page.lookOnward(), await page.newDividers()];
  progress.spins ||= cutoff === "CUTOFF_STALLED";
  requireData(step, progress.askedAt, onward.next ? Number.POSITIVE_INFINITY : (progress.grewAfter ?? 0));
  const ending = judge(progress, onward, frame.url);
  if (!ending.rest && (cutoff === "CUTOFF_STALLED" || isBusy()))
    ending.doubts?.push("The list was still loading when it stopped growing.");
  // Only a list whose first page grew needs scrolling on the others.
  if (progress.plan.turns === 0 && onward.next && !onward.adds && !onward.hasGrown) progress.scrolls = false;
  return { ...ending, page: progress.page, dividers };
}

/** How long a list gets to grow while the page looks idle. */
function quietMs({ scrolls, longestWaitMs }: Progress, { next, isThere, hasGrown }: Onward): number {
  if (next) return QUIET_MS.leadsOn;
  const usual = isThere || !scrolls ? QUIET_MS.lastPage : QUIET_MS.feed;
  return hasGrown ? Math.min(Math.max(usual, 2 * longestWaitMs), QUIET_MS.slowFeed) : usual;
}

/** Says whether the list goes on, and what suggests that rows are missing. */
function judge(progress: Progress, onward: Onward, url: string): CollectedJson {
  const { next, total, page, untried } = onward;
  const doubts = [...onward.doubts];
  const isFirst = progress.plan.turns === 0;
  if (isFirst && onward.hasEarlier)
    doubts.push("The tab was past the list's first page. Go back to that, and collect again.");
  if (isFirst && progress.plan.next && !onward.isThere) doubts.push("--next matches nothing on the page.");
  if (page > 0 && progress.pageNumber && page > progress.pageNumber + 1)
    doubts.push(`The pager went from page ${progress.pageNumber} to page ${page}.`);
  progress.pageNumber = page || undefined;
  progress.lastPage = page > 0 ? onward.lastPage : Math.max(progress.lastPage, onward.lastPage);
  const hasLater = progress.lastPage > (page || progress.plan.turns + 1);
  const isCounted = total > 0 && progress.taken >= total && progress.taken < total * 1.5;
  const leadsBack =
    (next?.isHere && progress.followedLink) ||
    (next?.url !== undefined && next.url !== url && progress.visited.has(next.url));
  const mayBeLast = progress.followedLink === true && !hasLater;
  const isEmpty = !progress.count && !isFirst;
  if (next && !leadsBack && !isEmpty && !progress.isSpent) return { rest: "REST_AFTER_TURN", total, doubts, mayBeLast };
  if (hasLater)
    doubts.push(
      `The pager goes up to page ${progress.lastPage}, and ${isEmpty ? "this page is empty" : "no way to the next was found. Name it with --next"}.`,
    );
  else if (isEmpty && !isCounted && (next || !progress.followedLink)) doubts.push("The next page came with no rows.");
  else if (next && progress.isSpent && !isCounted && !(page > 0 && page === progress.lastPage))
    doubts.push(`Pressing ${JSON.stringify(next.label)} brought no rows.`);
  else if (onward.trouble && !isCounted) doubts.push(`The page says ${JSON.stringify(onward.trouble)}.`);
  else if (untried && !isCounted)
    doubts.push(
      `The page offers ${JSON.stringify(untried)}, which was not pressed. If it leads to more rows, name it with --next.`,
    );
  // Only a script can bring rows of which the page gives no sign.
  const isAssumed = isFirst && progress.scrolls && !onward.isThere && !isCounted;
  return { total, doubts, mayBeLast, isCounted, assumption: isAssumed ? assumptionAbout(onward) : "" };
}

function assumptionAbout({ below }: Onward): string {
  const advice = below ? ` If ${JSON.stringify(below)} leads to more, name it with --next.` : "";
  return `No pager or count confirms the list's end: scrolling brought no more rows.${advice}`;
}
