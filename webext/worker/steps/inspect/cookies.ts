// The cookies and web storage of the tab's own site.

import type { Protocol } from "devtools-protocol";
import { getDomain } from "tldts";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type {
  CookiesStep,
  SiteCookie,
  SiteCookieJson,
  StorageStep,
} from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { loopback } from "../../gate/loopback.ts";
import type { Step } from "../step.ts";
import { withRetries } from "../target.ts";
import { admitPage } from "./logs.ts";

type Cookie = Protocol.Network.Cookie;

function siteOf(host: string): string {
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}

export function isSentTo({ domain }: Cookie, host: string): boolean {
  return domain.startsWith(".") ? `.${host}`.endsWith(domain) : domain === host;
}

/** The host's cookies for all paths, without those partitioned under another top-level site. */
async function cookiesOf(step: Step, { hostname }: URL): Promise<Cookie[]> {
  const isOwn = ({ partitionKey }: Cookie): boolean =>
    !partitionKey || siteOf(URL.parse(partitionKey.topLevelSite)?.hostname ?? "") === siteOf(hostname);
  const { cookies: all } = await step.send("Storage.getCookies", {});
  return all.filter((cookie) => isSentTo(cookie, hostname) && isOwn(cookie));
}

function describe({ name, value, domain, path, expires, httpOnly, secure, sameSite }: Cookie): SiteCookieJson {
  return { name, value, domain, path, expires: Math.max(expires, 0), httpOnly, secure, sameSite };
}

/**
 * The address whose cookies the step uses. A blank tab takes the one given, so that a cookie can be set before `open`.
 */
async function addressOf(step: Step, { url, cookie }: CookiesStep): Promise<URL> {
  const page = await admitPage(step);
  const domain = cookie?.domain.replace(/^\./, "") ?? "";
  const covers = page && `.${page.hostname}`.endsWith(`.${domain}`);
  const address = url ? new URL(url) : domain && !covers ? URL.parse(`https://${domain}`) : page;
  if (!address) throw new Fault("not_found", "The tab is blank, so it has no cookies. Load a page with `open URL`.");
  const own = siteOf((page ?? address).hostname);
  const foreign = [address.hostname, domain].find((host) => host && siteOf(host) !== own);
  if (foreign)
    throw new Fault("denied", `Cookies are for the tab's own site, ${own}. Open a page of ${foreign} first.`);
  if (address !== page) loopback.noteNamed(step.session.name, address.href);
  await step.admit(address.href);
  return address;
}

async function setCookie(step: Step, address: URL, cookie: SiteCookie): Promise<Cookie[]> {
  const { name, value, domain, httpOnly, secure, expires } = cookie;
  const path = cookie.path || "/";
  const sameSite = (cookie.sameSite || undefined) as Protocol.Network.CookieSameSite | undefined;
  const scope = { url: address.origin, domain: domain ? domain.replace(/^\.?/, ".") : undefined, path };
  const refused = (): Fault =>
    new Fault(
      "bad_input",
      `Chrome did not keep the cookie ${name}. Check its characters and size, and that --same-site None has --secure.`,
    );
  await step
    .send("Network.setCookie", { name, value, ...scope, httpOnly, secure, sameSite, expires: expires || undefined })
    .catch((error) => Promise.reject(error instanceof Fault ? error : refused()));
  const kept = (await cookiesOf(step, address)).filter((c) => c.name === name && c.value === value && c.path === path);
  if (kept.length === 0 && !(expires > 0 && expires * 1000 < Date.now())) throw refused();
  return kept;
}

export async function cookies(step: Step, input: CookiesStep): Promise<ActedJson> {
  const address = await addressOf(step, input);
  const found = await (input.cookie ? setCookie(step, address, input.cookie) : cookiesOf(step, address));
  if (input.action === "clear") {
    for (const { name, domain, path, partitionKey } of found) {
      await step.send("Network.deleteCookies", { name, domain, path, partitionKey });
    }
  }
  return { subject: address.hostname, cookies: found.map(describe) };
}

export function storage(step: Step, { area, action, key, value }: StorageStep): Promise<ActedJson> {
  return withRetries(step, "", async () => {
    const { page, url } = await step.frame();
    return { subject: new URL(url).origin, storage: await page.webStorage(area, action, key ?? null, value) };
  });
}
