// The texts by which a person tells an element from its look-alikes, wherever its row has moved to.

import { cellsOf, headingAbove, ROWS } from "../context.ts";
import { lineage, parentOf, squeeze } from "../dom.ts";
import { displayValue, nameOf } from "../names.ts";
import { roleOf } from "../roles.ts";

const MAX_CELLS = 12;
const CELL_LENGTH = 300;
const WHOLE_PAGE = "html,body,main,[role=main]";
const SECTIONS = "nav,header,footer,aside,section,form,fieldset,[role=navigation],[role=region],[role=group]";
const MAX_LEVELS = 3;
const CELLS = "td,th,[role=cell],[role=gridcell],[role=rowheader]";
const HEADERS = "th,thead td,[role=columnheader]";

export interface Row {
  /** The row, card or dialog, if the element is in one. */
  record: Element | undefined;
  /** The record's own cells, in their order. */
  cells: string[];
  /** What may tell it apart where those do not: its section, and what its other controls show. */
  hints: string[];
}

/** Whether the block is one of a series. Only siblings are compared, so the names of classes may change. */
export function isRepeated(block: Element): boolean {
  const isAlike = (other: Element | null): boolean =>
    other?.localName === block.localName &&
    other.classList[0] === block.classList[0] &&
    other.firstElementChild?.localName === block.firstElementChild?.localName;
  return !block.matches(CELLS) && (isAlike(block.previousElementSibling) || isAlike(block.nextElementSibling));
}

function shownByControls(record: Element, element: Element): string[] {
  const others = [...record.querySelectorAll("button,[role=button],input,select")].filter((other) => other !== element);
  return others
    .slice(0, MAX_CELLS)
    .map((other) => (roleOf(other) === "button" ? nameOf(other, "button") : displayValue(other, roleOf(other))));
}

/** The blocks close around an element that is in no row. With no bound, a lone element would have the whole page's words. */
function nearBlocks(blocks: Element[], cellsIn: (block: Element) => string[]): Element[] {
  const sizes = new Set<number>();
  const end = blocks.findIndex((block) => {
    sizes.add(cellsIn(block).length).delete(0);
    return block.matches(SECTIONS) || sizes.size === MAX_LEVELS || sizes.has(MAX_CELLS);
  });
  return end < 0 ? blocks : blocks.slice(0, end + 1);
}

/** Returns what reads the row of each of these look-alikes. */
export function rowReader(peers: Element[]): (element: Element) => Row {
  const holders = new Map<Element, number>();
  for (const peer of peers) for (const block of lineage(peer)) holders.set(block, (holders.get(block) ?? 0) + 1);

  return (element) => {
    const cellsIn = (block: Element): string[] => cellsOf(block, element, MAX_CELLS, CELL_LENGTH);
    const isOwn = (block: Element): boolean => (holders.get(block) ?? 1) === 1;
    const around = lineage(element.matches(ROWS) ? element : parentOf(element))
      .filter((block) => !block.matches(WHOLE_PAGE))
      .toArray();
    const [record, ...outer] = around.filter(
      (block) => (block.matches(ROWS) || (isOwn(block) && isRepeated(block))) && cellsIn(block).length > 0,
    );
    // A control with no name, such as a custom list, is known by the words on it.
    const face = cellsOf(element, element, 1, CELL_LENGTH);
    if (!record) {
      const blocks = nearBlocks(around.filter(isOwn), cellsIn);
      const labels = blocks.map((block) => block.ariaLabel ?? "");
      const cells = distinct([...face, ...labels, headingAbove(element), ...blocks.flatMap(cellsIn)]);
      return { record, cells, hints: shownByControls(blocks.at(-1) ?? element, element) };
    }
    // The record's neighbours are no part of what encloses it: one of them may be the row that is wanted.
    const list = parentOf(record) ?? record;
    const titles = outer.flatMap((block) => cellsOf(block, list, block === list ? 1 : MAX_CELLS, CELL_LENGTH));
    const hints = [...face, ...titles, headingAbove(list), ...shownByControls(record, element)];
    return { record, cells: distinct(cellsIn(record)), hints: distinct(hints) };
  };
}

function distinct(texts: string[]): string[] {
  return [...new Set(texts)].filter((text) => text !== "");
}

/**
 * The record's cells by their column. Ada's name in the column "Manager" does not make the row hers.
 * A card has one column, its heading.
 */
export function columnsOf(record: Element | undefined, element: Element): Map<string, string[]> {
  const read = (part: Element): string[] => cellsOf(part, element, MAX_CELLS, CELL_LENGTH);
  const cells = [...(record?.children ?? [])].filter((child) => child.matches(CELLS));
  if (cells.length === 0) {
    const heading = record?.querySelector("h1,h2,h3,h4,h5,h6,[role=heading]");
    return new Map(heading ? [["heading", read(heading)]] : []);
  }
  const top = record?.closest("table,[role=table],[role=grid],[role=treegrid]")?.querySelector("tr,[role=row]");
  const headers = top === record ? [] : [...(top?.children ?? [])].filter((cell) => cell.matches(HEADERS));
  // A header gains arrows as the table is sorted.
  const titles = headers.map((header) => squeeze(header.textContent).match(/^\P{L}*(\p{L}+(?: \p{L}+)?)/u)?.[1]);
  const isUsable = headers.length === cells.length;
  const labelOf = (index: number): string =>
    (isUsable && titles.indexOf(titles[index]) === index && titles[index]) || String(index + 1);
  return new Map(cells.map((cell, index) => [labelOf(index), read(cell)]));
}
