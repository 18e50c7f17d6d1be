// What is allowed, as a pure function of the user's settings and answers. docs/security.md has the table.
import { placeOf } from "./places.ts";
import { BUILT_IN_PRIVATE, isVendorsPublicSite } from "./private-list.ts";
import { contains, covers, domainOf, hostOf, isLoopback, isPrivateNetwork, isSearch, listed } from "./sites.ts";

export type Mode = "strict" | "balanced" | "open";
/** The rights to a local file, which files.ts decides. */
export const FILE_RIGHTS = ["read file", "save file", "replace file"] as const;
export type Right = "read" | "act" | "script" | "upload" | (typeof FILE_RIGHTS)[number];

export interface Access {
  right: Right;
  /** The committed URL of the frame, or the URL about to be requested. */
  url: string;
  /** The tab that the frame is in, when the user opened it. */
  userTab?: UserTab;
  /** For an upload, the paths to show the user. */
  files?: string[];
  /**
   * Whether the page is for a signed-in user only. If unset, the gate judges what agents' tabs have loaded from the
   * URL.
   */
  isSignedIn?: () => Promise<boolean>;
  /** The agent gave the URL itself, or the user opened it. */
  named?: boolean;
  /** The URL is on loopback, and the agent session has not named it. The gate works this out. */
  unnamedLoopback?: boolean;
}

export interface UserTab {
  id: number;
  url: string;
  title: string;
}

/** What a request asks for, and what a grant gives. */
export interface Scope {
  site: string;
  right: Right;
  /** Only in this tab of the user's. */
  tabId?: number;
  files?: string[];
}

export interface Policy {
  mode: Mode;
  /** The grants that hold for every agent session, until they are revoked. */
  grants: Scope[];
  privateAdded: string[];
  privateRemoved: string[];
  never: string[];
}

/** Why the user is asked. */
export type Concern = "private" | "signed-in" | "network" | "loopback" | "tab" | "site";

export type Verdict =
  | { outcome: "allowed" | "never"; site: string }
  | { outcome: "granted"; site: string; grant: Scope }
  | { outcome: "ask"; site: string; scope: Scope; concern: Concern };

/** Each right includes the weaker ones: script > act > read. Uploads and file rights include nothing else. */
const INCLUDES: Record<Right, Right[]> = {
  read: ["read"],
  act: ["read", "act"],
  script: ["read", "act", "script"],
  upload: ["upload"],
  "read file": ["read file"],
  "save file": ["save file"],
  "replace file": ["replace file"],
};

export function includes(held: Right, wanted: Right): boolean {
  return INCLUDES[held].includes(wanted);
}

/** Whether a grant gives all that a scope asks for. Sites must be equal: this does not look at subdomains. */
export function satisfies(grant: Scope, scope: Scope): boolean {
  const sameFiles = JSON.stringify(grant.files) === JSON.stringify(scope.files);
  return grant.site === scope.site && grant.tabId === scope.tabId && includes(grant.right, scope.right) && sameFiles;
}

export function privateList({ privateAdded, privateRemoved }: Policy): string[] {
  return [...BUILT_IN_PRIVATE.filter((site) => !privateRemoved.includes(site)), ...privateAdded];
}

/** The narrowest entry of the private list that covers the URL. */
export function privateEntry({ privateAdded, privateRemoved }: Policy, url: URL): string | undefined {
  // What the user took off the list stays off, even when a later release lists a wider site.
  const removed = privateRemoved.filter((site) => covers(site, url));
  const builtIn = BUILT_IN_PRIVATE.filter(
    (site) =>
      covers(site, url) && !isVendorsPublicSite(site, hostOf(url)) && !removed.some((gone) => contains(site, gone)),
  );
  return listed([...builtIn, ...privateAdded], url);
}

/** What the user is asked about: the domain or, where that is narrower, the entry of the private list. */
export function siteOf(policy: Policy, url: URL): string {
  return narrower(domainOf(url), privateEntry(policy, url));
}

function narrower(domain: string, entry: string | undefined): string {
  return entry && (entry.includes("/") || contains(domain, entry)) ? entry : domain;
}

/** `sessionGrants` are the grants of this agent session. `resolvesInside` tells the names that lead to a private address. */
export function judge(
  policy: Policy,
  sessionGrants: Scope[],
  access: Access,
  resolvesInside: (host: string) => boolean,
): Verdict {
  const { right, userTab, files } = access;
  const url = new URL(access.url);
  const host = hostOf(url);
  const entry = privateEntry(policy, url);
  const site = narrower(domainOf(url), entry);
  const banned = listed(policy.never, url);
  if (banned) return { outcome: "never", site: banned };

  const guardsTabs = policy.mode !== "open" && userTab && !isLoopback(hostOf(new URL(userTab.url)));
  if (guardsTabs) {
    const top = new URL(userTab.url);
    const scope: Scope = { site: siteOf(policy, top), right: right === "read" ? "read" : "act", tabId: userTab.id };
    if (!sessionGrants.some((grant) => satisfies(grant, scope)))
      return { outcome: "ask", site: scope.site, scope, concern: "tab" };
  }

  if (access.unnamedLoopback) return judgeUnnamedLoopback([...sessionGrants, ...policy.grants], access);

  const inside = policy.mode !== "open" && (isPrivateNetwork(host) || resolvesInside(host));
  const freeToRead = right === "read" && !inside && (policy.mode === "balanced" || isSearch(url));
  if (!entry && (isLoopback(host) || policy.mode === "open" || freeToRead)) return { outcome: "allowed", site };

  const grant = [...sessionGrants, ...policy.grants].find(
    (held) =>
      includes(held.right, right) &&
      covers(held.site, url) &&
      // A grant for google.com does not open mail.google.com.
      (!entry || contains(entry, held.site)) &&
      (held.tabId === undefined || held.tabId === userTab?.id) &&
      JSON.stringify(held.files) === JSON.stringify(files),
  );
  if (grant) return { outcome: "granted", site, grant };
  return {
    outcome: "ask",
    site,
    scope: { site, right, files },
    concern: entry ? "private" : inside ? "network" : "site",
  };
}

/** A web page led to loopback. That needs a grant in every mode, and for each port, since each is another program. */
function judgeUnnamedLoopback(grants: Scope[], { right, url: address, files }: Access): Verdict {
  const url = new URL(address);
  const site = placeOf(url);
  const grant = grants.find(
    (held) =>
      includes(held.right, right) &&
      // A grant for a public site does not open the names that it points at loopback.
      (held.site === site || (isLoopback(hostOf(url)) && covers(held.site, url))) &&
      held.tabId === undefined &&
      JSON.stringify(held.files) === JSON.stringify(files),
  );
  if (grant) return { outcome: "granted", site, grant };
  return { outcome: "ask", site, scope: { site, right, files }, concern: "loopback" };
}
