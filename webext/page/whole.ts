// Gets what a page has and does not draw into its capture: the rows of long lists and the documents of editors.
import type { GapJson } from "../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { CutoffJson } from "../../bridge/wire/gen/tabwire/v1/record_pb.ts";
import { capture, escapeHtml } from "../../extractors/capture.ts";
import { sightOf } from "../../extractors/capture-visibility.ts";
import type { Round } from "../../extractors/collector.ts";
import { RowCollector } from "../../extractors/row-collector.ts";
import { drawnRows, findLists, type List } from "../../extractors/rows.ts";
import { allElements, encloses, focusedElement, isRendered, shadowOf } from "./dom.ts";
import { bodyRowsOf, CELL, columnOf, GRID, partsOf, totalOf } from "./grid.ts";
import { isProxy } from "./proxy.ts";
import { isSecret } from "./secrets.ts";
import { undrawnEditors } from "./undrawn.ts";
import { editor } from "./widgets/editor.ts";
import { scrollThrough } from "./widgets/editor-text.ts";

const MORE = /^(load|show|see|view) (\d+ )?(more|older|earlier)( \p{L}+)?\W*$/iu;

/** One read of one document. */
export class Whole {
  readonly #sight = sightOf(document);
  readonly #documents = new Map<Element, string>();
  readonly #collectors: RowCollector<string>[] = [];
  readonly #cutoffs = new Map<RowCollector<string>, CutoffJson | null>();
  /** How many children each list had when its collecting ended. */
  readonly #lengths = new Map<RowCollector<string>, number>();
  readonly #limit: number;
  #elementCount = 0;

  constructor(limit: number) {
    this.#limit = limit;
    this.#addLists();
  }

