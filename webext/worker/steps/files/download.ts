// Downloads. Chrome does not say which tab began one, so each is paired by address and time with what our tabs asked for.
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { DownloadStep } from "../../../../bridge/wire/gen/tabwire/v1/files_pb.ts";
import { maskUrl } from "../../../policy/secret-urls.ts";
import { screenDownload } from "../../session/downloads.ts";
import { onTabEvent } from "../../session/events.ts";
import { ownerOf, type Session } from "../../session/session.ts";
import type { DrivenTab } from "../../session/tab.ts";
import type { Step } from "../step.ts";
import { pause, poll } from "../target.ts";

type Item = chrome.downloads.DownloadItem;

interface Begun {
  id: number;
  at: number;
  /** Gives the page on whose account the download was discarded, if it was. */
  forbiddenBy: Promise<string | undefined>;
}

/** How far apart the debugger's word of a download and the downloads API's may come. */
const PAIRING_MS = 5000;
/** How long a new tab's request may take to turn out to be a download. */
const NEW_TAB_MS = 60_000;
/** Chrome shortens a data: URL. */
const COMPARED_LENGTH = 500;
const MAX_UNCOLLECTED = 50;

let expected: { session: Session; tab: DrivenTab; url: string; from: number; until: number; newTab?: number }[] = [];
let unowned: { item: Item; at: number }[] = [];
const uncollected = new WeakMap<Session, Begun[]>();

function pair(): void {
  const now = Date.now();
  expected = expected.filter(({ until }) => until > now);
  unowned = unowned.filter(({ item, at }) => {
    if (now - at > PAIRING_MS) return false;
    const urls = [item.url, item.finalUrl].map(comparable);
    // A download of the same address from before the step may be the user's.
    const index = expected.findIndex(({ url, from }) => at >= from && urls.includes(url));
    const [owner] = index < 0 ? [] : expected.splice(index, 1);
    if (!owner) return true;
    const earlier = uncollected.get(owner.session) ?? [];
    const forbiddenBy = screenDownload(owner.session, owner.tab, item);
    uncollected.set(owner.session, [...earlier, { id: item.id, at, forbiddenBy }].slice(-MAX_UNCOLLECTED));
    return false;
  });
}

function comparable(url: string): string {
  return url.replace(/#.*/s, "").slice(0, COMPARED_LENGTH);
}

function expect(tabId: number, url: string, ms: number, newTab?: number): void {
  const owner = ownerOf(tabId);
  if (!owner) return;
  expected.push({ ...owner, url: comparable(url), from: owner.tab.stepBeganAt, until: Date.now() + ms, newTab });
  pair();
}

chrome.downloads.onCreated.addListener((item) => {
  unowned.push({ item, at: Date.now() });
  pair();
});
onTabEvent("Page.downloadWillBegin", (tab, { url }) => expect(tab.chromeId, url, PAIRING_MS));
// A link to a file that opens in a new tab downloads there, where no debugger is attached.
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) =>
  expect(sourceTabId, url, NEW_TAB_MS, tabId),
);
chrome.webNavigation.onCommitted.addListener(({ tabId }) => {
  expected = expected.filter(({ newTab }) => newTab !== tabId);
});

export async function download(step: Step, { since }: DownloadStep): Promise<ActedJson> {
  const waiting = (): Begun[] => uncollected.get(step.session) ?? [];
  const begun = await poll(step, step.timeoutMs, async () => waiting().findLast(({ at }) => at >= since));
  if (!begun) {
    throw new Fault(
      "timeout",
      `No download began within ${step.timeoutMs} ms. If the site is still making the file, use \`wait --download PATH\`.`,
    );
  }
  const forbiddenBy = await begun.forbiddenBy;
  if (forbiddenBy) await step.admit(forbiddenBy);
  const item = await awaitEnd(step, begun.id);
  if (item?.state === "complete" && /^https?:/.test(item.finalUrl)) await step.admit(item.finalUrl);
  uncollected.set(
    step.session,
    waiting().filter((other) => other !== begun),
  );
  if (forbiddenBy)
    throw new Fault(
      "not_found",
      "The file was discarded, as its site was not allowed then. It is now, so download it again.",
    );
  if (item?.state !== "complete") {
    const reason = item?.error ?? "it was removed from Chrome's list";
    throw new Fault(
      /^SERVER_(BAD|UNAUTH|FORBID)/.test(reason) ? "http_status" : "network",
      `The download failed: ${reason}.`,
    );
  }
  const url = item.finalUrl.startsWith("data:") ? "data:" : maskUrl(item.finalUrl);
  return { download: { path: item.filename, url, mediaType: item.mime } };
}

/** Waits for as long as bytes keep coming. */
async function awaitEnd(step: Step, id: number): Promise<Item | undefined> {
  const again = "then use `wait --download PATH`.";
  let moved = { bytes: -1, at: 0 };
  for (let tries = 0; ; tries++) {
    const [item] = await chrome.downloads.search({ id });
    if (item?.state !== "in_progress") return item;
    if (/^(file|url|content|uncommon|host|unwanted)$/.test(item.danger)) {
      throw new Fault("blocked", `Chrome holds the download back as unsafe. Ask the user to keep it, ${again}`);
    }
    if (item.bytesReceived !== moved.bytes) moved = { bytes: item.bytesReceived, at: Date.now() };
    if (Date.now() - moved.at > step.timeoutMs) {
      const why = item.filename
        ? `The download has stalled at ${item.bytesReceived} bytes. Give it time,`
        : "Chrome is asking the user where to save the download. Have them answer,";
      throw new Fault("timeout", `${why} ${again}`);
    }
    await pause(step, tries);
  }
}
