// Scroll-and-collect for any list: one that draws only the rows in view, or a feed that grows at its end.
// Like a site's Collector, it is paced by webext/worker/read/collect.ts.
import type { Round } from "./collector.ts";
import { showsPlaceholder } from "./glance.ts";
import { boxOf, type DrawnRow, drawnRows, hasRoomBeside, type List, showsSomething, textOf, viewOf } from "./rows.ts";
import { nextPaint, scrollPast } from "./scroll.ts";

/** How long one call goes on, so that the worker can still cancel. */
const ROUND_MS = 300;
/** How long a list gets to draw the rows that have come into view. */
const DRAWING_MS = 700;
/** How long a list that has shown no sign of being a feed gets to show one. */
const UNPROVEN_MS = 350;
/** On a busy machine that time can pass in a frame or two, so a list also gets this many frames, or this long. */
const MIN_FRAMES = 15;
const SLOW_FRAMES_MS = 4000;
/** Rows that are further apart than this, and than a row's height, have something missing between them. */
const MAX_MARGIN = 24;

/** A row as it was drawn. Its place is measured from the start of the scroller's content. */
interface Taken<T> extends DrawnRow {
  value: T;
}

/** Takes a list's rows from the first on. Rows are told apart by their place, since many are alike. */
export class RowCollector<T> {
  readonly #take: (row: Element) => T;
  readonly #findHolder: () => Element | undefined;
  readonly #start: { top: number; left: number };
  readonly #rows: Taken<T>[] = [];
  readonly #seen = new WeakSet<Element>();
  readonly list: List;
  /** How many rows it holds at most, until they are drained. */
  limit: number;
  #last: DrawnRow | undefined;
  #lastIndex = -1;
  #drained = 0;
  #firstCount: number | undefined;
  #movedAt: number | undefined;
  #skipped = false;
  #hasGaps = false;
  #awaitsRow = false;
  #stillFrames = 0;

  /** `findHolder` is for a page that replaces the holder along with its rows. */
  constructor(list: List, limit: number, take: (row: Element) => T, findHolder: () => Element | undefined) {
    this.list = list;
    this.limit = limit;
    this.#take = take;
    this.#findHolder = findHolder;
    this.#start = { top: list.scroller.scrollTop, left: list.scroller.scrollLeft };
  }

  get values(): T[] {
    return this.#rows.map(({ value }) => value);
  }

  /** How many rows have been taken, with those that were drained. */
  get count(): number {
    return this.#drained + this.#rows.length;
  }

  /** Hands over the rows taken so far and forgets them, so that a list of any length needs little memory. */
  drain(): T[] {
    this.#drained += this.#rows.length;
    return this.#rows.splice(0).map(({ value }) => value);
  }

  /** Whether it went past even one row that was never drawn, or lost its place. */
  get hasGaps(): boolean {
    return this.#hasGaps;
  }

  /** Whether the next row is there but blank, as one is that fills on sight. */
  get awaitsRow(): boolean {
    return this.#awaitsRow;
  }

