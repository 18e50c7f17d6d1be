// Stops a request to loopback before it is sent, unless the agent session may go there. The gate judges what was loaded all the same.

import { hostsOf, identifiesServer, placeOf } from "../../policy/places.ts";
import { hostOf, isLoopback } from "../../policy/sites.ts";
import { askerOf } from "../../policy/wording.ts";
import { current, ledger, settings } from "../../state/settings.ts";
import { onLoopbackName } from "./addresses.ts";
import { isLocal, namedBy, namedRestored, noteLocalLink, onNamed } from "./named.ts";

type Rule = Omit<chrome.declarativeNetRequest.Rule, "id">;
type Condition = chrome.declarativeNetRequest.RuleCondition;

/** How many of a session's latest places get rules, of which Chrome takes 5,000 in all. */
const MAX_OPEN = 40;
const ORIGIN = "^[a-z]+://([^/]*@)?";
/** As isLoopback has them. Chrome takes only short expressions, and gives them the URL in its normal form. */
const LOOPBACK_HOSTS = [
  String.raw`([^/]*\.)?localhost\.*[:/]`,
  String.raw`(127\.[\d.]+|0\.0\.0\.0)[:/]`,
  String.raw`\[::(1?\]|ffff:(7f..:|0:0\]))`,
];
/** With no list, a rule leaves out the page itself. */
const resourceTypes = Object.values(chrome.declarativeNetRequest.ResourceType);
const WORKER: Condition = { tabIds: [chrome.tabs.TAB_ID_NONE], initiatorDomains: [chrome.runtime.id] };

/** The session of each fenced tab. */
const tabs = new Map<number, string>();
/** A new tab starts loading before we learn its id, so it is fenced as "any tab but those that there were". */
const newTabs = new Set<{ session: string; where: Condition }>();
/** Our own fetches that are on their way to loopback. */
const fetches = new Set<{ place: string }>();
/** The requests that a redirect is taking to loopback. */
const redirected = new Set<string>();

function blocks(where: Condition): Rule[] {
  return LOOPBACK_HOSTS.map((host) => ({
    action: { type: "block" },
    condition: { ...where, resourceTypes, regexFilter: ORIGIN + host },
  }));
}

function allows(where: Condition, place: string): Rule[] {
  const port = /:\d+$/.exec(place)?.[0];
  // A URL leaves out its scheme's usual port, and a grant may be for a host with all its ports.
  const ends = !port ? ["^"] : port === ":80" || port === ":443" ? [`${port}/`, "/"] : [`${port}/`];
  return hostsOf(place)
    .flatMap((host) => ends.map((end) => `||${host}${end}`))
    .map((urlFilter) => ({
      priority: 2,
      action: { type: "allow" },
      condition: { ...where, resourceTypes, urlFilter },
    }));
}

async function rulesFor(name: string, where: Condition): Promise<Rule[]> {
  const { session } = askerOf({ session: name, agent: "", cwd: "" });
  const lasting = (await settings.get().catch(() => undefined))?.grants ?? [];
  const sessionGrants = current((await ledger.get()).grants).filter(({ asker }) => asker?.session === session);
  const granted = [...lasting, ...sessionGrants]
    .map(({ site }) => site)
    .filter((site) => hostsOf(site).some(isLoopback));
  const named = namedBy(session);
  const places = new Set([
    ...named
      .filter((url) => isLoopback(hostOf(url)))
      .slice(-MAX_OPEN)
      .map(placeOf),
    ...granted,
  ]);
  // A local app's first requests leave before we hear where it is, so a name such as http://shop.test is taken on trust.
  const apps = named.filter((url) => isLocal(url) || (url.protocol === "http:" && identifiesServer(url)));
  const excludedInitiatorDomains = [...new Set(["localhost", ...apps.flatMap((url) => hostsOf(placeOf(url)))])];
  return [...blocks({ ...where, excludedInitiatorDomains }), ...[...places].flatMap((place) => allows(where, place))];
}

let applied = "";
let turn: Promise<unknown> = Promise.resolve();

