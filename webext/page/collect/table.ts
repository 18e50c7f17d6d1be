// Reads a table or an ARIA grid: its headings, and its cells under them.
import { precedes } from "../../../extractors/dom.ts";
import { allElements, closest, isRendered, lineage, parentOf } from "../dom.ts";
import { CELL, columnOf, GRID, partsOf, ROW } from "../grid.ts";
import { type Cell, elementsIn, isShown, type Listing, linkOf, shownText, signIn } from "./cells.ts";

const HEADING = "th:not([scope=row], [role=rowheader], [role=cell], [role=gridcell]), [role=columnheader]";
const MAX_HEADING_ROWS = 6;
const MAX_SPAN = 1000;
/** This many of a cell's links get a column each. The rest share one. */
const LINK_COLUMNS = 3;
const SPLIT_DEPTH = 5;
/** A grid that draws this many rows is not one that draws them in parts, and the search for those would be slow. */
const MAX_SPLIT_ROWS = 300;
const BOLD = 600;

interface Placed {
  cell: Element;
  column: number;
  span: number;
}

/** Gives the cells of successive rows their columns. A cell that spans rows is in each of them. */
class Layout {
  #hanging: (Placed & { rowsLeft: number })[] = [];
  #group: Element | null = null;

  place(row: Element): Placed[] {
    if (row.parentElement !== this.#group) this.#hanging = [];
    this.#group = row.parentElement;
    const above = this.#hanging;
    const placed = [...above];
    let column = 0;
    for (const cell of cellsOf(row)) {
      const isTaken = (at: Placed): boolean => at.column <= column && column < at.column + at.span;
      while (above.some(isTaken)) column++;
      if (columnOf(cell) > 0) column = Math.min(columnOf(cell), MAX_SPAN) - 1;
      const isNative = cell instanceof HTMLTableCellElement;
      const span = Math.min(Math.max(isNative ? cell.colSpan : 1, Number(cell.ariaColSpan) || 1), MAX_SPAN);
      const rowsLeft = isNative ? cell.rowSpan || Number.POSITIVE_INFINITY : 1;
      placed.push({ cell, column, span, rowsLeft });
      column += span;
    }
    this.#hanging = placed.map((at) => ({ ...at, rowsLeft: at.rowsLeft - 1 })).filter((at) => at.rowsLeft > 0);
    return placed.sort((a, b) => a.column - b.column);
  }
}

/** The outermost matches below an element, leaving out those of a table within it. */
function within(root: Element, selector: string, found: Element[] = []): Element[] {
  for (const child of elementsIn(root)) {
    if (child.matches(selector)) found.push(child);
    // A grid may lay its rows out with a table that has no meaning of its own.
    else if (!child.matches(GRID) || !closest(parentOf(child), CELL)) within(child, selector, found);
  }
  return found;
}

function piecesOf(row: Element): Element[] {
  return row.ariaRowIndex && !row.parentElement?.children[MAX_SPLIT_ROWS] ? partsOf(row) : [row];
}

function cellsOf(row: Element): Element[] {
  const cells = piecesOf(row).flatMap((part) => within(part, CELL));
  return (cells.length > 0 ? cells : elementsIn(row)).filter(isRendered);
}

function isHeadingRow(row: Element): boolean {
  if (row.parentElement?.localName === "thead") return true;
  const cells = cellsOf(row);
  const isHeading = (cell: Element): boolean => cell.matches(HEADING);
  if (cells.some((cell) => cell.role === "columnheader")) return true;
  return cells.some(isHeading) && cells.every((cell, at) => isHeading(cell) || (at === 0 && shownText(cell) === ""));
}

export function isBold(element: Element): boolean {
  const holder = [element, ...element.querySelectorAll("*")].findLast((at) => at.textContent.trim() !== "");
  return !holder || Number(getComputedStyle(holder).fontWeight) >= BOLD;
}

function headingRows(rows: Element[]): Element[] {
  const top = rows.slice(0, MAX_HEADING_ROWS);
  // A title may lie across the table, above the headings.
  const start = top.findIndex((row) => isHeadingRow(row) || cellsOf(row).length > 1);
  const end = top.findIndex((row, at) => at >= start && !isHeadingRow(row));
  const marked = top.slice(Math.max(0, start), end < 0 ? undefined : end).filter(isHeadingRow);
  if (marked.length > 0) return marked;
  const [first, second] = rows;
  const standsOut = first && second && cellsOf(first).every(isBold) && !cellsOf(second).every(isBold);
  return standsOut && first.textContent.trim() !== "" ? [first] : [];
}

function namesIn(rows: Element[]): string[] {
  const layout = new Layout();
  const names: string[][] = [];
  const placed = rows.map((row) => layout.place(row));
  const widest = Math.max(0, ...placed.map((cells) => cells.length));
  for (const { cell, column, span } of placed.filter((cells) => cells.length > 1 || widest === 1).flat()) {
    const text = shownText(cell, (child) => child.matches("input, select, [aria-hidden=true]:not(:has(*))"));
    const name = text.replace(/\s*[▲▼△▽▴▾↑↓↕⇅]+$/, "");
    for (let at = column; at < column + span; at++) names[at] = [...(names[at] ?? []), name];
  }
  return Array.from(names, (levels) => [...new Set(levels)].filter(Boolean).join(" "));
}

export class Table implements Listing {
  readonly root: Element;
  readonly #layout = new Layout();
  #names: string[];