  /** Whether scrolling has brought rows. */
  get hasGrown(): boolean {
    return this.count > (this.#firstCount ?? Number.POSITIVE_INFINITY);
  }

  /** Whether the page has let go of rows that were taken. */
  get hasRecycled(): boolean {
    const isLost = ({ element, text }: DrawnRow): boolean =>
      !element.isConnected || (this.hasGrown && textOf(element) !== text) || !element.checkVisibility();
    return this.#rows.some(isLost);
  }

  /** Whether the list still has blank room that was not read. */
  get hasUnreadRoom(): boolean {
    const last = this.#drawn().at(-1);
    return this.#skipped || (this.list.isWindowed && (!last || hasRoomBeside(this.list.scroller, last, "below")));
  }

  /** Takes what is there, without scrolling or waiting. */
  look(): Round {
    this.#takeNew(false);
    return { next: this.#isFull() ? "full" : "wait", count: this.count };
  }

  /** `busy` means that the page awaits data. */
  async advance(awake: boolean, busy: boolean): Promise<Round> {
    if (!awake) return { next: "wake", count: 0 };
    const { scroller, isWindowed } = this.list;
    if (this.#movedAt === undefined) {
      this.#movedAt = Date.now();
      // A list that is laid out from its end has its start at a negative offset.
      if (isWindowed) scroller.scrollTo({ top: -scroller.scrollHeight, behavior: "instant" });
      await nextPaint();
    }
    for (const end = Date.now() + ROUND_MS; Date.now() < end; await nextPaint()) {
      this.#stillFrames++;
      const last = this.#takeNew(!busy && Date.now() - this.#movedAt > DRAWING_MS / 2);
      if (this.#isFull()) return { next: "full", count: this.count };
      if (last) scrollPast(last, scroller);
    }
    const loading = showsPlaceholder(this.list.holder.parentElement ?? this.list.holder);
    return { next: "wait", count: this.count, loading, idleMs: this.#idleMs() };
  }

  async restore(): Promise<void> {
    this.list.scroller.scrollTo({ ...this.#start, behavior: "instant" });
    await nextPaint();
    await nextPaint();
  }

  /** A feed gets the usual time for its next rows. */
  #idleMs(): number | undefined {
    if (this.#stillFrames < MIN_FRAMES) return SLOW_FRAMES_MS;
    if (this.list.isWindowed) return DRAWING_MS;
    return this.hasGrown ? undefined : UNPROVEN_MS;
  }

  #isFull(): boolean {
    return this.#rows.length >= this.limit && (this.hasGrown || this.list.isWindowed || this.list.rows !== undefined);
  }

  #drawn(): DrawnRow[] {
    if (!this.list.holder.isConnected) this.list.holder = this.#findHolder() ?? this.list.holder;
    return drawnRows(this.list.holder);
  }

  /** Takes the rows that follow those already taken, and returns the last. `settled` means that no more will be drawn. */
  #takeNew(settled: boolean): Element | undefined {
    const { scroller, isWindowed, rows } = this.list;
    if (rows) return this.#takeInOrder(rows(), settled);
    const drawn = this.#drawn();
    const view = viewOf(scroller);
    const origin = view.top - scroller.scrollTop;
    const known = this.#last;
    if (!known && isWindowed && !settled && drawn[0] && hasRoomBeside(scroller, drawn[0], "above")) return undefined;
    const anchor = known && nearestTwin(known, drawn, origin);
    let last: Omit<DrawnRow, "text"> | undefined =
      anchor ?? (known && { ...known, top: known.top + origin, bottom: known.bottom + origin });
    let latest = anchor?.element;
    for (const row of drawn) {
      if (last && !follows(row, last)) continue;
      if (this.#isFull()) break;
      if (isWindowed && last && row.top - last.bottom > Math.max(MAX_MARGIN, (last.bottom - last.top) * 0.9)) {
        // The row with the focus may stay drawn, far below the others.
        if (!settled || row.top > view.bottom) break;
        this.#hasGaps = true;
        this.#skipped ||= row.top - last.bottom > (view.bottom - view.top) / 2;
      }
      this.#keep(row, origin);
      last = row;
      latest = row.element;
    }
    if (this.count > 0) this.#firstCount ??= this.count;
    return latest;
  }

  /** Cards in columns have no order on the screen, so known rows are taken in the page's. */
  #takeInOrder(rows: Element[], settled: boolean): Element | undefined {
    const view = viewOf(this.list.scroller);
    const origin = view.top - this.list.scroller.scrollTop;
    const anchor = this.#anchorAmong(rows, origin);
    if (anchor === undefined) {
      this.#hasGaps ||= settled;
      return undefined;
    }
    // Older rows may come in above the others.
    const last = this.#last;
    if (last && anchor > this.#lastIndex && rows[anchor] === last.element) {
      for (const row of rows.slice(0, anchor)) if (!this.#seen.has(row)) this.#keep(drawnRow(row), origin);
      this.#last = last;
    }
    this.#lastIndex = anchor;
    this.#awaitsRow = false;
    for (const element of rows.slice(anchor + 1)) {
      if (this.#isFull()) break;
      const row = drawnRow(element);
      this.#awaitsRow = row.bottom > row.top && !showsSomething(element) && !element.shadowRoot;
      this.#awaitsRow &&= !settled || row.top > view.bottom;
      if (this.#awaitsRow) break;
      this.#keep(row, origin);
      this.#lastIndex++;
    }
    if (this.count > 0) this.#firstCount ??= rows.length;
    return rows[Math.max(0, this.#lastIndex)];
  }

  /** Where the last row that was taken is now. The page may have drawn it anew, or changed its text. */
  #anchorAmong(rows: Element[], origin: number): number | undefined {
    const known = this.#last;
    if (!known) return -1;
    const same = rows.indexOf(known.element);
    if (same >= 0 && textOf(known.element) === known.text) return same;
    const twins = rows.filter((row) => textOf(row) === known.text).map(drawnRow);
    const twin = nearestTwin(known, twins, origin);
    if (twin) return rows.indexOf(twin.element);
    return same >= 0 ? same : undefined;
  }

  #keep(row: DrawnRow, origin: number): void {
    this.#last = { ...row, top: row.top - origin, bottom: row.bottom - origin };
    this.#rows.push({ ...this.#last, value: this.#take(row.element) });
    this.#seen.add(row.element);
    if (this.#movedAt !== undefined) this.#movedAt = Date.now();
    this.#stillFrames = 0;
  }
}

function drawnRow(element: Element): DrawnRow {
  const { top, bottom, left } = boxOf(element);
  return { element, top, bottom, left, text: textOf(element) };
}

function follows(row: DrawnRow, last: Omit<DrawnRow, "text">): boolean {
  const slack = Math.min(last.bottom - last.top, row.bottom - row.top) / 2;
  return Math.abs(row.top - last.top) < slack ? row.left > last.left + 1 : row.top > last.top;
}

/** Finds a row again. Its place can move as the list measures the rows above it, and its element may show another row. */
function nearestTwin(known: DrawnRow, drawn: DrawnRow[], origin: number): DrawnRow | undefined {
  const distance = (row: DrawnRow): number => Math.abs(row.top - origin - known.top) + Math.abs(row.left - known.left);
  const byDistance = drawn.toSorted((a, b) => distance(a) - distance(b));
  const inPlace = byDistance.find((row) => distance(row) < (known.bottom - known.top) / 2);
  return byDistance.find(({ text }) => text === known.text) ?? inPlace;
}
