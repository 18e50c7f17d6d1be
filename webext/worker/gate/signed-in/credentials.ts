// What a request carried that tells the site who the user is.

import { Stored } from "../../../state/stored.ts";
import { WEB_URLS } from "../../browser/request-filters.ts";

const MAX_ORIGINS = 200;
const TOKEN_HEADER = /^authorization$|^x-(?!csrf|xsrf).*(auth|token|session)/i;

export interface Credentials {
  /** What the browser added: the cookies, and a mark if it sent a password. Empty if it added nothing. */
  ambient: string;
  /** The headers in which a script put a token. */
  tokens: Record<string, string>;
}

/** For a request that we did not see go out. */
export const UNKNOWN: Credentials = { ambient: "unknown", tokens: {} };

/** The listener must have asked for "extraHeaders", or Chrome leaves the cookies out. */
export function credentialsOf({ url, requestHeaders = [] }: chrome.webRequest.OnSendHeadersDetails): Credentials {
  const cookies = requestHeaders.find(({ name }) => /^cookie$/i.test(name))?.value ?? "";
  const tokens = requestHeaders.filter(({ name }) => TOKEN_HEADER.test(name));
  return {
    ambient: cookies + (passwordSites.has(url) ? "; password" : ""),
    tokens: Object.fromEntries(tokens.map(({ name, value = "" }) => [name, value])),
  };
}

export function hasAny({ ambient, tokens }: Credentials): boolean {
  return ambient !== "" || Object.keys(tokens).length > 0;
}

export function hasPassword({ ambient }: Credentials): boolean {
  return ambient.endsWith("; password");
}

/** Whether it is a JSON Web Token about a person. A key that a site gives to every visitor is about no one. */
export function namesPerson(token: string): boolean {
  try {
    const claims = atob((token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    return /"(sub|email|user_?id|uid)"/i.test(claims);
  } catch {
    return false;
  }
}

/** Chrome hides the passwords of HTTP authentication from extensions, so we remember which origins have asked for one. */
export class PasswordSites {
  readonly #stored = new Stored<{ format: number; origins: string[] }>("local", "challengers", (saved) => ({
    format: 1,
    origins: [],
    ...saved,
  }));
  #origins = new Set<string>();

  start(): void {
    this.#stored.watch(({ origins }) => {
      this.#origins = new Set(origins);
    });
    chrome.webRequest.onAuthRequired.addListener(({ url, isProxy }) => void (isProxy || this.#note(url)), {
      urls: WEB_URLS,
    });
    // With a password in the address, Chrome authenticates without firing onAuthRequired.
    chrome.webRequest.onBeforeRequest.addListener(({ url }) => void (new URL(url).username && this.#note(url)), {
      urls: WEB_URLS,
      types: ["main_frame"],
    });
  }

  has(url: string): boolean {
    return this.#origins.has(new URL(url).origin);
  }

  #note(url: string): void {
    const { origin } = new URL(url);
    if (this.#origins.has(origin)) return;
    this.#origins.add(origin);
    void this.#stored.update((saved) =>
      Object.assign(saved, { origins: [...saved.origins, origin].slice(-MAX_ORIGINS) }),
    );
  }
}

export const passwordSites = new PasswordSites();
