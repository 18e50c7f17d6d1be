// Gets a page to show all its content: waits for its scripts, and scrolls through what loads on sight.
import type { ReadTab, TabPageJson } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { Glance } from "../../../extractors/glance.ts";
import type { CaptureFunctions } from "../../page/bundles/capture.ts";
import { TIMEOUT } from "../../policy/settling.ts";
import { awaitText } from "../browser/loading/settle.ts";
import { withFrames } from "./capture.ts";
import type { ReadingTab } from "./reading-tab.ts";
import { WholeRead } from "./whole.ts";

type Content = Pick<TabPageJson, "html" | "unfinished" | "gaps">;

/** Captures the page once its scripts have done their work. `parsed` means that all of its HTML has come. */
export async function readContent(tab: ReadingTab, request: ReadTab, parsed: boolean): Promise<Content> {
  const { lazy, maxItems, maxHtmlBytes } = request;
  const first = await glance(tab, request);
  const isThere = !parsed || first.ready || first.complete;
  const awake = !isThere && lazy && first.scripted && (await tab.wake());
  const awaitsData = first.scripted && tab.loading.traffic.isBusy(0, "content");
  const isDone = isThere && !(parsed && lazy && awaitsData);
  const settled = isDone ? parsed : await untilSettled(tab, request, TIMEOUT.emptyPage);
  const page = await tab.page<CaptureFunctions>("capture");
  if (!lazy || !parsed || !first.scripted) {
    return { html: await withFrames(await page.capture(maxHtmlBytes), tab, maxHtmlBytes), unfinished: !settled };
  }
  const whole = new WholeRead(tab, { maxItems, isInUse: false });
  await whole.awaitData(page);
  const scroll = awake ? () => scrollThrough(tab, request, whole) : undefined;
  const top = await whole.capture(await tab.admittedDocument(), maxHtmlBytes, scroll);
  await whole.noteMissingData(page);
  const unfinished = !settled && (await glance(tab, request)).expectant;
  return { html: await withFrames(top, tab, maxHtmlBytes, whole), unfinished, gaps: whole.gaps };
}

async function glance(tab: ReadingTab, request: ReadTab): Promise<Glance> {
  return (await tab.page<CaptureFunctions>("capture")).glance(request.readySelector);
}

function untilSettled(tab: ReadingTab, request: ReadTab, emptyPageMs: number): Promise<boolean> {
  const { deadline, signal } = tab.call;
  return awaitText(tab.loading, () => glance(tab, request), { emptyPageMs, deadline: deadline - 2000, signal });
}

async function scrollThrough(tab: ReadingTab, request: ReadTab, whole: WholeRead): Promise<void> {
  const end = Math.min(Date.now() + TIMEOUT.scrolling, tab.call.deadline - 3000);
  if (Date.now() >= end) return;
  while (Date.now() < end) {
    const page = await tab.page<CaptureFunctions>("capture");
    const before = await glance(tab, request);
    const moved = await page.scrollToEnd(end - Date.now());
    if (!moved || (await page.lateLists()).length > 0) return;
    await untilSettled(tab, request, 0);
    if ((await glance(tab, request)).textLength <= before.textLength) return;
  }
  whole.note({ kind: "KIND_STILL_GROWING" });
}
