// Names for places on the web. A site is a host, which includes its subdomains, with an optional path: "github.com/settings".
import ipaddr from "ipaddr.js";
import { getDomain, parse } from "tldts";

const LOOPBACK_NAME = /^(.+\.)?localhost$/;
/** Connecting to an unspecified address, such as 0.0.0.0, reaches this computer. */
const LOOPBACK_RANGES = ["loopback", "unspecified"];
const PRIVATE_RANGES = ["private", "linkLocal", "carrierGradeNat", "uniqueLocal"];
const PRIVATE_NAME = /^[^.:]+$|\.(local|internal|intranet|lan|corp|home|home\.arpa)$/;
const HOST = /^([a-z\d_]([a-z\d_-]*[a-z\d])?\.)*[a-z\d]([a-z\d_-]*[a-z\d])?$|^\[.+\]$/;

const GOOGLE = String.raw`google\.(com|[a-z]{2}|com?\.[a-z]{2})`;
const SEARCH_PAGE = new RegExp(
  String.raw`^(www\.${GOOGLE}/(search|url|goto|sorry/.*)|consent\.${GOOGLE}/.*|(www|cn)\.bing\.com/search|` +
    String.raw`((html|lite)\.)?duckduckgo\.com/((html|lite)/?)?|search\.brave\.com/search|(\w+\.)?search\.yahoo\.com/search)$`,
);

/** "example.com." is the same server as "example.com". */
export function hostOf(url: URL): string {
  return url.hostname.replace(/\.+$/, "");
}

/** Normalises a path. Many servers treat "//%53ettings" as "/settings", so the lists must too. */
function pathOf(url: URL): string {
  const decoded = url.pathname.replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return decoded.toLowerCase().replace(/\/+/g, "/").replace(/\/$/, "");
}

export function covers(site: string, url: URL): boolean {
  const slash = site.indexOf("/");
  const host = slash < 0 ? site : site.slice(0, slash);
  if (!`.${hostOf(url)}`.endsWith(`.${host}`)) return false;
  return slash < 0 || `${pathOf(url).replace(/[.;]/g, "/")}/`.startsWith(`${site.slice(slash).replace(/[.;]/g, "/")}/`);
}

/** Whether all of the inner site lies in the outer one. */
export function contains(outer: string, inner: string): boolean {
  return covers(outer, new URL(`https://${inner}`));
}

/** The narrowest site of the list that covers the URL. */
export function listed(list: string[], url: URL): string | undefined {
  const matches = list.filter((site) => covers(site, url));
  return matches.find((site) => matches.every((other) => contains(other, site))) ?? matches[0];
}

/** The part of a host that one owner controls: "example.co.uk", but "someone.github.io". */
export function domainOf(url: URL): string {
  const host = hostOf(url);
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}

/** Such as "com" or "github.io", under which sites have many owners. */
export function isPublicSuffix(site: string): boolean {
  const { domain, isIcann, isPrivate } = parse(site, { allowPrivateDomains: true });
  return domain === null && Boolean(isIcann || isPrivate);
}

/** The kind of address that a host is, or "" for a name. An IPv4 address inside an IPv6 one counts as itself. */
function rangeOf(host: string): string {
  const address = host.replace(/^\[|\]$/g, "");
  // The library throws, slowly, for each text that is no address.
  return /^[\d.]+$|:/.test(address) && ipaddr.isValid(address) ? ipaddr.process(address).range() : "";
}

export function isLoopback(host: string): boolean {
  return LOOPBACK_NAME.test(host) || LOOPBACK_RANGES.includes(rangeOf(host));
}

/** Takes a host as a URL spells it. */
export function isPrivateNetwork(host: string): boolean {
  return !isLoopback(host) && (PRIVATE_RANGES.includes(rangeOf(host)) || PRIVATE_NAME.test(host));
}

/** Whether a URL is a search engine's results page. The gate goes by the URL, because a client could claim anything. */
export function isSearch(url: URL): boolean {
  return url.protocol === "https:" && SEARCH_PAGE.test(url.hostname + url.pathname);
}

/** Reads a site as people type or paste it. A whole URL stands for its host. */
export function parseSite(typed: string): string {
  const text = typed.trim().replace(/^["'<]|["'>,]$/g, "");
  const isUrl = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  const url = URL.parse((isUrl ? text : `https://${text}`).replace(/\/\/\*?\./, "//").replace(/\/\*$/, ""));
  if (
    !url ||
    !/^https?:$/.test(url.protocol) ||
    url.username ||
    !HOST.test(hostOf(url)) ||
    /[\s*]/.test(isUrl ? "" : url.pathname)
  ) {
    throw new Error(`“${typed.trim()}” is not a site. Enter one such as example.com or example.com/account.`);
  }
  return hostOf(url).replace(/^www\.(?=.+\.)/, "") + (isUrl ? "" : pathOf(url));
}