  constructor(root: Element) {
    this.root = root;
    this.#names = this.#readNames();
  }

  /** Empty for a table with no headings. */
  get names(): string[] {
    return this.#names;
  }

  /** Whether it holds records, and is not just a page's layout. */
  get isData(): boolean {
    if (this.root.matches("[role=presentation], [role=none]")) return false;
    if (this.#names.length > 0) return true;
    const rows = this.rows().slice(0, 30);
    const widths = [...Map.groupBy(rows, (row) => cellsOf(row).length)];
    const isRegular = widths.some(([width, alike]) => width > 1 && alike.length >= rows.length * 0.7);
    return isRegular && rows.length > 1 && !this.root.querySelector("table");
  }

  rows(): Element[] {
    const all = this.#allRows();
    const headings = headingRows(all);
    const indexes = new Set<string>();
    return all.filter((row) => {
      const index = row.ariaRowIndex;
      if (headings.includes(row) || row.parentElement?.localName === "tfoot" || (index && indexes.has(index)))
        return false;
      if (index) indexes.add(index);
      return !this.#isAcross(row);
    });
  }

  countDividers(): number {
    const isBody = (row: Element): boolean => !row.parentElement?.matches("thead, tfoot");
    return this.#allRows().filter((row) => this.#isAcross(row) && isBody(row) && shownText(row) !== "").length;
  }

  parts(row: Element): Element[] {
    return piecesOf(row);
  }

  read(row: Element): Cell[] | undefined {
    const placed = this.#layout.place(row);
    const texts = placed.map(({ cell }) => shownText(cell));
    // Long tables repeat their headings.
    if (isHeadingRow(row) && texts.every((text, at) => text === "" || this.#names[at]?.includes(text)))
      return undefined;
    const cells = new Map<string, Cell>();
    for (const [column, name] of this.#names.entries())
      cells.set(`${column}`, {
        key: `${column}`,
        name: name || `column ${column + 1}`,
        isDeclared: name !== "",
        content: "",
      });
    const extras = placed.flatMap(({ cell, column }, at) => {
      const [key, heading] = [`${column}`, this.#names[column]];
      const name = heading || `column ${column + 1}`;
      const content = texts[at] || (heading ? signIn(cell) : "");
      cells.set(key, { key, name, isDeclared: Boolean(heading), content });
      return extrasIn(cell, key, name, content);
    });
    return [...cells.values(), ...extras];
  }

  #allRows(): Element[] {
    if (this.root instanceof HTMLTableElement && !this.root.role) return [...this.root.rows].filter(isRendered);
    return within(this.root, ROW).filter(isRendered);
  }

  #isAcross(row: Element): boolean {
    const only = row.childElementCount === 1 ? row.firstElementChild : null;
    const span = only instanceof HTMLTableCellElement ? only.colSpan : Number(only?.ariaColSpan);
    return span > 1 && span >= this.#names.length - 1;
  }

  #readNames(): string[] {
    const rows = this.#allRows();
    const own = namesIn(headingRows(rows));
    if (own.some(Boolean)) return own;
    const loose = [...this.root.querySelectorAll("[role=columnheader]")].filter(isRendered);
    if (loose.length > 0) return loose.map((cell) => shownText(cell));
    return headingsAbove(this.root);
  }
}

/** The headings of rows that have them in a table of their own, so that they stay in view. */
export function headingsAbove(root: Element): string[] {
  for (const around of lineage(parentOf(root)).take(SPLIT_DEPTH)) {
    const above = [...around.querySelectorAll("table")].findLast(
      (table) => precedes(table, root) && !table.contains(root),
    );
    const heads = above ? within(above, ROW).filter(isRendered) : [];
    if (above) return heads.length <= MAX_HEADING_ROWS && heads.every(isHeadingRow) ? namesIn(heads) : [];
  }
  return [];
}

/** A cell's links, and the exact times behind words such as "yesterday". */
function extrasIn(cell: Element, key: string, name: string, text: string): Cell[] {
  if (!cell.firstElementChild) return [];
  const inside = allElements(cell);
  const links = new Set(inside.filter((at) => at.localName === "a" && isShown(at)).map(linkOf));
  links.delete("");
  const extras: Cell[] = [...links].slice(0, LINK_COLUMNS).map((content, at) => {
    return { key: `${key} link ${at}`, name: `${name} URL`, isLink: true, content };
  });
  const others = [...links].slice(LINK_COLUMNS).join(" ");
  if (others) extras.push({ key: `${key} links`, name: `${name} other URLs`, isLink: true, content: others });
  const time = [...new Set(inside.map((at) => at.getAttribute("datetime")))].filter(Boolean).join(", ");
  return time && time !== text ? [...extras, { key: `${key} time`, name: `${name} time`, content: time }] : extras;
}
