// The page's half of `collect`. webext/worker/steps/collect.ts sets the pace and turns the pages.
import type { CollectedJson, CollectFieldJson } from "../../../bridge/wire/gen/tabwire/v1/collect_pb.ts";
import type { Round } from "../../../extractors/collector.ts";
import { showsPlaceholder } from "../../../extractors/glance.ts";
import { RowCollector } from "../../../extractors/row-collector.ts";
import { boxOf, drawnRows, findLists, type List, showsSomething, textOf, viewOf } from "../../../extractors/rows.ts";
import { nextPaint, scrollerOf } from "../../../extractors/scroll.ts";
import { allElements, encloses, isRendered, parentOf } from "../dom.ts";
import { totalOf } from "../grid.ts";
import { controlAround } from "../locate.ts";
import { Refusal } from "../refusal.ts";
import { hold, keep, type LocalTarget } from "../target.ts";
import { type Cell, type Listing, readFields } from "./cells.ts";
import { chooseList } from "./choice.ts";
import { Items } from "./items.ts";
import { type Description, describeList, findAgain, findListings, nameOfList } from "./lists.ts";
import { type NamedControl, withNamedControl } from "./named-control.ts";
import { addressBehind, findPager, labelsOf, type Pager } from "./pager.ts";
import { Table } from "./table.ts";
import { undrawnWidth, widen } from "./widening.ts";

/** What is needed to go on with a list in another document. */
export interface Plan {
  list: Description;
  fields: CollectFieldJson[];
  /** How many turns led to this page. */
  turns: number;
  next?: NamedControl;
}

/** Enough of a list to tell what a turn did to it. */
export interface Outline {
  count: number;
  /** The texts of the first rows and of the last, which ends the list. */
  head: string[];
  tail: string[];
  page: number;
  loading: boolean;
}

export interface Onward extends Omit<Pager, "next"> {
  /** The control is held, ready to be pressed. */
  next?: { label: string; url?: string; isHere: boolean };
  hasGrown: boolean;
  doubts: string[];
}

interface Taken {
  cells: Cell[] | undefined;
  identity: string;
  delivery: number;
}

/** A list that draws more rows than this draws them all. */
const MAX_WINDOW = 1000;
/** In how many rounds a list that does not grow is scrolled in other ways, and how long it then gets. */
const NUDGES = 2;
const FEED_MS = 1500;
const OUTLINED_ROWS = 10;
const IDENTITY = /^(id|(data-)?(\w+-)?(id|key|uuid))$/;

/** One page of a list. */
class Gathering {
  readonly #plan: Plan;
  #listing: Listing;
  #collector: RowCollector<Taken[]> | undefined;
  #rivals: Element[] | undefined;
  /** How many rows at the start an earlier page has given. */
  #given = 0;
  #delivery = 0;
  #idleRounds = 0;
  #grewAt = Date.now();
  #askedAt = 0;
  #isPaged = false;
  #first: { row: Element; text: string } | undefined;
  #recycles = false;
  /** The rows, for as long as the page cannot have changed them. */
  #drawn: Element[] | undefined;
  /** Rows of a windowed list that the collector does not come by, such as those pinned above it. */
  readonly #apart: Taken[] = [];
  #apartCount = 0;
  /** The rows that were read. Those taken apart have their text. */
  readonly #read = new WeakMap<Element, string | undefined>();
  #dividers = 0;
  readonly #askedPassword = asksPassword();

  constructor(plan: Plan, listing: Listing, given = 0) {
    this.#plan = plan;
    this.#listing = listing;
    this.#given = given;
  }

  /** Scripts replace a list along with its rows. */
  get #current(): Listing {
    if (!this.#listing.root.isConnected || this.#plan.list.pattern?.css)
      this.#listing = findAgain(this.#plan.list) ?? this.#listing;
    return this.#listing;
  }

  outline(): Outline {
    const all = this.#current.rows();
    const rows = all.filter(isFilled);
    const [head, tail] = [rows.slice(0, OUTLINED_ROWS).map(textOf), rows.slice(-OUTLINED_ROWS).map(textOf)];
    const { page, isWaiting } = this.#pager();
    return {
      count: rows.length,
      head,
      tail,
      page,
      loading: isWaiting || (all.length > 0 && rows.length === 0) || this.#isLoading(),
    };
  }

