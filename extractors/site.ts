import type { ExtractionJson, FactJson } from "../bridge/wire/gen/tabwire/v1/record_pb.ts";

export type {
  CueJson as Cue,
  EntryJson as Entry,
  FactJson as Fact,
  PostJson as Post,
} from "../bridge/wire/gen/tabwire/v1/record_pb.ts";

/** What a page holds at one moment. The outcome is ready unless it says otherwise. */
export interface Reading extends Omit<ExtractionJson, "site"> {
  /** How many replies or entries the site says there are, loaded or not. */
  total?: number;
}

/** How to make a page load more items. */
export interface More {
  /** Buttons that only load content, never one that writes. */
  press?: HTMLElement[];
  /** The end of what is rendered so far. Asking for this wakes the tab, which attaches the debugger. */
  scrollPast?: Element;
  /** The page shows that it is fetching. */
  loading?: boolean;
}

/** Fields that a record always has, each by its name in the record or its name as a fact. "text" is a post's content. */
export interface Always {
  /** Of the record itself, beside its title. */
  page?: string[];
  /** Of a thread's opening post. */
  post?: string[];
  /** Of each reply, entry or review. */
  items?: string[];
}

/** A site extractor. `owns`, `claims` and `address` also run in the worker, where there is no DOM. */
export interface Site {
  name: string;
  /** Whether the URL is one of the site's own. */
  owns(url: URL): boolean;
  /** Whether `read` knows this kind of page. The site's other pages go to the reader. */
  claims(url: URL): boolean;
  /** The URL to load in place of a claimed one. */
  address?(url: URL): string;
  /** For software that runs under any host name: whether this page really is that software. */
  recognises?(): boolean;
  /** Stops what the page plays. It runs before each `read`, but never in a tab that an agent or the user works in. */
  silence?(): void;
  /** Reads the page as it is now, or gives nothing if its content is not there. `limit` is the most items wanted. */
  read(url: URL, limit: number): Reading | undefined | Promise<Reading | undefined>;
  /** The result names those of these fields that it lacks. */
  always(url: URL): Always;
  /** Names what stands in place of the content. `waited` is true once the content has had its time to appear. */
  obstacle?(url: URL, waited: boolean): Reading | undefined;
  /** Gives nothing when all items are there. */
  more?(reading: Reading): More | undefined;
  /** The requests that bring the content. When one is answered with 429, the site's rate limit has been reached. */
  contentRequests?: RegExp;
  /** How many items to load when the caller names no limit. */
  limit?: number;
  /** How long the content may take to appear after the page has loaded. */
  timeoutMs?: number;
  /** Scripts draw the page, and may not do so while its tab is hidden. */
  drawnByScript?: boolean;
}

export const RATE_LIMIT = "its rate limit";

export function challenge(reason: string): Reading {
  return { outcome: "OUTCOME_CHALLENGE", reason };
}

export function loginWall(): Reading {
  return { outcome: "OUTCOME_LOGIN" };
}

export function missing(reason: string): Reading {
  return { outcome: "OUTCOME_EMPTY", reason };
}

/** The page has other posts, but not the one asked for. The general reader would give one of those in its place. */
export function unfound(): Reading {
  return { outcome: "OUTCOME_CHANGED_LAYOUT", reason: "the post that was asked for" };
}

/** Whether the URL's host is one of the domains, or under one. */
export function under(url: URL, ...domains: string[]): boolean {
  return domains.some((domain) => url.hostname === domain || url.hostname.endsWith(`.${domain}`));
}

/** Lists the values that are there, in order. */
export function facts(values: Record<string, string | number | undefined>): FactJson[] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => ({ name, value: String(value) }));
}