  #addLists(): void {
    const { length } = document.getElementsByTagName("*");
    if (length === this.#elementCount || document.scripts.length === 0) return;
    this.#elementCount = length;
    const editors = [...undrawnEditors().keys()];
    const lists = (): List[] =>
      findLists(allElements()).filter(
        ({ holder }) => !editors.flatMap(withGutters).some((part) => encloses(part, holder)),
      );
    const isKnown = ({ holder, scroller }: List): boolean =>
      this.#collectors.some(({ list, hasGrown }) => list.holder === holder || (hasGrown && list.scroller === scroller));
    const added = lists()
      .filter((list) => !isKnown(list))
      .filter(
        (list) => list.isWindowed || (list.holder.childElementCount < Math.max(this.#limit, 1000) && !hasOpenPopup()),
      )
      .map((list) => {
        const findHolder = (): Element | undefined => lists().find((at) => at.scroller === list.scroller)?.holder;
        return new RowCollector(list, this.#limit, (row) => this.#htmlOfRow(row), findHolder);
      })
      .sort((a, b) => Number(b.list.isWindowed) - Number(a.list.isWindowed));
    this.#collectors.push(...added);
  }

  /** The lists that have come, or have grown, since collecting ended. */
  lateLists(): number[] {
    this.#addLists();
    return this.#collectors.flatMap((each, index) =>
      each.list.holder.childElementCount > (this.#lengths.get(each) ?? -1) ? index : [],
    );
  }

  get listCount(): number {
    return this.#collectors.length;
  }

  /** Whether a list was taken in such a way that more scrolling would only undo it. */
  get isTaken(): boolean {
    return this.#collectors.some((each) => each.hasRecycled || (each.hasGrown && this.#cutoffs.get(each)));
  }

  async advance(index: number, awake: boolean, busy: boolean): Promise<Round> {
    const collector = this.#collectors[index];
    // A row that is scrolled away loses what was typed in it.
    if (!collector || isBeingEdited(collector.list)) return { next: "done", count: 0 };
    if (!this.#cutoffs.has(collector)) this.#cutoffs.set(collector, null);
    return collector.advance(awake, busy);
  }

  end(index: number, cutoff: CutoffJson | null): void {
    const collector = this.#collectors[index];
    if (!collector) return;
    this.#cutoffs.set(collector, cutoff);
    this.#lengths.set(collector, collector.list.holder.childElementCount);
  }

  /** An editor behind a proxy gives its document only to a select-all, which costs it its caret and its place. */
  async readEditors(maySelect: boolean): Promise<void> {
    for (const [surface, input] of undrawnEditors()) {
      if ((isProxy(input) && !maySelect) || isSecret(input)) continue;
      const contents = await (maySelect ? editor.readWhole?.(input) : scrollThrough(input));
      if (!contents || contents.leftOut) continue;
      for (const part of withGutters(surface)) this.#documents.set(part, "");
      this.#documents.set(surface, `<pre><code>${escapeHtml(contents.text)}</code></pre>`);
    }
  }

  /** The HTML that goes in place of elements as they are drawn now. */
  standIns(): Map<Element, string> {
    const standIns = new Map(this.#documents);
    for (const { list, values } of this.#collectors.filter((each) => each.hasRecycled)) {
      const rows = drawnRows(list.holder).map(({ element }) => element);
      for (const part of rows.flatMap(partsOf)) standIns.set(part, "");
      standIns.set(rows[0] ?? list.holder, values.join(""));
    }
    for (const row of this.#collectors.flatMap((each) => this.#surplusOf(each))) standIns.set(row, "");
    return standIns;
  }

  /** The rows past the limit that a feed's last batch brought. */
  #surplusOf(collector: RowCollector<string>): Element[] {
    if (collector.hasRecycled || this.#cutoffs.get(collector) !== "CUTOFF_ITEM_LIMIT") return [];
    return drawnRows(collector.list.holder)
      .slice(this.#limit)
      .map(({ element }) => element);
  }

  gaps(): GapJson[] {
    const grids = [...document.querySelectorAll("[aria-rowcount], [aria-colcount]")].filter(isRendered);
    const uncollected = grids.filter((grid) => !this.#collectors.some(({ list }) => grid.contains(list.holder)));
    return [
      ...this.#collectors.map((collector) => this.#gapIn(collector)),
      ...uncollected.map((grid) => undrawnRows(bodyRowsOf(grid), totalOf(grid))),
      ...grids.map(undrawnColumns),
      hasMoreButton() ? ({ kind: "KIND_MORE_BUTTON" } as const) : undefined,
    ].filter((gap) => gap !== undefined);
  }

  async restore(): Promise<void> {
    for (const collector of this.#collectors) if (this.#cutoffs.has(collector)) await collector.restore();
  }

  #gapIn(collector: RowCollector<string>): GapJson | undefined {
    const { list, hasGrown, values } = collector;
    const cutoff = this.#cutoffs.get(collector);
    const grid = list.holder.closest(GRID) ?? list.holder;
    const drawn = collector.hasRecycled ? 0 : drawnRows(list.holder).length;
    const taken = Math.max(values.length, drawn) - this.#surplusOf(collector).length;
    const total = totalOf(grid);
    if (total > 0 && taken >= total) return undefined;
    if (cutoff === "CUTOFF_ITEM_LIMIT") return { kind: "KIND_ROW_LIMIT", taken, total };
    if (cutoff === "CUTOFF_DEADLINE" && (hasGrown || list.isWindowed)) return { kind: "KIND_TIME_LIMIT", taken, total };
    // Blank room that scrolling left blank, beside rows that never changed, is only blank room.
    const isProven = hasGrown || values.length === 0 || cutoff === "CUTOFF_STALLED";
    if (isProven && collector.hasUnreadRoom) return { kind: "KIND_ROWS_UNDRAWN", taken, total };
    return undrawnRows(taken, total);
  }

  #htmlOfRow(row: Element): string {
    const htmlOf = (root: Element, standIns?: Map<Element, string>): string =>
      capture(document, shadowOf, 0, isSecret, undefined, { root, standIns, sight: this.#sight }).parts.join("");
    const cells = partsOf(row).flatMap((part) => [...part.querySelectorAll(CELL)]);
    const own = cells.filter((cell) => row.contains(cell));
    const isInOrder = cells.every((cell, at) => at === 0 || columnOf(cell) >= columnOf(cells[at - 1] ?? cell));
    if (!own[0] || (own.length === cells.length && isInOrder)) return htmlOf(row);
    const joined = cells.sort((a, b) => columnOf(a) - columnOf(b)).map((cell) => htmlOf(cell));
    return htmlOf(row, new Map(own.map((cell, at) => [cell, at === 0 ? joined.join("") : ""])));
  }
}

/** An editor's text, and the line numbers beside it. */
function withGutters(surface: Element): Element[] {
  const before = surface.previousElementSibling;
  if (!before || /\p{L}/u.test(before.textContent)) return [surface];
  const isBeside = before.getBoundingClientRect().bottom > surface.getBoundingClientRect().top + 1;
  return isBeside ? [surface, before] : [surface];
}

function undrawnRows(taken: number, total: number): GapJson | undefined {
  return total > taken ? { kind: "KIND_ROWS_UNDRAWN", taken, total } : undefined;
}

function undrawnColumns(grid: Element): GapJson | undefined {
  const total = Number(grid.ariaColCount);
  const taken = new Set([...grid.querySelectorAll("[aria-colindex]")].map(columnOf)).size;
  return taken > 0 && total > taken ? { kind: "KIND_COLUMNS_UNDRAWN", taken, total } : undefined;
}

function hasMoreButton(): boolean {
  return [...document.querySelectorAll("button, [role=button]")].some(
    (button) =>
      MORE.test(button.textContent.trim()) &&
      !button.matches("[aria-expanded], :disabled, :is(nav, aside, header, footer) *") &&
      isRendered(button),
  );
}

function isBeingEdited({ holder, isWindowed }: List): boolean {
  const focused = focusedElement();
  const takesText = focused?.matches("textarea, input:not([type=checkbox], [type=radio]), [contenteditable]");
  return isWindowed && Boolean(takesText) && encloses(holder, focused);
}

/** Scrolling would close it. */
function hasOpenPopup(): boolean {
  return (
    document.querySelector(":modal, [aria-haspopup][aria-expanded=true], [role=combobox][aria-expanded=true]") !== null
  );
}
