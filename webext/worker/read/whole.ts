// Captures documents with what they have and do not draw, and keeps account of what is still missing.
import type { GapJson } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { CaptureFunctions, FrameCapture } from "../../page/bundles/capture.ts";
import { CALM, TIMEOUT } from "../../policy/settling.ts";
import { ifFrameAnswers, inject, type Remote } from "../browser/inject.ts";
import { dataRequests, refusedData } from "../browser/loading/data.ts";
import { awaitText } from "../browser/loading/settle.ts";
import type { TabRequest } from "../browser/loading/traffic.ts";
import { NEVER, sleep } from "../browser/wait.ts";
import { collect, endOfCollecting, IDLE_TIMEOUT_MS, POLL_MS, RESERVE_MS, type Tab } from "./collect.ts";

/** The most rows that are collected from one list, unless the caller has named a number. */
const MAX_ROWS = 2000;
/** How long a placeholder's data is waited for. After that, its request is taken for a long poll. */
const LATE_DATA_MS = 10_000;

type Page = Remote<CaptureFunctions>;

export interface Wishes {
  maxItems: number;
  /** Somebody works in the tab, so it must be left as it was found. */
  isInUse: boolean;
}

export class WholeRead {
  readonly gaps: GapJson[] = [];
  readonly #tab: Tab;
  readonly #wishes: Wishes;
  #end: number | undefined;

  constructor(tab: Tab, wishes: Wishes) {
    this.#tab = tab;
    this.#wishes = wishes;
  }

  /** Waits while the page shows a placeholder or an empty table, and data for it is on its way. */
  async awaitData(page: Page): Promise<void> {
    const { loading, call } = this.#tab;
    const deadline = call.deadline - RESERVE_MS;
    const awaitsData = (): boolean => this.#openRequests(Date.now() - LATE_DATA_MS).length > 0;
    const end = Math.min(Date.now() + LATE_DATA_MS, deadline);
    let waited = false;
    for (; awaitsData() && Date.now() < end && (await page.isUnfilled()); waited = true)
      await sleep(POLL_MS, call.signal);
    // A reading tab has had its wait for what timers bring.
    const mayFill = this.#wishes.isInUse && (await page.showsPlaceholder());
    if (!waited && !mayFill) return;
    const look = async () => ({ ...(await page.glance("")), expectant: await page.showsPlaceholder() });
    await awaitText(loading, look, { emptyPageMs: waited ? 0 : TIMEOUT.emptyPage, deadline, signal: call.signal });
  }

  /** `scrollThrough` brings in what loads on sight, where no list stands in its way. It stops when a list grows. */
  async capture(documentId: string, maxBytes: number, scrollThrough?: () => Promise<void>): Promise<FrameCapture> {
    const page = this.#page(documentId, this.#tab.call.signal);
    const { maxItems, isInUse } = this.#wishes;
    this.#end ??= endOfCollecting(this.#tab, maxItems);
    const { lists, editors } = await page.beginWhole(maxItems || MAX_ROWS);
    try {
      for (let list = 0; list < lists; list++) await this.#collectList(page, list, this.#end);
      if (editors && (await this.#tab.wake())) await page.readEditors(!isInUse);
      while (scrollThrough && !(await page.isTaken())) {
        await page.restoreScrolling();
        await scrollThrough();
        const late = await page.lateLists();
        for (const list of late) await this.#collectList(page, list, this.#end);
        if (late.length === 0 || Date.now() > this.#end) break;
      }
      const { gaps, ...captured } = await page.captureWhole(maxBytes);
      this.gaps.push(...gaps);
      return captured;
    } finally {
      // Not through `page`, which a cancelled call refuses.
      if (isInUse && lists > 0) await ifFrameAnswers(this.#page(documentId, NEVER).restoreScrolling());
    }
  }

  async #collectList(page: Page, list: number, end: number): Promise<void> {
    const since = Date.now();
    const isBusy = (): boolean => this.#tab.loading.traffic.isBusy(since, CALM.reading.requests);
    const advance = async (awake: boolean) => {
      const round = await page.advanceList(list, awake, isBusy());
      // A caller who names a number of rows expects a feed, so the list need not prove that it is one.
      return this.#wishes.maxItems ? { ...round, idleMs: Math.max(round.idleMs ?? 0, IDLE_TIMEOUT_MS) } : round;
    };
    await page.endList(list, await collect(this.#tab, { advance, isBusy }, end));
    if (refusedData(this.#tab.loading, since)) this.note({ kind: "KIND_DATA_FAILED" });
  }

  /** Notes the data that the top document still lacks. */
  async noteMissingData(page: Page): Promise<void> {
    const { committedAt } = this.#tab.loading.navigation;
    const [placeholder, unfilled] = await Promise.all([page.showsPlaceholder(), page.isUnfilled()]);
    const since = unfilled ? committedAt : Date.now() - LATE_DATA_MS;
    if (this.#openRequests(since).some(({ status }) => status === 0)) this.note({ kind: "KIND_DATA_PENDING" });
    else if (unfilled && refusedData(this.#tab.loading, committedAt)) this.note({ kind: "KIND_DATA_FAILED" });
    else if (placeholder && this.gaps.length === 0) this.note({ kind: "KIND_PLACEHOLDER" });
  }

  #page(documentId: string, signal: AbortSignal): Page {
    return inject<CaptureFunctions>("capture", { tabId: this.#tab.id, documentId }, signal);
  }

  note(gap: GapJson): void {
    if (!this.gaps.some(({ kind }) => kind === gap.kind)) this.gaps.push(gap);
  }

  #openRequests(since: number): TabRequest[] {
    return dataRequests(this.#tab.loading, since).filter(({ ended }) => !ended);
  }
}
