// Whether a page is one that only a signed-in user can see. docs/security.md says how that is told.

import { siteOf } from "../../../../extractors/registry.ts";
import {
  type Answer,
  isDrawnFrom,
  isForUserAlone,
  isHtml,
  isMarkedPrivate,
  isMarkedPublic,
  isMostlyAbsent,
  isTeaser,
  seemsSignedIn,
  wordsForUserAlone,
} from "../../../policy/signed-in/compare.ts";
import { type Outline, outline, wordsOf } from "../../../policy/signed-in/outline.ts";
import { mayBeSingleUse } from "../../../policy/single-use.ts";
import { domainOf } from "../../../policy/sites.ts";
import { fetchHasPasswords } from "../../browser/abilities.ts";
import { hasPartitionedCookies } from "../../browser/partitioned-cookies.ts";
import { hasAny, hasPassword, namesPerson, UNKNOWN } from "./credentials.ts";
import { type Drawn, drawn } from "./drawn.ts";
import type { Answers, Exchange, Load } from "./loads.ts";
import { pageLoads } from "./loads.ts";
import { repeater } from "./repeat.ts";

/**
 * These sites block signed-out visitors from content that any account can read, and their extractors take only that.
 */
const OPEN_TO_ALL = new Set(["Amazon", "Google Scholar", "Reddit", "X", "YouTube"]);
const REMEMBERED_MS = 5 * 60_000;
/** Long enough for one read to go from a fetch to a tab, and too short for a page to change much. */
const RECENT_MS = 3000;

/** Judges what agents' tabs have loaded from the address. It is false if they have loaded nothing from there yet. */
export async function isSignedInPage(url: string): Promise<boolean> {
  return !isOpenToAll(url) && (await Promise.all(pageLoads.at(url).map(isSignedInLoad))).includes(true);
}

/** Judges the answer to the worker's own request. */
export async function isSignedInFetch(fetched: Exchange, text: () => Promise<string>): Promise<boolean> {
  if (isOpenToAll(fetched.url) || !mayBePersonal(fetched)) return false;
  if (!canRepeat(fetched)) return looksSignedIn(fetched, outline(await text()));
  const askedAt = Date.now();
  const stranger = await repeater.strangersAnswer(fetched, askedAt - REMEMBERED_MS);
  const user = { ...fetched, text: await text() };
  // A cached stranger's answer can prove a page public. If it differs it may just be stale, so ask again.
  return isForUserAlone(user, stranger) && isForUserAlone(user, await repeater.strangersAnswer(fetched, askedAt));
}

function isOpenToAll(url: string): boolean {
  const address = new URL(url);
  const site = siteOf(address);
  return site !== undefined && OPEN_TO_ALL.has(site.name) && site.claims(address);
}

function mayBePersonal({ credentials, status, headers }: Exchange): boolean {
  return hasAny(credentials) && status < 400 && !isMarkedPublic(headers);
}

function canRepeat({ method, url }: Exchange): boolean {
  return method === "GET" && !mayBeSingleUse(url);
}

async function isSignedInLoad(load: Load): Promise<boolean> {
  if (load.isSignedIn || needsPasswordToRepeat(load)) return true;
  const verdict = load.document.verdict ?? isSignedInDocument(load);
  // A verdict from the rendered page is not kept, because the page may not have been drawn yet.
  if (canRepeat(load.document)) load.document.verdict = verdict;
  if ((await verdict) || (await showsPersonalData(load))) load.isSignedIn = true;
  return load.isSignedIn ?? false;
}

/** What cannot be asked for again as the user cannot be compared, and so counts as theirs. */
function needsPasswordToRepeat({ document, data }: Load): boolean {
  const usedPassword = ({ credentials, status }: Exchange): boolean => status < 400 && hasPassword(credentials);
  return !fetchHasPasswords() && [document, ...data.values()].some(usedPassword);
}

async function isSignedInDocument(load: Load): Promise<boolean> {
  const { document } = load;
  if (!mayBePersonal(document)) return false;
  if (!canRepeat(document)) return looksSignedIn(document, (await drawn(load, []))?.page ?? outline(""));
  const { user, stranger } = await answersTo(document);
  if (user && user.status < 300) return isForUserAlone(user, stranger) || isSignedInByPartition(load, stranger);
  // The site serves only real tabs, or did not answer a second time.
  const page = (await drawn(load, []))?.page;
  if (document.credentials === UNKNOWN) return page?.offersSignOut ?? false;
  return seemsSignedIn(page ?? outline(""));
}

/** Our repeat lacks a Partitioned cookie, so the tab's own page stands in for the user's answer. */
async function isSignedInByPartition(load: Load, stranger: Answer | undefined): Promise<boolean> {
  if (!(await hasPartitionedCookies(load.document.url))) return false;
  const page = (await drawn(load, []))?.page;
  return !page || (seemsSignedIn(page) && isMostlyAbsent(page, new Set(wordsOf(stranger?.text ?? ""))));
}

