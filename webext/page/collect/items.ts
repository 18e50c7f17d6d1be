// Reads a list of cards or other repeated elements.
import { isRendered } from "../dom.ts";
import { type Cell, elementsIn, type Listing } from "./cells.ts";
import { fixedRepeats, readItem } from "./item-columns.ts";
import { classesOf, isOfKind, type Kind, SAMPLE, stepOf } from "./likeness.ts";
import { isPagerPart } from "./pager-words.ts";
import { headingsAbove, isBold } from "./table.ts";

const MAX_COMPANIONS = 4;

/** How to read the items below a root, on this page and the next. */
export interface Pattern {
  /** The steps from the root down to the items' parents, for items that come in groups. */
  groups: string[];
  kind: Kind;
  /** The caller's own selector of the items, which then replaces the two above. */
  css?: string;
  /** How many elements after each item belong to it, as a definition does to its term. */
  companions: number;
  fixed: string[];
  /** The columns' names by their keys, where a row of headings gives them. */
  names: Record<string, string>;
}

export class Items implements Listing {
  readonly root: Element;
  readonly pattern: Pattern;
  readonly #isItem = new WeakSet<Element>();

  constructor(root: Element, pattern: Pick<Pattern, "groups" | "kind"> & Partial<Pattern>) {
    this.root = root;
    this.pattern = { companions: 0, fixed: [], names: {}, ...pattern };
  }

  /** Works out which elements go with each item. */
  pair(): this {
    const sample = this.rows().slice(0, SAMPLE * 4);
    const gaps = sample.slice(0, -1).map((row) => this.#after(row, MAX_COMPANIONS + 1).length);
    const isPaired = gaps.length > 0 && gaps.every((gap) => gap > 0 && gap <= MAX_COMPANIONS);
    this.pattern.companions = isPaired ? Math.max(...gaps) : 0;
    return this;
  }

  /** Works out the columns from the items that are there. */
  learn(): this {
    const sample = this.rows().slice(0, SAMPLE * 4);
    this.pattern.fixed = fixedRepeats(sample.map((row) => this.parts(row)));
    this.#learnNames(sample);
    return this;
  }

  rows(): Element[] {
    const rows = this.#matches().filter(isRendered);
    const isLikeHeadings = (row: Element): boolean => {
      const names = Object.values(this.pattern.names);
      return names.length > 0 && `${readItem([row], this.pattern.fixed).map(({ content }) => content)}` === `${names}`;
    };
    if (rows[0] && isLikeHeadings(rows[0])) rows.shift();
    if (rows.length > 0 && isPagerPart(rows.at(-1) as Element)) rows.pop();
    return rows;
  }

  parts(row: Element): Element[] {
    return [row, ...this.#after(row, this.pattern.companions).filter((part) => !isPagerPart(part))];
  }

  read(row: Element): Cell[] {
    const { fixed, names } = this.pattern;
    return readItem(this.parts(row), fixed).map((cell) => {
      const column = Object.keys(names).find((key) => `${cell.key}/`.replace(" ", "/").startsWith(`${key}/`));
      return column ? { ...cell, name: `${names[column]}${cell.isLink ? " URL" : ""}` } : cell;
    });
  }

  countDividers(): number {
    return this.#between().length;
  }

  /** Whether so much of what lies between the items has links of its own that it is no advertisement, but more items. */
  hasStrays(): boolean {
    const strays = this.#between().filter(
      (at) => !at.matches("h1, h2, h3, h4, h5, h6") && at.matches("a[href], :has(a[href])"),
    );
    return strays.length > 1 && strays.length > this.rows().length / 3;
  }

  #between(): Element[] {
    if (this.pattern.css || this.pattern.companions > 0) return [];
    const children = this.#children();
    const fits = (child: Element): boolean => this.#fits(child);
    const inner = children.slice(children.findIndex(fits) + 1, Math.max(0, children.findLastIndex(fits)));
    return inner.filter((child) => !fits(child) && isRendered(child) && child.textContent.trim() !== "");
  }

  #matches(): Element[] {
    const { css } = this.pattern;
    return css ? [...document.querySelectorAll(css)] : this.#children().filter((child) => this.#fits(child));
  }

  #children(): Element[] {
    const { groups } = this.pattern;
    let holders = [this.root];
    for (const step of groups) holders = holders.flatMap(elementsIn).filter((holder) => stepOf(holder) === step);
    return holders.flatMap(elementsIn);
  }

  #fits(element: Element): boolean {
    const { css, kind } = this.pattern;
    if (!this.#isItem.has(element) && (css ? element.matches(css) : isOfKind(element, kind))) this.#isItem.add(element);
    return this.#isItem.has(element);
  }

  #after(row: Element, most: number): Element[] {
    const found: Element[] = [];
    for (
      let next = row.nextElementSibling;
      next && found.length < most && !this.#fits(next);
      next = next.nextElementSibling
    )
      found.push(next);
    return found;
  }

  /** A list that is laid out as a table has its headings in its first row, or just above it. */
  #learnNames([first, second]: Element[]): void {
    if (!first || !second || this.pattern.companions > 0) return;
    const width = elementsIn(second).length;
    const isMarked = (row: Element): boolean => classesOf(row).some((name) => /head/i.test(name));
    const standsOut = (row: Element): boolean => isMarked(row) || elementsIn(row).every(isBold);
    const above = [first, first.previousElementSibling, first.parentElement?.previousElementSibling];
    const row = above.find((at) => at && elementsIn(at).length === width && standsOut(at));
    if (width < 2 || (row && standsOut(second))) return;
    const { fixed } = this.pattern;
    const cells = row && readItem([row], [...fixedRepeats([[row]]), ...fixed]).filter(({ isLink }) => !isLink);
    const headings = cells?.map(({ content }) => content) ?? headingsAbove(this.root).filter(Boolean);
    const columns = new Set(readItem([second], fixed).map(({ key }) => /^0\/[^/ ]+/.exec(key)?.[0] ?? ""));
    if (headings.length === columns.size)
      this.pattern.names = Object.fromEntries([...columns].map((key, at) => [key, headings[at] ?? ""]));
  }
}
