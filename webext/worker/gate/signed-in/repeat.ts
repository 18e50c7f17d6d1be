// Asks for an address again, as a stranger or as the user.
import { setBounded } from "../../../policy/bounded.ts";
import { type Answer, isText } from "../../../policy/signed-in/compare.ts";
import { mayBeSingleUse } from "../../../policy/single-use.ts";
import { TABLESS_FETCHES } from "../../browser/request-filters.ts";
import { within } from "../../browser/wait.ts";

const TIMEOUT_MS = 5000;
const MAX_HOPS = 3;
const MAX_REMEMBERED = 30;
const MAX_TEXT_BYTES = 2 << 20;

async function textOf(response: Response): Promise<string> {
  const reader = isText(response) ? response.body?.getReader() : undefined;
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; reader && size < MAX_TEXT_BYTES; ) {
    // A body that never ends is judged by its start.
    const next = await reader.read().catch(() => undefined);
    if (!next?.value) break;
    parts.push(next.value);
    size += next.value.length;
  }
  return startOf(parts);
}

export function startOf(parts: Uint8Array<ArrayBuffer>[]): Promise<string> {
  return new Blob(parts).slice(0, MAX_TEXT_BYTES).text();
}

/** Headers refuses a value outside Latin-1. */
export function headersOf(list: chrome.webRequest.HttpHeader[] = []): Headers {
  const named = list.filter(({ name }) => /^[\w-]+$/.test(name));
  return new Headers(named.map(({ name, value = "" }): [string, string] => [name, value.replace(/[^ -~]/g, "?")]));
}

export class Repeater {
  /** fetch() hides where a redirect that it does not follow leads. */
  readonly #awaitedRedirects = new Set<{ url: string; resolve: (target: string) => void }>();
  /** What a stranger was lately given, by address. */
  readonly #strangers = new Map<string, { at: number; answer: Promise<Answer | undefined> }>();

  start(): void {
    chrome.webRequest.onHeadersReceived.addListener(
      ({ url, initiator, responseHeaders }) => {
        const target = responseHeaders?.find(({ name }) => /^location$/i.test(name))?.value;
        if (initiator !== location.origin || !target) return undefined;
        for (const awaited of this.#awaitedRedirects) if (awaited.url === url) awaited.resolve(target);
        return undefined;
      },
      TABLESS_FETCHES,
      ["responseHeaders"],
    );
  }

  /** Like askAsStranger, but reuses an answer that was asked for at or after `since`. */
  strangersAnswer({ url, accept }: { url: string; accept: string }, since: number): Promise<Answer | undefined> {
    const kept = this.#strangers.get(url);
    if (kept && kept.at >= since) return kept.answer;
    const answer = this.askAsStranger(url, { accept });
    this.#strangers.delete(url);
    setBounded(this.#strangers, url, { at: Date.now(), answer }, MAX_REMEMBERED);
    return answer;
  }

  /** Follows redirects only within the origin, as to a page in another language. Gives nothing if the request fails. */
  async askAsStranger(url: string, headers: Record<string, string>): Promise<Answer | undefined> {
    for (let [next, hops] = [url, 0]; ; hops++) {
      const answer = await this.#request(next, "omit", headers);
      const target = answer?.status === 302 ? URL.parse(answer.headers.get("location") ?? "", next) : null;
      if (!target || target.origin !== new URL(url).origin || hops === MAX_HOPS || mayBeSingleUse(target.href))
        return answer;
      target.hash = "";
      next = target.href;
    }
  }

  askAsUser(url: string, headers: Record<string, string>): Promise<Answer | undefined> {
    return this.#request(url, "include", headers);
  }

  async #request(
    url: string,
    credentials: RequestCredentials,
    headers: Record<string, string>,
  ): Promise<Answer | undefined> {
    const { promise: target, resolve } = Promise.withResolvers<string>();
    const awaited = { url, resolve };
    const done = new AbortController();
    this.#awaitedRedirects.add(awaited);
    try {
      const signal = AbortSignal.any([done.signal, AbortSignal.timeout(TIMEOUT_MS)]);
      // The cache would give a stranger the user's copy.
      const response = await fetch(url, { credentials, headers, cache: "no-store", redirect: "manual", signal });
      if (response.type !== "opaqueredirect")
        return { status: response.status, headers: response.headers, text: await textOf(response) };
      return { status: 302, headers: headersOf([{ name: "location", value: await within(1000, target) }]), text: "" };
    } catch {
      return undefined;
    } finally {
      this.#awaitedRedirects.delete(awaited);
      done.abort();
    }
  }
}

export const repeater = new Repeater();
