// What a control is about: the row, card or section that it sits in.
import { childrenOf, clip, closest, isRendered, lineage, parentOf, squeeze } from "./dom.ts";
import type { Look } from "./long-look.ts";
import { remembered } from "./pass.ts";

export const ROWS = "tr,li,article,dialog,[role=row],[role=listitem],[role=article],[role=dialog],[role=alertdialog]";
const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,[role=heading]";
const SILENT = "button,select,textarea,input,[role=button],[contenteditable],[aria-hidden=true]";
const MAX_CELLS = 6;

/** Where a control's context was read, so that it can be read there again. */
export interface Context {
  /** How many levels above the control its row is. */
  levels: number;
  /** How many of the row's cells it takes to tell the row from others. Zero for the heading above it. */
  cells: number;
  text: string;
}

function wordsOf(cell: string): string {
  return /[\p{L}\p{N}]/u.test(cell) ? squeeze(cell).replace(/[\s[(|·,:]+$/, "") : "";
}

/** The row's first pieces of text, one for each block, leaving out the control and other buttons. */
export function cellsOf(row: Element, control: Element, most = MAX_CELLS, length = 60): string[] {
  const cells: string[] = [];
  let cell = "";
  const end = (): void => {
    if (cells.length < most && wordsOf(cell)) cells.push(clip(wordsOf(cell), length));
    cell = "";
  };
  const visit = (parent: Element): void => {
    for (const node of childrenOf(parent)) {
      // The rest of the last cell would be clipped off.
      if (cells.length === most - 1 && cell.length > length && wordsOf(cell).length > length) end();
      if (cells.length >= most) return;
      if (node instanceof Text) cell += node.data;
      if (!(node instanceof Element)) continue;
      if (node === control || node.matches(SILENT)) end();
      else if (isRendered(node)) {
        const isBlock = getComputedStyle(node).display !== "inline";
        if (isBlock) end();
        cell += node.getAttribute("alt") ?? "";
        visit(node);
        if (isBlock) end();
      }
    }
  };
  visit(row);
  end();
  return cells.length === 0 && row.ariaLabel ? [row.ariaLabel] : cells;
}

const headingOf = remembered((block: Element): string | undefined => {
  const heading = block.matches(HEADINGS) ? block : block.querySelector(`:scope>:is(${HEADINGS})`);
  return heading?.checkVisibility() ? clip(squeeze(heading.textContent.replace(/\(\d+\)/g, "")), 60) : undefined;
});

/** The heading among the elder siblings, "" at the edge of a region, and undefined if the search goes on outwards. */
const headingBeside = remembered((level: Element): string | undefined => {
  let sibling = level.previousElementSibling;
  for (let tries = 0; sibling && tries < 30; tries++, sibling = sibling.previousElementSibling) {
    const heading = headingOf(sibling);
    if (heading !== undefined) return heading;
  }
  return level.matches("main,nav,aside,dialog,[role=main],[role=dialog]") ? "" : undefined;
});

/** The nearest heading before the element, without a count such as the one in "Cart (2)". */
export function headingAbove(element: Element): string {
  for (const level of lineage(element)) {
    const heading = headingBeside(level);
    if (heading !== undefined) return heading;
  }
  return "";
}

/** Reads a context again, from the control's present place. */
export function reread(control: Element, { levels, cells }: Context): string {
  const row = lineage(control).drop(levels).next().value;
  if (!row) return "";
  return cells === 0 ? headingAbove(row) : cellsOf(row, control, cells).join(" · ");
}

function levelsTo(row: Element, control: Element): number {
  return lineage(control).toArray().indexOf(row);
}

/** How many cells it takes to reach a word: a row number alone says nothing of the row. */
function cellsToWord(cells: string[]): number {
  return cells.findIndex((cell) => /\p{L}/u.test(cell)) + 1 || cells.length;
}

/** The context of a control that has no look-alike. It is not shown, but a ref lapses when it changes. */
export function ownContext(control: Element, role: string): Context | undefined {
  if (role === "link" || role === "heading" || role === "option") return undefined;
  const row = closest(parentOf(control), ROWS);
  const cells = row ? cellsOf(row, control) : [];
  if (row && cells.length > 0) {
    const count = cellsToWord(cells);
    return { levels: levelsTo(row, control), cells: count, text: cells.slice(0, count).join(" · ") };
  }
  return role === "button" ? { levels: 0, cells: 0, text: headingAbove(control) } : undefined;
}

interface Row {
  control: Element;
  row?: Element;
  levels: number;
  cells: string[];
}

/** For each of several look-alike controls, the shortest context that tells it from the others. */
export function* distinguish(controls: Element[]): Look<Context[]> {
  const holders = new Map<Element, number>();
  const lineages = controls.map((control) => lineage(control).toArray());
  for (const ancestor of lineages.flat()) holders.set(ancestor, (holders.get(ancestor) ?? 0) + 1);

  const owned = lineages.map((ancestors) => ancestors.filter((ancestor) => holders.get(ancestor) === 1));
  const siblings = Map.groupBy(
    owned.flatMap((own) => own.slice(-1)),
    parentOf,
  );
  const isRepeated = (block: Element): boolean =>
    siblings.get(parentOf(block))?.some((other) => other !== block && other.localName === block.localName) ?? false;

  const rowOf = (control: Element, own: Element[]): Row => {
    const marked = own.findIndex((ancestor, level) => level > 0 && ancestor.matches(ROWS));
    // A block that is not one of a series can be half the page, whose first words say nothing of the control.
    const unmarked = isRepeated(own.at(-1) ?? control) ? [own.length - 1] : own.keys();
    for (const levels of [marked, ...unmarked]) {
      const row = own[levels];
      const cells = row && levels > 0 ? cellsOf(row, control, 1) : [];
      if (cells.length > 0) return { control, row, levels, cells };
    }
    return { control, levels: 0, cells: [] };
  };
  const rows: Row[] = [];
  for (const [index, control] of controls.entries()) {
    rows.push(rowOf(control, owned[index] ?? []));
    yield;
  }

  // Most rows are told apart by their first cell, and only the others are read on.
  const byOpening = Map.groupBy(rows, ({ cells }) => cells[0]);
  for (const each of rows) {
    const [opening = ""] = each.cells;
    if (each.row && (byOpening.get(opening)?.length !== 1 || !/\p{L}/u.test(opening)))
      each.cells = cellsOf(each.row, each.control);
    yield;
  }

  const prefixes = new Map<string, number>();
  const prefix = (cells: string[], count: number): string => cells.slice(0, count).join(" · ");
  for (const { cells } of rows) {
    for (let count = 1; count <= cells.length; count++) {
      prefixes.set(prefix(cells, count), (prefixes.get(prefix(cells, count)) ?? 0) + 1);
    }
  }
  return rows.map(({ control, levels, cells }) => {
    if (cells.length === 0) return ownContext(control, "button") ?? { levels, cells: 0, text: "" };
    let count = cellsToWord(cells);
    while (count < cells.length && prefixes.get(prefix(cells, count)) !== 1) count++;
    return { levels, cells: count, text: prefix(cells, count) };
  });
}
