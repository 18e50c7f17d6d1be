// Decides when a page has shown what it is going to show.
import type { ReadTab } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { Glance } from "../../../extractors/glance.ts";
import type { CaptureFunctions } from "../../page/bundles/capture.ts";
import { sleep } from "../browser/wait.ts";
import type { ReadingTab } from "./reading-tab.ts";

const POLL_MS = 50;
/** How long the text and the network must be still. */
const STILL_MS = 250;
/** How long a page with next to no text, or with a spinner, gets to show something. */
const THIN_TIMEOUT_MS = 2500;
const SETTLE_TIMEOUT_MS = 6000;
const SCROLL_TIMEOUT_MS = 5000;
/** How often a page may grow at its end before we take it for an endless feed. */
const MAX_GROWTHS = 4;

/** Waits for the page's scripts to finish their work, and says whether they did. */
export async function settle(tab: ReadingTab, request: ReadTab): Promise<boolean> {
  const first = await glance(tab, request);
  if (first.ready || first.complete) return true;
  const awake = request.lazy && first.scripted && (await tab.wake());
  const settled = await untilStill(tab, request, Date.now() + THIN_TIMEOUT_MS);
  if (awake) await scrollThrough(tab, request);
  return settled;
}

async function glance(tab: ReadingTab, request: ReadTab): Promise<Glance> {
  return (await tab.page<CaptureFunctions>("capture")).glance(request.readySelector);
}

async function untilStill(tab: ReadingTab, request: ReadTab, thinUntil: number): Promise<boolean> {
  const end = Math.min(Date.now() + SETTLE_TIMEOUT_MS, tab.call.deadline - 2000);
  let last = { textLength: -1, at: 0 };
  for (;;) {
    const { ready, textLength, expectant } = await glance(tab, request);
    const now = Date.now();
    if (textLength !== last.textLength) last = { textLength, at: now };
    const still = now - last.at >= STILL_MS && tab.traffic.quietFor(STILL_MS);
    if (ready || (still && (!expectant || now > thinUntil))) return true;
    // Tickers and beacons never stop, so only a page that still lacks its content counts as unfinished.
    if (now > end) return !expectant;
    await sleep(POLL_MS, tab.call.signal);
  }
}

async function scrollThrough(tab: ReadingTab, request: ReadTab): Promise<void> {
  const end = Math.min(Date.now() + SCROLL_TIMEOUT_MS, tab.call.deadline - 3000);
  for (let growths = 0; growths < MAX_GROWTHS && Date.now() < end; growths++) {
    const page = await tab.page<CaptureFunctions>("capture");
    const before = await glance(tab, request);
    if (!(await page.scrollToEnd(end - Date.now()))) return;
    await untilStill(tab, request, 0);
    if ((await glance(tab, request)).textLength <= before.textLength) return;
  }
}
