// Tells one server on this computer from another. A place is a host with its port: "localhost:3000".

import { parse } from "tldts";
import { hostOf, isLoopback } from "./sites.ts";

/** These all mean this machine, and a dev app often mixes them. */
const LOCALHOST = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"];

export function placeOf(url: URL): string {
  const host = hostOf(url);
  return `${LOCALHOST.includes(host) ? "localhost" : host}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
}

/** The hosts that a place, or a site with no port, may be spelt with. */
export function hostsOf(place: string): string[] {
  const host = place.replace(/:\d+$/, "");
  return host === "localhost" ? LOCALHOST : [host];
}

/**
 * Whether an agent that gives this URL must mean the server that answers, even one on loopback. Anyone can point a
 * public name at loopback, so such a name counts only over HTTPS, where the certificate proves whose server it is.
 */
export function identifiesServer(url: URL): boolean {
  return url.protocol === "https:" || !parse(hostOf(url)).isIcann;
}

/** What is known of a loopback address that answered for another name. */
export interface Answer {
  /** The address has answered for a site that is surely public. */
  isProxy: boolean;
  /** Some other request was answered from beyond this computer. */
  reachesWeb: boolean;
}

/**
 * Chrome reports a proxy's address as the server's, and many proxies are on loopback. Over HTTP, an explicit port means
 * local.
 */
export function isLocalServer(url: URL, { isProxy, reachesWeb }: Answer): boolean {
  return url.protocol === "https:" ? reachesWeb && !isProxy : url.port !== "" || !isProxy;
}

/** Whether a request that failed in this way was stopped by the fence. */
export function blockedByFence(url: string, error: string | undefined): boolean {
  const target = URL.parse(url);
  return error === "net::ERR_BLOCKED_BY_CLIENT" && target !== null && isLoopback(hostOf(target));
}
