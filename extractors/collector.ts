// The page's half of scroll-and-collect. webext/worker/read/extract.ts sets the pace.
import type { CutoffJson, ExtractionJson } from "../bridge/wire/gen/tabwire/v1/record_pb.ts";
import { gaps } from "./gaps.ts";
import { type Item, merge } from "./merge.ts";
import { scrollPast } from "./scroll.ts";
import type { Reading, Site } from "./site.ts";

/** Few enough that a site sees no burst of requests. */
const MAX_PENDING_PRESSES = 3;
/** A button that is still there after this long has another batch to give, or was pressed before its script ran. */
const PRESS_TIMEOUT_MS = 1000;

export interface Round {
  /** What to do next: nothing, wake the tab, or look again shortly. */
  next: "done" | "full" | "wake" | "wait";
  count: number;
  loading?: boolean;
  /** How long to wait for a new item while the page looks idle, if not the usual time. */
  idleMs?: number;
}

/** Gathers one page's items over successive readings, each once and in the page's order. */
export class Collector {
  readonly #site: Site;
  readonly #asked: number;
  readonly #pressedAt = new WeakMap<Element, number>();
  #limit: number;
  #latest: Reading | undefined;
  #items: Item[] = [];

  /** With `maxItems` 0, the site's own limit applies to what is loaded, but not to what the page came with. */
  constructor(site: Site, maxItems: number) {
    this.#site = site;
    this.#asked = maxItems;
    this.#limit = maxItems || (site.limit ?? Number.POSITIVE_INFINITY);
  }

  /** Looks for the content or for what stands in its place, and says whether either is there. */
  async find(waited: boolean): Promise<boolean> {
    const url = new URL(location.href);
    this.#site.silence?.();
    if (!(await this.#read())) this.#latest = this.#site.obstacle?.(url, waited);
    if (!this.#asked) this.#limit = Math.max(this.#limit, this.#items.length);
    return this.#latest !== undefined;
  }

  /** Takes in what is there and asks the page for more. No frame passes between the two, so nothing scrolls by unread. */
  async advance(awake: boolean): Promise<Round> {
    if (!this.#site.more || !this.#latest || this.#latest.outcome) return { next: "done", count: this.#items.length };
    this.#site.silence?.();
    await this.#read();
    const count = this.#items.length;
    const more = this.#site.more(this.#latest);
    if (!more) return { next: "done", count };
    if (count >= this.#limit) return { next: "full", count };
    this.#press(more.press ?? []);
    if (more.scrollPast && !awake) return { next: "wake", count };
    if (more.scrollPast) scrollPast(more.scrollPast);
    return { next: "wait", count, loading: more.loading };
  }

  /** Reads the page once, and neither presses nor scrolls. */
  async asItStands(): Promise<ExtractionJson> {
    if (!(await this.#read())) this.#latest = this.#site.obstacle?.(new URL(location.href), false);
    this.#limit = Math.max(this.#limit, this.#items.length);
    const hasMore = this.#latest && !this.#latest.outcome && this.#items.length > 0 && this.#site.more?.(this.#latest);
    const extraction = this.finish(hasMore ? "CUTOFF_NOT_COLLECTED" : null);
    // A read of a tab takes no item limit, so advice to raise it would mislead.
    if (extraction.remainder?.cutoff === "CUTOFF_ITEM_LIMIT") extraction.remainder.cutoff = "CUTOFF_NOT_COLLECTED";
    return extraction;
  }

  finish(cutoff: CutoffJson | null): ExtractionJson {
    const site = this.#site.name;
    if (!this.#latest) return { site, outcome: "OUTCOME_CHANGED_LAYOUT" };
    const { total = 0, remainder, ...reading } = this.#latest;
    const kept = this.#items.slice(0, this.#limit);
    const dropped = this.#items.length - kept.length;
    // With the end of a feed unknown, the few items that were dropped would understate the rest.
    const known = cutoff && !total && !remainder?.count ? 0 : dropped + (remainder?.count ?? 0);
    const record = withItems(reading, kept);
    const lacked = reading.outcome ? [] : gaps(record, this.#site.always(new URL(location.href)));
    return {
      site,
      outcome: "OUTCOME_READY",
      ...record,
      missing: [...lacked, ...(reading.missing ?? [])],
      remainder: {
        ...remainder,
        count: Math.max(known, total - kept.length),
        cutoff: dropped > 0 ? "CUTOFF_ITEM_LIMIT" : (cutoff ?? remainder?.cutoff),
      },
    };
  }

  async #read(): Promise<boolean> {
    const url = new URL(location.href);
    const reading = this.#site.claims(url) ? await this.#site.read(url, this.#limit) : undefined;
    if (!reading) return false;
    this.#latest = reading;
    this.#items = merge(this.#items, itemsOf(reading));
    return true;
  }

  #press(buttons: HTMLElement[]): void {
    const now = Date.now();
    const pressedAt = (button: Element): number => this.#pressedAt.get(button) ?? 0;
    const due = buttons.filter((button) => now - pressedAt(button) >= PRESS_TIMEOUT_MS);
    const free = Math.max(0, MAX_PENDING_PRESSES - (buttons.length - due.length));
    for (const button of due.sort((a, b) => pressedAt(a) - pressedAt(b)).slice(0, free)) {
      this.#pressedAt.set(button, now);
      pressInPlace(button);
    }
  }
}

/** Presses a button for the page's scripts alone. Without them it may be a link or a form, and leave the page. */
function pressInPlace(button: HTMLElement): void {
  const stay = (event: Event): void => event.preventDefault();
  const leaving = button.closest("a") ? "click" : "submit";
  addEventListener(leaving, stay);
  button.click();
  removeEventListener(leaving, stay);
}

function itemsOf({ thread, listing }: Reading): Item[] {
  return thread?.replies ?? listing?.posts ?? listing?.entries ?? [];
}

function withItems(reading: Reading, items: Item[]): Reading {
  const { thread, listing } = reading;
  if (thread) return { ...reading, thread: { ...thread, replies: items } };
  if (listing) return { ...reading, listing: { ...listing, [listing.posts ? "posts" : "entries"]: items } };
  return reading;
}