/** Brings Chrome's rules up to date, one change at a time. Those of an earlier worker go too. */
function apply(): Promise<void> {
  const update = async (): Promise<void> => {
    await namedRestored;
    const bySession = Map.groupBy(tabs.keys(), (id) => tabs.get(id) ?? "");
    const forTabs = await Promise.all([
      ...[...bySession].map(([session, tabIds]) => rulesFor(session, { tabIds })),
      ...[...newTabs].map(({ session, where }) => rulesFor(session, where)),
    ]);
    const open = new Set([...fetches].map(({ place }) => place));
    const rules = [...blocks(WORKER), ...[...open].flatMap((place) => allows(WORKER, place)), ...forTabs.flat()];
    const text = JSON.stringify(rules);
    if (text === applied) return;
    const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
    const addRules = rules.map((rule, index) => ({ ...rule, id: index + 1 }));
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
    applied = text;
  };
  const done = turn.then(update);
  turn = done.catch(() => undefined);
  return done;
}

/** A failure shows at the next change that somebody waits for. */
function applySoon(): void {
  apply().catch(() => undefined);
}

export function fenceTab(tabId: number, session: string): Promise<void> {
  tabs.set(tabId, session);
  return apply();
}

export function unfenceTab(tabId: number): void {
  if (tabs.delete(tabId)) applySoon();
}

async function anyNewTab(): Promise<Condition> {
  return { excludedTabIds: [chrome.tabs.TAB_ID_NONE, ...(await chrome.tabs.query({})).flatMap(({ id }) => id ?? [])] };
}

/** Fences the tabs that the sites in a tab open, until the returned function is called. */
export async function fencePopups(tabId: number, session: string): Promise<() => void> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const pages = frames.flatMap(({ url }) => (/^http/.test(url) ? [new URL(url)] : []));
  const initiatorDomains = [...new Set(pages.filter((page) => !isLocal(page)).map(({ hostname }) => hostname))];
  if (initiatorDomains.length === 0) return () => undefined;
  const awaited = { session, where: { ...(await anyNewTab()), initiatorDomains } };
  newTabs.add(awaited);
  return () => {
    newTabs.delete(awaited);
    applySoon();
  };
}

/** Runs work that makes a tab, which is fenced from its first request. The work tells the tab's id as soon as it can. */
export async function withFencedTab<T>(session: string, work: (made: (id: number) => void) => Promise<T>): Promise<T> {
  const awaited = { session, where: await anyNewTab() };
  newTabs.add(awaited);
  try {
    await apply();
    return await work((id) => {
      newTabs.delete(awaited);
      tabs.set(id, session);
      applySoon();
    });
  } finally {
    if (newTabs.delete(awaited)) applySoon();
  }
}

/** Runs a fetch of ours for a URL that the gate has admitted. No other place on loopback is open to it. */
export async function throughFence<T>(url: URL, work: () => Promise<T>): Promise<T> {
  const pass = { place: placeOf(url) };
  if (isLoopback(hostOf(url))) fetches.add(pass);
  try {
    await apply();
    return await work();
  } finally {
    if (fetches.delete(pass)) applySoon();
  }
}

/** Follows where the local apps in a tab lead. `sessionOf` knows the driven tabs, fenced or not. */
export function tendFence(sessionOf: (tabId: number) => string | undefined): void {
  const lead = (tabId: number, from: string | undefined, to: string): void => {
    const session = tabs.get(tabId) ?? sessionOf(tabId);
    if (session !== undefined) noteLocalLink(session, from, to);
  };
  const urls = ["http://*/*", "https://*/*"];
  const local = ["localhost", "*.localhost", "127.0.0.1", "[::1]", "0.0.0.0"].map((host) => `*://${host}/*`);
  chrome.webRequest.onBeforeRedirect.addListener(
    ({ tabId, requestId, url, redirectUrl }) => {
      if (!URL.canParse(redirectUrl) || !isLoopback(hostOf(new URL(redirectUrl)))) return;
      redirected.add(requestId);
      lead(tabId, url, redirectUrl);
    },
    { urls },
  );
  chrome.webRequest.onBeforeRequest.addListener(
    ({ tabId, requestId, initiator, url }) => {
      // After a redirect the initiator is still the first page, which did not choose this address.
      if (!redirected.delete(requestId)) lead(tabId, initiator, url);
      return undefined;
    },
    { urls: local },
  );
  // What the user types in the address bar must load, and a rule cannot tell that from the agent's doing.
  chrome.tabs.onActivated.addListener(({ tabId }) => sessionOf(tabId) !== undefined && unfenceTab(tabId));
  chrome.tabs.onRemoved.addListener(unfenceTab);
  onNamed(applySoon);
  onLoopbackName(applySoon);
  applySoon();
}
