// Runs the site extractors. The waiting is done here, because Chrome throttles a hidden tab's timers.
import type { ReadTab } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { CutoffJson, ExtractionJson } from "../../../bridge/wire/gen/tabwire/v1/record_pb.ts";
import { siteOf } from "../../../extractors/registry.ts";
import { challenge, RATE_LIMIT, type Site } from "../../../extractors/site.ts";
import type { SiteFunctions } from "../../page/bundles/sites.ts";
import { DocumentGone, type Remote } from "../browser/inject.ts";
import { sleep } from "../browser/wait.ts";
import { collect, endOfCollecting, POLL_MS, RESERVE_MS } from "./collect.ts";
import type { ReadingTab } from "./reading-tab.ts";

/** How long a script-rendered page gets to show its content before we wake its tab. */
const HIDDEN_TIMEOUT_MS = 1200;

type Page = Remote<SiteFunctions>;

function claimant(url: string): Site | undefined {
  const parsed = URL.parse(url);
  const site = parsed ? siteOf(parsed) : undefined;
  return parsed && site?.claims(parsed) ? site : undefined;
}

/** Whether a site extractor wants this URL in a tab. */
export function claims(url: string): boolean {
  return claimant(url) !== undefined;
}

/** The URL at which an extractor wants to see this page. */
export function addressOf(url: string): string {
  return claimant(url)?.address?.(new URL(url)) ?? url;
}

/** Returns undefined for a page that no extractor handles, which the general reader then takes. */
export async function extract(tab: ReadingTab, request: ReadTab): Promise<ExtractionJson | undefined> {
  const { url, status } = tab.navigation;
  const site = siteOf(new URL(url));
  if (!site) return undefined;
  const page = await tab.page<SiteFunctions>("sites");
  const claimed = claims(url);
  try {
    if (!(await page.begin(request.maxItems))) return undefined;
    const found = claimed && status < 400 ? await awaitContent(tab, page, site) : await page.find(true);
    if (!found && isRateLimited(tab, site)) return { site: site.name, ...challenge(RATE_LIMIT) };
    const extraction = await page.finish(found ? await collectItems(tab, page, site, request) : null);
    // A challenge is reported on any page. A login page is reported only if the caller asked for a page that we
    // extract.
    const stands = claimed || extraction.outcome === "OUTCOME_CHALLENGE" || (found && claims(request.url));
    return stands ? extraction : undefined;
  } catch (error) {
    if (error instanceof DocumentGone || tab.call.signal.aborted) throw error;
    // If an extractor throws, the page is still read, only without its structured record.
    console.warn(`the extractor for ${site.name} failed`, error);
    return claimed ? { site: site.name, outcome: "OUTCOME_CHANGED_LAYOUT" } : undefined;
  }
}

async function awaitContent(tab: ReadingTab, page: Page, site: Site): Promise<boolean> {
  const start = Date.now();
  const end = Math.min(start + (site.timeoutMs ?? 0), tab.call.deadline - RESERVE_MS);
  let hidden = true;
  for (;;) {
    const waited = Date.now() >= end;
    if (await page.find(waited)) return true;
    if (waited || isRateLimited(tab, site)) return false;
    if (hidden && site.drawnByScript && Date.now() - start > HIDDEN_TIMEOUT_MS) {
      hidden = false;
      await tab.wake();
    }
    await sleep(POLL_MS, tab.call.signal);
  }
}

function collectItems(tab: ReadingTab, page: Page, site: Site, request: ReadTab): Promise<CutoffJson | null> {
  const source = { advance: page.advance, isRateLimited: () => isRateLimited(tab, site) };
  return collect(tab, source, endOfCollecting(tab, request.maxItems));
}

function isRateLimited(tab: ReadingTab, site: Site): boolean {
  return tab.loading.traffic.since(0).some(({ status, url }) => status === 429 && site.contentRequests?.test(url));
}
