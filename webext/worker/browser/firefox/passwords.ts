// HTTP authentication. Firefox would raise a prompt even for a fetch with no tab, and shows the password that it adds.
import { setBounded } from "../../../policy/bounded.ts";
import { TABLESS_FETCHES } from "../request-filters.ts";
import { browser } from "./native.ts";

type Header = chrome.webRequest.HttpHeader;

const PASSWORD = /^(basic|digest|ntlm|negotiate) /i;
const MAX_FETCHES = 500;

export class Passwords {
  /** The origins that have asked for a password. */
  readonly #challengers = new Set<string>();
  /** The address at which each recent fetch began. */
  readonly #firstUrls = new Map<string, string>();
  /** The answers to the fetches that were given up for want of a password, by the address at which they began. */
  readonly #refusals = new Map<string, Response>();

  /** To decline a prompt fails the request, so fetch() is made to give a 401, as Chrome's does. */
  start(): void {
    browser.webRequest.onBeforeRequest.addListener(({ requestId, url }) => {
      if (!this.#firstUrls.has(requestId)) setBounded(this.#firstUrls, requestId, url, MAX_FETCHES);
      return undefined;
    }, TABLESS_FETCHES);
    const native = fetch.bind(globalThis);
    globalThis.fetch = (url, init) =>
      native(url, init).catch((error) => {
        const refusal = this.#refusals.get(String(url));
        if (!refusal) throw error;
        // Another fetch of the address may be failing just now too.
        setTimeout(() => this.#refusals.delete(String(url)), 1000);
        return refusal;
      });
  }

  noteChallenge(url: string): void {
    this.#challengers.add(new URL(url).origin);
  }

  /** A fetch lacks the passwords that tabs have. Told of no challenge, the host tries a tab. */
  refuseFetch({ requestId, url }: { requestId: string; url: string }): void {
    const refusal = new Response(null, { status: 401 });
    this.#refusals.set(this.#firstUrls.get(requestId) ?? url, Object.defineProperty(refusal, "url", { value: url }));
  }

  /**
   * Taken for a script's token, the browser's password would be sent with a stranger's request too. So it is passed off
   * as a cookie, which is what else the browser adds.
   */
  hide({ type, url }: { type: string; url: string }, headers: Header[]): Header[] {
    const password = headers.find(({ name, value = "" }) => /^authorization$/i.test(name) && PASSWORD.test(value));
    if (!password || (type === "xmlhttprequest" && !this.#challengers.has(new URL(url).origin))) return headers;
    const cookie = headers.find(({ name }) => /^cookie$/i.test(name));
    const others = headers.filter((header) => header !== password && header !== cookie);
    return [...others, { name: "Cookie", value: `${cookie?.value ?? ""}; password` }];
  }
}

export const passwords = new Passwords();
