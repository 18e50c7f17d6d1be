// The steps of `collect`: find a list, take its rows, and turn to its next page. The host asks for each in turn.
import { toJson } from "@bufbuild/protobuf";
import { Fault } from "../../../bridge/wire/fault.ts";
import { type ActedJson, type CollectStep, TargetSchema } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { type CollectedJson, CollectFieldSchema } from "../../../bridge/wire/gen/tabwire/v1/collect_pb.ts";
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

/** How long rows are held before they go to the host, which keeps them whatever happens next. */
const BATCH_MS = 700;
/** How long a list that has not grown gets to do so: with a way on, at the end of its pager, and with no pager. */
const QUIET_MS = { leadsOn: 50, lastPage: 400, feed: 1500 };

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
    turns: 0,
    lastPage: 0,
    scrolls: isScripted,
    askedAt: Date.now(),
    longestWaitMs: 0,
  });
  return { lists, rest: "REST_ON_THIS_PAGE", page: 1 };
}

async function take(step: Step, frame: Frame, progress: Progress, room: number): Promise<CollectedJson> {
  const { page } = frame;
  let count: number | undefined;
  let grewAt = Date.now();
  let hasRows = false;
  let onward: Awaited<ReturnType<typeof page.lookOnward>> | undefined;
  let dividers = 0;
  const isBusy = (): boolean => awaitsData(step, progress.askedAt);

  const advance = async (): Promise<Round> => {
    const round = await page.advanceRows(progress.scrolls && !progress.hasAdder, isBusy(), room);
    const now = Date.now();
    if (round.count !== (count ?? progress.count ?? 0)) {
      if (progress.count) progress.longestWaitMs = Math.max(progress.longestWaitMs, now - grewAt);
      [hasRows, grewAt, onward] = [true, now, undefined];
      // A request that failed before these rows came was not the one for the next.
      progress.failedSince = progress.lookedAt;
    }
    progress.lookedAt = now;
    count = round.count;
    if (round.next === "full" || (hasRows && now - step.startedAt > BATCH_MS)) return { ...round, next: "full" };
    if (grewAt === now) return { ...round, idleMs: PAGE_MS };
    onward = await page.lookOnward();
    dividers += onward.dividers;
    const hadAdder = progress.hasAdder;
    progress.hasAdder = onward.adds;
    // A feed may go on by itself once its button has gone.
    if (hadAdder && !onward.adds) return { ...round, idleMs: PAGE_MS };
    const usual = onward.next
      ? QUIET_MS.leadsOn
      : onward.isThere || !progress.scrolls
        ? QUIET_MS.lastPage
        : QUIET_MS.feed;
    const forFeed = onward.hasGrown && !onward.next ? Math.min(2 * progress.longestWaitMs, 5000) : 0;
    const idleMs = Math.max(usual, forFeed, round.idleMs ?? 0);
    // A spinner that was there all along is not about this list.
    return { ...round, idleMs, loading: round.loading && !(onward.next && progress.spins) };
  };
  const tab = {
    id: step.tab.chromeId,
    call: { ...step.call, signal: step.signal },
    loading: step.tab.loading,
    wake: async () => true,
  };
  let cutoff = await collect(tab, { advance, isBusy }, Number.POSITIVE_INFINITY);
  while (cutoff !== "CUTOFF_ITEM_LIMIT" && !hasRows && isBusy() && Date.now() - grewAt < PAGE_MS)
    cutoff = await collect(tab, { advance, isBusy }, Number.POSITIVE_INFINITY);
  progress.count = count;

  const batch: CollectedJson = { ...JSON.parse(await page.drainRows()), page: progress.page, dividers };
  for (const row of batch.rows ?? []) row.delivery = progress.turns * 100_000 + (row.delivery ?? 0);
  if (cutoff === "CUTOFF_ITEM_LIMIT" || (hasRows && (isBusy() || !onward?.next)))
    return { ...batch, rest: "REST_ON_THIS_PAGE" };
  onward ??= await page.lookOnward();
  progress.spins ||= cutoff === "CUTOFF_STALLED";
  if (!onward.next) requireData(step, progress.failedSince ?? progress.askedAt);
  const ending = judge(progress, onward, frame.url);
  if (!ending.rest && (cutoff === "CUTOFF_STALLED" || isBusy()))
    ending.doubts?.push("The list was still loading when it stopped growing.");
  // Only a list whose first page grew needs scrolling on the others.
  if (progress.turns === 0 && onward.next && !onward.adds && !onward.hasGrown) progress.scrolls = false;
  return { ...batch, ...ending };
}

/** Says whether the list goes on, and what suggests that rows are missing. */
function judge(progress: Progress, onward: Onward, url: string): CollectedJson {
  const { next, total, page, untried } = onward;
  const doubts = [...onward.doubts];
  const isFirst = progress.turns === 0;
  if (isFirst && onward.hasEarlier)
    doubts.push("The tab was past the list's first page. Go back to that, and collect again.");
  if (isFirst && progress.plan.next && !onward.isThere) doubts.push("--next matches nothing on the page.");
  if (page > 0 && progress.pageNumber && page > progress.pageNumber + 1)
    doubts.push(`The pager went from page ${progress.pageNumber} to page ${page}.`);
  progress.pageNumber = page || undefined;
  progress.lastPage = page > 0 ? onward.lastPage : Math.max(progress.lastPage, onward.lastPage);
  const hasLater = progress.lastPage > (page || progress.turns + 1);
  const leadsBack = next?.isHere || (next?.url !== undefined && next.url !== url && progress.visited.has(next.url));
  const mayBeLast = progress.followedLink === true && !hasLater;
  const isEmpty = !progress.count && !isFirst;
  if (next && !leadsBack && !isEmpty && !progress.isSpent) return { rest: "REST_AFTER_TURN", total, doubts, mayBeLast };
  if (hasLater)
    doubts.push(
      `The pager goes up to page ${progress.lastPage}, and ${isEmpty ? "this page is empty" : "no way to the next was found. Name it with --next"}.`,
    );
  else if (next && isEmpty) doubts.push("A page had no rows, though it leads to another.");
  else if (next && progress.isSpent && !total && !(page > 0 && page === progress.lastPage))
    doubts.push(`Pressing ${JSON.stringify(next.label)} brought no rows.`);
  else if (untried && !total)
    doubts.push(
      `The page offers ${JSON.stringify(untried)}, which was not pressed. If it leads to more rows, name it with --next.`,
    );
  return { total, doubts, mayBeLast };
}
