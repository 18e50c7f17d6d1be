// What the markup of a table or an ARIA grid says of its rows and columns.

export const GRID = "[role=grid], [role=treegrid], [role=table], table";
export const ROW = "[role=row], tr";
export const CELL = "[role=gridcell], [role=cell], [role=rowheader], [role=columnheader], td, th";

/** A grid with pinned columns draws each row in several parts, which share an index. */
export function partsOf(row: Element): Element[] {
  const index = Number(row.ariaRowIndex);
  const parts = index > 0 ? row.closest(GRID)?.querySelectorAll(`:is(${ROW})[aria-rowindex="${index}"]`) : undefined;
  return parts?.length ? [...parts] : [row];
}

export function columnOf(cell: Element): number {
  return Number(cell.ariaColIndex);
}

/** How many rows a grid or a list says that it has, without its headings, or 0. */
export function totalOf(list: Element): number {
  const headings = distinct([...list.querySelectorAll(ROW)].filter(isHeading));
  const setSize = list.querySelector(":scope > [aria-setsize]")?.ariaSetSize;
  return Math.max(0, Number(list.ariaRowCount) - headings || 0, Math.trunc(Number(setSize)) || 0);
}

export function bodyRowsOf(grid: Element): number {
  return distinct([...grid.querySelectorAll(ROW)].filter((row) => !isHeading(row)));
}

function isHeading(row: Element): boolean {
  return row.closest("thead") !== null || row.querySelector("[role=columnheader]") !== null;
}

function distinct(rows: Element[]): number {
  return new Set(rows.map((row) => row.ariaRowIndex ?? row)).size;
}
