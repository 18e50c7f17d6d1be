// The tab route: load a URL in an inactive tab, let it settle, capture it, close it.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { ReadTab, TabPageJson } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import { blockedByFence } from "../../policy/places.ts";
import { MAX_REDIRECTS, TIMEOUT } from "../../policy/settling.ts";
import { mayBeSingleUse } from "../../policy/single-use.ts";
import { discardDownload } from "../browser/downloads.ts";
import { DocumentGone } from "../browser/inject.ts";
import { awaitCommit, awaitParse } from "../browser/loading/settle.ts";
import { WebEvents } from "../browser/loading/web-events.ts";
import { brokeOff, isCutShort, netFault } from "../browser/net-error.ts";
import { abortable, Slots } from "../browser/wait.ts";
import type { Call } from "../gate/call.ts";
import { fence } from "../gate/fence.ts";
import { admit } from "../gate/gate.ts";
import { Held } from "../gate/held.ts";
import { answerConsent } from "./consent.ts";
import { readContent } from "./content.ts";
import { addressOf, extract } from "./extract.ts";
import { ReadingTab } from "./reading-tab.ts";
import { replay, replayStore } from "./replay.ts";
import type { TemporaryTab } from "./temporary-tab.ts";
import { withTab } from "./temporary-tab.ts";

const MAX_READING_TABS = 6;

const slots = new Slots(MAX_READING_TABS);
const held = new Held<TabPageJson>();

export async function readTab(request: ReadTab, call: Call, hops = 0): Promise<TabPageJson> {
  const kept = await held.release(call, request.url);
  if (kept) return kept;
  const fetched = request.replay ? replayStore.get(call.caller.session, request.url) : undefined;
  if (request.replay && !fetched) {
    throw new Fault(
      "timeout",
      `${request.url} may be good only once, and its answer was not kept until a tab was free`,
    );
  }
  const url = fetched?.url ?? (request.extract ? addressOf(request.url) : request.url);
  /** Returns the page or, if the fence stopped a redirect that the gate allows, the address to read next. */
  const read = async (opened: TemporaryTab, events: WebEvents): Promise<TabPageJson | string> => {
    const tab = new ReadingTab(opened, call);
    events.follow(tab.id, url, tab.loading);
    // A read must not leave a file in the user's Downloads. The host fetches such a URL itself.
    const discard = (item: chrome.downloads.DownloadItem): void => {
      if (item.finalUrl !== tab.navigation.url && item.url !== url) return;
      // Only the first download of this address is ours.
      chrome.downloads.onCreated.removeListener(discard);
      void discardDownload(item.id);
    };
    chrome.downloads.onCreated.addListener(discard);
    try {
      if (fetched) await abortable(replay(tab.id, fetched), call.signal);
      const page = { ...(await follow(tab, request)), singleUse: mayBeSingleUse(request.url) };
      tab.requireOurs();
      // The page may have moved since it was admitted, and its new address is in the result.
      return await held.unless(admit(call, { right: "read", url: page.url ?? url }), call, request.url, page);
    } catch (error) {
      tab.requireOurs();
      // The error names the URL that the tab reached, so the session must be allowed to read that site.
      await admit(call, { right: "read", url: tab.navigation.url });
      if (blockedByFence(tab.navigation.url, tab.navigation.error) && hops < MAX_REDIRECTS) return tab.navigation.url;
      throw error;
    } finally {
      tab.dispose();
      // The download that a tab started is announced a moment after the tab's navigation ends.
      setTimeout(() => chrome.downloads.onCreated.removeListener(discard), tab.navigation.documentId ? 0 : 3000);
    }
  };
  const fenced = (made: (tabId: number) => void): Promise<TabPageJson | string> => {
    const events = new WebEvents();
    return withTab(fetched ? "about:blank" : url, (opened) => {
      made(opened.id);
      return read(opened, events);
    }).finally(() => events.dispose());
  };
  const outcome = await slots.run(() => fence.withNewTab(call.caller.session, fenced), call.signal);
  return typeof outcome === "string" ? readTab({ ...request, url: outcome, replay: false }, call, hops + 1) : outcome;
}

async function follow(tab: ReadingTab, request: ReadTab): Promise<TabPageJson> {
  const { loading, navigation, call } = tab;
  for (let hop = 0; hop < MAX_REDIRECTS; hop++) {
    await awaitCommit(loading, Number.POSITIVE_INFINITY, call.signal);
    const { documentId, startedAt } = navigation;
    try {
      return await readDocument(tab, request);
    } catch (error) {
      if (!(error instanceof DocumentGone)) throw error;
      // A document can be gone before Chrome tells of the navigation that replaced it.
      const isTold = (): boolean =>
        navigation.documentId !== documentId ||
        navigation.startedAt !== startedAt ||
        ["requested", "closed"].includes(navigation.stage);
      if (!(await loading.until(isTold, TIMEOUT.successor, call.signal))) throw error;
    }
  }
  throw new Fault("network", `could not load ${request.url}: the page keeps redirecting or reloading itself`);
}

async function readDocument(tab: ReadingTab, request: ReadTab): Promise<TabPageJson> {
  const { loading, navigation, call } = tab;
  if (navigation.stage === "committed") await tab.preload("capture");
  const parsed = await awaitParse(loading, call.signal);
  const describe = (): TabPageJson => ({ url: navigation.url, status: navigation.status, headers: navigation.headers });

  const { stage, status, error, headers, documentId } = navigation;
  // Chrome can tell of a short body's end before, or in place of, its response. The host then fetches what there is.
  if (stage === "failed" && isCutShort(error)) return describe();
  const keptItsPage = documentId !== undefined && (stage !== "failed" || error === "net::ERR_ABORTED");
  const isHtml = /html|^$/i.test(headers["content-type"] ?? "");
  if (!keptItsPage || (!isHtml && stage !== "failed")) {
    if (status === 0 && stage === "failed") throw netFault(navigation.url, error);
    if (status === 0) throw new Fault("tab_gone", `the tab of ${request.url} was closed before it loaded; try again`);
    return describe();
  }

  await answerConsent(tab, request.consent);
  const extraction = request.extract ? await extract(tab, request) : undefined;
  if (extraction && extraction.outcome !== "OUTCOME_CHANGED_LAYOUT") return { ...describe(), extraction };
  const content = await readContent(tab, request, parsed);
  return { ...describe(), ...content, extraction, broken: brokeOff(navigation.error) };
}