/** Judges by the page's look alone, for a request that must not be repeated. */
function looksSignedIn({ url, method, headers }: Exchange, shown: Outline): boolean {
  // Only the path can mark a single-use link here, since anyone can add a token to a private page's query.
  const isPlainlyALink = method === "GET" && mayBeSingleUse(`${url.split("?")[0]}?a=b`);
  return seemsSignedIn(shown) && (!isPlainlyALink || shown.offersSignOut || isMarkedPrivate(headers));
}

/** An app's HTML shell is public, but the data that its scripts fetch or find in it may be the user's alone. */
async function showsPersonalData(load: Load): Promise<boolean> {
  const { document, data } = load;
  const count = data.size;
  const site = domainOf(new URL(document.url));
  const signed = [document, ...data.values()].filter(
    // Trackers have cookies too. An app's data on another site comes with a token.
    (each) => mayBePersonal(each) && (domainOf(new URL(each.url)) === site || tokensOf(each).length > 0),
  );
  if (signed.length === 0 || !isHtml(document)) return false;
  // Most pages have no personal words, so the rendered page need not be read.
  if (signed.length === 1 && signed[0] === document) {
    if (!canRepeat(document) || (await personalWordsOf(document, true)).size === 0)
      return data.size > count && showsPersonalData(load);
  }
  const view = await drawn(load, signed.flatMap(tokensOf));
  if (!view || view.page.declaresPaywall) return false;
  const personal = signed.filter((each) => each.credentials.ambient !== "" || hasUsersToken(each, view));
  const words = await Promise.all(
    personal.filter(canRepeat).map((each) => personalWordsOf(each, hasUsersToken(each, view))),
  );
  const unrepeatable = personal.filter((each) => each !== document && !each.personalWords);
  const own = new Set(words.flatMap((each) => [...each]));
  if (isDrawnFrom(view.page, own) || suggestsSignIn(unrepeatable, view)) {
    if (await isBeyondStrangers(load, view, own)) return true;
  }
  // More may have come while we compared.
  return data.size > count && showsPersonalData(load);
}

function tokensOf({ credentials }: Exchange): string[] {
  return Object.values(credentials.tokens);
}

function hasUsersToken(exchange: Exchange, { storedTokens }: Drawn): boolean {
  return tokensOf(exchange).some((token) => storedTokens.includes(token) || namesPerson(token));
}

/** A POST is never sent again, so what it fetched is judged by its token, its headers and the page's own buttons. */
function suggestsSignIn(exchanges: Exchange[], view: Drawn): boolean {
  const { offersSignIn, offersSignOut } = view.page;
  return exchanges.some(
    (each) =>
      /json/i.test(each.headers.get("content-type") ?? "") &&
      (offersSignOut || hasUsersToken(each, view) || (isMarkedPrivate(each.headers) && !offersSignIn)),
  );
}

/** Whether the page still seems the user's own, given all that a stranger gets from its addresses. */
async function isBeyondStrangers({ document, data }: Load, { page }: Drawn, own: Set<string>): Promise<boolean> {
  const sources = [document, ...data.values()].filter(canRepeat);
  const answers = await Promise.all(sources.map((each) => repeater.strangersAnswer(each, Date.now() - RECENT_MS)));
  const texts = answers.map((answer) => (answer && answer.status < 300 ? answer.text : ""));
  if (sources[0] === document && isTeaser(page, outline(texts[0] ?? "")) && page.isArticle) return false;
  const known = new Set(texts.flatMap(wordsOf));
  return isDrawnFrom(page, own) ? isDrawnFrom(page, own.difference(known)) : isMostlyAbsent(page, known);
}

async function personalWordsOf(exchange: Exchange, tokensAreUsers: boolean): Promise<Set<string>> {
  const { user, stranger } = await answersTo(exchange, tokensAreUsers);
  if (!user || user.status >= 300) return new Set();
  exchange.personalWords ??= wordsForUserAlone(user, stranger);
  return exchange.personalWords;
}

/** Chrome shows an extension no response's body, so the user's answer is asked for again too. */
function answersTo(exchange: Exchange, tokensAreUsers = true): Promise<Answers> {
  const ask = async (): Promise<Answers> => {
    const { url, accept, credentials } = exchange;
    const headers = { accept, ...credentials.tokens };
    const asStranger = tokensAreUsers
      ? repeater.strangersAnswer(exchange, Date.now() - RECENT_MS)
      : repeater.askAsStranger(url, headers);
    const [user, stranger] = await Promise.all([repeater.askAsUser(url, headers), asStranger]);
    return { user, stranger };
  };
  exchange.answers ??= ask();
  return exchange.answers;
}
