// Sets the pace of scroll-and-collect, for a site's items and for the rows of any list.
// The waiting is done here, because Chrome throttles a hidden tab's timers.
import type { CutoffJson } from "../../../bridge/wire/gen/tabwire/v1/record_pb.ts";
import type { Round } from "../../../extractors/collector.ts";
import { CALM } from "../../policy/settling.ts";
import { hasSettled } from "../browser/loading/settle.ts";
import { sleep } from "../browser/wait.ts";
import type { ReadingTab } from "./reading-tab.ts";

export const POLL_MS = 60;
/** Collecting stops this long before the deadline, to leave time to return what there is. */
export const RESERVE_MS = 3000;
/** How long to wait for a new item: while the page looks idle, and while it looks busy. */
export const IDLE_TIMEOUT_MS = 1500;
const BUSY_TIMEOUT_MS = 5000;
/** How long the items that came before a rate limit get to be drawn. */
const LAST_ITEMS_MS = 300;
/** How long items are collected, unless the caller has named a number of them. */
const COLLECTING_MS = 15_000;

/** A reading tab or a driven one. */
export type Tab = Pick<ReadingTab, "id" | "call" | "loading" | "wake">;

export interface Source {
  advance(awake: boolean): Promise<Round>;
  isBusy?(): boolean;
  isRateLimited?(): boolean;
}

/** When collecting that begins now must end. */
export function endOfCollecting({ call }: Tab, maxItems: number): number {
  const latest = call.deadline - RESERVE_MS;
  return maxItems > 0 ? latest : Math.min(Date.now() + COLLECTING_MS, latest);
}

/** Scrolls and presses until nothing new comes. Returns the reason if it had to stop before that. */
export async function collect(tab: Tab, source: Source, end: number): Promise<CutoffJson | null> {
  let awake = false;
  let progress = { count: -1, at: 0 };
  for (;;) {
    const { next, count, loading, idleMs = IDLE_TIMEOUT_MS } = await source.advance(awake);
    if (next === "done") return null;
    if (next === "full") return "CUTOFF_ITEM_LIMIT";
    if (next === "wake") {
      awake = await tab.wake();
      if (!awake) return "CUTOFF_STALLED";
    }
    const now = Date.now();
    if (count > progress.count || next === "wake") progress = { count, at: now };
    const busy = loading || (source.isBusy?.() ?? !hasSettled(tab.loading, CALM.reading));
    if (now - progress.at > LAST_ITEMS_MS && source.isRateLimited?.()) return "CUTOFF_RATE_LIMIT";
    if (now - progress.at > (busy ? BUSY_TIMEOUT_MS : idleMs)) return loading ? "CUTOFF_STALLED" : null;
    if (now > end) return "CUTOFF_DEADLINE";
    await sleep(POLL_MS, tab.call.signal);
  }
}
