// Compares the user's answer with a stranger's, which is the answer to the same request without credentials.
import { type Outline, outline, wordsOf } from "./outline.ts";

export interface Answer {
  status: number;
  headers: Headers;
  /** The start of the body. Empty unless it is text. */
  text: string;
}

/** The share of a page that may be the user's alone, such as a greeting or a form's token, while it counts as public. */
const PERSONAL_SHARE = 0.4;
/** The lower share that applies when a stranger gets another heading or is told to sign in. */
const DOUBTED_SHARE = 0.12;
/** The share of a drawn page's words that may come from data that only the user gets. */
const DATA_SHARE = 0.2;
const LEAD_LENGTH = 60;

const ROBOT_CHECK = /captcha-delivery|px-captcha|challenge-platform|just a moment|(are|re) (not )?(a )?(robot|human)/i;
const CONSENT = /consent|cookie|gdpr|captcha|challenge|age.?(gate|check|verif)/i;
const SUBSCRIBE = /subscribe|subscription|paywall|abonn|suscr[ií]|abbona|members only|paid members/i;
const SIGN_IN = /\b(sign|log)(ged|ed)? ?in\b/;

export function isHtml({ headers }: Pick<Answer, "headers">): boolean {
  return /html|^$/i.test(headers.get("content-type") ?? "");
}

export function isText({ headers }: Pick<Answer, "headers">): boolean {
  return /^text\/(?!event-stream)|html|json|[/+]xml|javascript|^$/i.test(headers.get("content-type") ?? "");
}

/** The server lets shared caches give it to anyone. `public, max-age=0` is only a default of static file servers. */
export function isMarkedPublic(headers: Headers): boolean {
  const control = headers.get("cache-control") ?? "";
  return !isMarkedPrivate(headers) && /s-maxage=[1-9]|^(?=.*public).*max-age=[1-9]/i.test(control);
}

export function isMarkedPrivate(headers: Headers): boolean {
  const varies = /cookie|authorization/i.test(headers.get("vary") ?? "");
  return varies || /private|no-store/i.test(headers.get("cache-control") ?? "");
}

/**
 * A guess for when there is no stranger's answer. A page is public only if it declares a paywall or offers just a sign-
 * in.
 */
export function seemsSignedIn(page: Outline): boolean {
  return !page.declaresPaywall && (page.offersSignOut || !page.offersSignIn);
}

/** Whether only the user gets their page. `stranger` is unset when the site gave a stranger no answer. */
export function isForUserAlone(user: Answer, stranger: Answer | undefined): boolean {
  const page = outline(user.text);
  if (page.declaresPaywall || stranger?.status === 402) return false;
  if (!stranger || stranger.status === 429 || stranger.status >= 500) return seemsSignedIn(page);
  // The stranger met a robot check or a consent banner, which the user's cookies may merely have passed.
  if (isCheck(stranger)) return page.offersSignOut;
  if (SUBSCRIBE.test(redirectOf(stranger)) && page.isArticle) return false;
  const shown = outline(stranger.text);
  if (isHtml(user) && isTeaser(page, shown)) return false;
  if (stranger.status >= 300 || mediaType(user) !== mediaType(stranger)) return true;
  if (!isText(user)) return user.headers.get("content-length") !== stranger.headers.get("content-length");
  if (!isHtml(user)) return shareMissing(phrases([user.text]), phrases([stranger.text])) > PERSONAL_SHARE / 2;
  const own = phrases(page.blocks.filter((block) => !isAccountBar(block)));
  const toldToSignIn = (shown.asksPassword && !page.asksPassword) || onlyIn(shown, page).some(isSignInNotice);
  const missing = shareMissing(own, phrases(shown.blocks));
  // Public pages also invite a stranger to sign in, so that counts only if the user's page has more than a greeting
  // extra.
  const doubted = page.heading !== shown.heading || (toldToSignIn && missing * own.size > 12);
  return missing > (doubted ? DOUBTED_SHARE : PERSONAL_SHARE);
}

/** The words that the user's answer has and a stranger's lacks. */
export function wordsForUserAlone(user: Answer, stranger: Answer | undefined): Set<string> {
  if (stranger && (stranger.status === 402 || isCheck(stranger))) return new Set();
  return new Set(wordsOf(user.text)).difference(new Set(wordsOf(stranger?.text ?? "")));
}

/** Whether a page, as its scripts have drawn it, is made of those words and does not merely greet the user with them. */
export function isDrawnFrom(page: Outline, personal: Set<string>): boolean {
  const shown = new Set(page.blocks.flatMap(wordsOf));
  return shown.intersection(personal).size > shown.size * DATA_SHARE;
}

export function isMostlyAbsent(page: Outline, known: Set<string>): boolean {
  return shareMissing(new Set(page.blocks.flatMap(wordsOf)), known) > PERSONAL_SHARE;
}

/** A paywall shows a stranger the headline, and with it the first lines or an offer. */
export function isTeaser(page: Outline, shown: Outline): boolean {
  if (!page.heading || page.heading !== shown.heading) return false;
  const isLong = (block: string): boolean => block.length >= LEAD_LENGTH && block !== page.heading;
  const lead = page.blocks.find(isLong)?.slice(0, LEAD_LENGTH);
  const showsLead = lead !== undefined && shown.blocks.some((block) => block.startsWith(lead));
  const offers = onlyIn(shown, page).some((block) => SUBSCRIBE.test(block));
  return page.isArticle ? showsLead || offers : showsLead && offers;
}

function isCheck(answer: Answer): boolean {
  const { status, headers, text } = answer;
  if (headers.has("cf-mitigated") || headers.has("x-amzn-waf-action")) return true;
  return CONSENT.test(redirectOf(answer)) || (status === 403 && ROBOT_CHECK.test(text) && !outline(text).offersSignIn);
}

/** Without the query, which repeats the address that was asked for. */
function redirectOf({ headers }: Answer): string {
  return headers.get("location")?.split("?")[0] ?? "";
}

/** Such as "Hello Ada. Sign out", which on a short page would outweigh the rest. */
function isAccountBar(block: string): boolean {
  return /\b(sign|log) ?out$/.test(block) && block.split(" ").length <= 12;
}

function isSignInNotice(block: string): boolean {
  return SIGN_IN.test(block) && block.split(" ").length > 2;
}

function mediaType({ headers }: Answer): string {
  return headers.get("content-type")?.split(";")[0]?.trim().toLowerCase() ?? "";
}

function onlyIn(one: Outline, other: Outline): string[] {
  return [...new Set(one.blocks).difference(new Set(other.blocks))];
}

/** Pairs of neighbouring words. Single words would make any two pages in one language look alike. */
function phrases(blocks: string[]): Set<string> {
  return new Set(blocks.flatMap((block) => wordsOf(block).map((word, at, words) => `${words[at - 1] ?? ""} ${word}`)));
}

function shareMissing(own: Set<string>, other: Set<string>): number {
  return own.size === 0 ? 0 : own.difference(other).size / own.size;
}