  /** Whether the rows of an earlier outline are still there, with more beside them. */
  extends({ count, head, tail }: Outline): boolean {
    const texts = this.#current.rows().filter(isFilled).map(textOf);
    const holdsAt = (run: string[], start: number): boolean => run.every((text, at) => texts[start + at] === text);
    return texts.length > count && holdsAt(head, 0) && holdsAt(tail, count - tail.length);
  }

  async advance(scrolls: boolean, busy: boolean, room: number): Promise<Round> {
    const round = await this.#scroll(scrolls, busy, room);
    // Where blank room was only blank room, the rows need not lie one under another.
    const list = this.#collector?.list;
    if (list?.isWindowed && !this.#recycles && !busy && this.#idleRounds > 1)
      this.#takeApart(
        this.#current.rows().filter((row) => isFilled(row) && !this.#read.has(row) && encloses(list.holder, row)),
      );
    return { ...round, count: round.count + this.#apartCount };
  }

  #takeApart(rows: Element[]): void {
    for (const row of rows) {
      this.#apart.push(this.#take(row));
      this.#read.set(row, textOf(row));
    }
    this.#apartCount += rows.length;
  }

  async #scroll(scrolls: boolean, busy: boolean, room: number): Promise<Round> {
    const { root } = this.#current;
    const mayWiden = this.#listing instanceof Table;
    if (mayWiden && (await widen(root)) && !this.#collector) this.#listing = new Table(root);
    this.#collector ??= await this.#begin(scrolls);
    const collector = this.#collector;
    const { isWindowed, scroller } = collector.list;
    collector.limit = room;
    const before = collector.count;
    const looked = isWindowed ? undefined : collector.look();
    if (looked && looked.count > before) [this.#idleRounds, this.#grewAt] = [0, Date.now()];
    if (looked && looked.count > before) return looked;
    if (looked && !scrolls && !collector.awaitsRow) return { ...looked, loading: this.#isLoading(), idleMs: 0 };
    const round = await collector.advance(true, busy);
    this.#idleRounds = collector.count > before ? 0 : this.#idleRounds + 1;
    if (this.#idleRounds === 0) this.#grewAt = Date.now();
    this.#recycles ||=
      this.#first !== undefined && (!this.#first.row.isConnected || textOf(this.#first.row) !== this.#first.text);
    // Blank room may be only a tall footer. A list that has shown it to be more is not hurried past its rows.
    const mayNudge = isWindowed ? !busy && !(this.#recycles && collector.hasUnreadRoom) : !collector.awaitsRow;
    const nudge = this.#idleRounds - (isWindowed ? 1 : 0);
    // Some feeds wait for the very end of the page, and some for their end to come into view anew.
    if (mayNudge && nudge > 0 && nudge <= NUDGES) {
      const own = isWindowed ? scroller : scrollerOf(this.#current.rows().at(-1) ?? scroller);
      for (const top of nudge === 1 ? [own.scrollHeight] : [-own.clientHeight, own.scrollHeight]) {
        own.scrollBy({ top, behavior: "instant" });
        await nextPaint();
      }
      if (nudge === 1) this.#askedAt = Date.now();
    }
    const loading = this.#isLoading();
    if (this.#isPaged && isWindowed && !collector.hasUnreadRoom) return { ...round, loading, idleMs: 0 };
    // On a slow machine the feed's time could pass before it was asked in each way.
    if (nudge <= (this.#isPaged ? 1 : NUDGES)) return { ...round, loading, idleMs: Number.MAX_SAFE_INTEGER };
    return { ...round, loading, idleMs: Math.max(0, this.#askedAt - this.#grewAt) + (this.#isPaged ? 0 : FEED_MS) };
  }

  drain(): CollectedJson {
    const taken = [...this.#apart.splice(0), ...(this.#collector?.drain().flat() ?? [])];
    const columns = new Map<string, Omit<Cell, "content"> & { at: number }>();
    const rows = taken.flatMap(({ cells, identity, delivery }) => {
      if (!cells?.some(({ content }) => content !== "")) return [];
      const content: string[] = [];
      for (const { content: text, ...column } of cells) {
        if (!columns.has(column.key)) columns.set(column.key, { ...column, at: columns.size });
        content[columns.get(column.key)?.at ?? 0] = text.toWellFormed();
      }
      return [{ content: Array.from(content, (text) => text ?? ""), identity, delivery }];
    });
    return { columns: [...columns.values()].map(({ at: _, ...column }) => column), rows };
  }

  /** How many headings and notes have come between the rows since this was last asked. */
  newDividers(): number {
    const before = this.#dividers;
    this.#dividers = Math.max(before, this.#listing.countDividers());
    return this.#dividers - before;
  }

  onward(): Onward {
    const { next, ...pager } = this.#pager();
    const { root } = this.#current;
    const isHere =
      next instanceof HTMLAnchorElement && next.href === location.href && /\d/.test(next.getAttribute("href") ?? "");
    const control = next && { label: labelsOf(keep(next))[0] ?? "Next", url: addressBehind(next), isHere };
    this.#isPaged = pager.isThere;
    const collector = this.#collector;
    const doubts = [
      undrawnWidth(root) > 0 &&
        "The grid does not draw all its columns. Widen the window, as with `set viewport 5000 1000`, and collect again.",
      (collector?.hasGaps || (this.#recycles && collector?.hasUnreadRoom)) && "The list did not draw some of its rows.",
      this.#listing instanceof Items &&
        this.#listing.hasStrays() &&
        "The list has items of another shape, which were left out. Give a CSS selector of all its rows as the target.",
      !next && asksPassword() && !this.#askedPassword && "The page has begun to ask for a password.",
    ];
    return {
      ...pager,
      total: Math.max(pager.total, totalOf(root) - this.#listing.countDividers()),
      next: control,
      hasGrown: collector?.hasGrown ?? false,
      doubts: doubts.filter((doubt) => typeof doubt === "string"),
    };
  }

  #pager(): Pager {
    const listing = this.#current;
    const { root } = listing;
    const rows = listing.rows();
    if (!this.#rivals?.every((rival) => rival.isConnected)) {
      const all = rows.length > MAX_WINDOW ? [] : findListings(document.body, 2);
      const isOwn = (other: Listing): boolean => encloses(other.root, root) || encloses(root, other.root);
      const least = (all.find((found) => isOwn(found.listing))?.score ?? 0) * 0.15;
      this.#rivals = all
        .filter((found) => found.score > least && !isOwn(found.listing))
        .map((found) => found.listing.root);
    }
    const parts = rows.flatMap((row) => (listing instanceof Table ? row : listing.parts(row)));
    const pager = findPager({ root, rows: parts, rivals: this.#rivals, assumedPage: this.#plan.turns + 1 });
    return this.#plan.next ? withNamedControl(pager, this.#plan.next, parts) : pager;
  }

  #isLoading(): boolean {
    const { root } = this.#current;
    return (
      root.childElementCount < MAX_WINDOW &&
      root.querySelectorAll("tr").length < MAX_WINDOW &&
      (root.ariaBusy === "true" || showsPlaceholder(parentOf(root) ?? root))
    );
  }

  async #begin(fromTop: boolean): Promise<RowCollector<Taken[]>> {
    const windowed = (): List | undefined => {
      const rows = this.#current.rows();
      if (rows.length > MAX_WINDOW || document.scripts.length === 0) return undefined;
      // Cards that flow down columns are not placed by a script.
      const flowsUp = (row: Element, at: number): boolean =>
        boxOf(row).top < boxOf(rows[at - 1] ?? row).top - 1 &&
        boxOf(row).left > boxOf(rows[at - 1] ?? row).left &&
        getComputedStyle(row).position !== "absolute";
      if (this.#listing instanceof Items && rows.some(flowsUp)) return undefined;
      const { root } = this.#listing;
      const holdsRows = (holder: Element): boolean =>
        root.matches("[role=grid], [role=treegrid]")
          ? encloses(root, holder)
          : rows.every((row) => encloses(holder, row));
      return findLists(allElements()).find(({ holder, isWindowed }) => isWindowed && holdsRows(holder));
    };
    const scroller = scrollerOf(this.#current.rows()[0] ?? this.#listing.root);
    // A feed that was scrolled may have let go of its first rows.
    if (fromTop && scroller.scrollTop > 0) {
      scroller.scrollTo({ top: 0, behavior: "instant" });
      await nextPaint();
      await nextPaint();
    }
    let drawn: Element[] = [];
    const rows = (): Element[] => {
      const now = this.#current.rows();
      if (now.at(-1) !== drawn.at(-1)) this.#delivery++;
      drawn = now.slice(-1);
      return now.slice(this.#given);
    };
    const list = windowed() ?? { scroller, holder: this.#listing.root, isWindowed: false, rows };
    if (list.isWindowed) {
      const placed = new Set(drawnRows(list.holder).flatMap(({ element }) => this.#rowsIn(element)));
      const top = Math.max(viewOf(list.scroller).top, Math.min(...[...placed].map((row) => boxOf(row).top)));
      const isPinned = (row: Element): boolean =>
        !placed.has(row) &&
        boxOf(row).top <= top &&
        (!encloses(list.holder, row) || getComputedStyle(row).position === "sticky");
      this.#takeApart(this.#current.rows().filter(isPinned));
      this.#first = undefined;
    }
    return new RowCollector(
      list,
      1,
      (element) => (list.isWindowed ? this.#rowsIn(element) : [element]).map((row) => this.#take(row)),
      () => windowed()?.holder,
    );
  }

  /** What a windowed list places may be a row, a part of one, or a line of cards. */
  #rowsIn(placed: Element): Element[] {
    const index = placed.ariaRowIndex;
    if (!this.#drawn)
      queueMicrotask(() => {
        this.#drawn = undefined;
      });
    this.#drawn ??= this.#current.rows();
    const isIn = (row: Element): boolean => encloses(placed, row) || (index !== null && row.ariaRowIndex === index);
    return this.#drawn.filter((row) => isIn(row) && this.#read.get(row) !== textOf(row));
  }

  #take(row: Element): Taken {
    this.#read.set(row, undefined);
    this.#first ??= { row, text: textOf(row) };
    const { fields } = this.#plan;
    const own = this.#listing instanceof Table || fields.length === 0 ? this.#listing.read(row) : [];
    const cells = own && fields.length > 0 ? readFields(this.#listing.parts(row), fields) : own;
    const ids = row.getAttributeNames().filter((name) => IDENTITY.test(name) && !/test/.test(name));
    return { cells, identity: ids.map((name) => row.getAttribute(name)).join(" "), delivery: this.#delivery };
  }
}

function isFilled(row: Element): boolean {
  return showsSomething(row) || row.shadowRoot !== null;
}

function asksPassword(): boolean {
  return [...document.querySelectorAll("input[type=password]:not(tr *, li *)")].some(isRendered);
}

let current: Gathering | undefined;

function begun(): Gathering {
  if (!current) throw new Refusal("not_found", "The tab has left the page of the list.", { final: true });
  return current;
}

export const gathering = {
  labelOfControl: (target: LocalTarget): string => labelsOf(controlAround(hold(target)))[0] ?? "",
  beginList(target: LocalTarget | null, fields: CollectFieldJson[], next: Plan["next"] | null) {
    const found = chooseList(target, fields);
    const { listing } = found[0] as (typeof found)[number];
    const plan: Plan = { list: describeList(listing), fields, next: next ?? undefined, turns: 0 };
    current = new Gathering(plan, listing);
    return { plan, lists: found.map(nameOfList), isScripted: document.scripts.length > 0 };
  },
  /** The list as it is now, if the page has it. */
  outlineList(plan: Plan): Outline | null {
    const listing = current ? undefined : findAgain(plan.list);
    if (listing) current = new Gathering(plan, listing);
    return current?.outline() ?? null;
  },
  /** Starts on the rows that have replaced those of `before`. Says whether they are a new page, and not the same with more. */
  turnList(plan: Plan, before: Outline): boolean {
    const listing = findAgain(plan.list);
    if (!listing) throw new Refusal("not_found", "The list has left the page.", { final: true });
    const isLonger = new Gathering(plan, listing).extends(before);
    current = new Gathering(plan, listing, isLonger ? before.count : 0);
    return !isLonger;
  },
  advanceRows: (scrolls: boolean, busy: boolean, room: number) => begun().advance(scrolls, busy, room),
  // Chrome converts one string several times faster than thousands of objects.
  drainRows: (): string => JSON.stringify(begun().drain()),
  lookOnward: () => begun().onward(),
  newDividers: () => begun().newDividers(),
};
