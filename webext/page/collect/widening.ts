// A grid that draws only the columns in view draws them all once it has the room.
import { nextPaint } from "../../../extractors/scroll.ts";
import { allElements } from "../dom.ts";
import { columnOf } from "../grid.ts";

/** The grid gets its own width back after this long without a reading. */
const RELEASE_MS = 2000;
const MAX_FRAMES = 30;
const SAMPLE_CELLS = 2000;

let widened: { grid: HTMLElement; minWidth: string } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** How many pixels of columns that are not drawn lie out of view, or 0. */
export function undrawnWidth(grid: Element): number {
  const total = Number(grid.ariaColCount);
  if (!(total > 0)) return 0;
  const cells = [...grid.querySelectorAll("[aria-colindex]:not([role=columnheader])")].slice(0, SAMPLE_CELLS);
  if (cells.length === 0 || new Set(cells.map(columnOf)).size >= total) return 0;
  const panes = [grid, ...allElements(grid).slice(0, SAMPLE_CELLS)].filter(
    (at) => at.clientWidth > grid.clientWidth / 3,
  );
  const width = Math.max(0, ...panes.map((pane) => pane.scrollWidth - pane.clientWidth));
  return width > 50 ? width : 0;
}

function release(): void {
  if (widened) widened.grid.style.minWidth = widened.minWidth;
  widened = undefined;
}

/** Keeps all of a grid's columns drawn for a while. Says whether it had to widen the grid. */
export async function widen(grid: Element): Promise<boolean> {
  clearTimeout(timer);
  const lacking = widened?.grid === grid ? 0 : undrawnWidth(grid);
  if (lacking > 0 && grid instanceof HTMLElement) {
    release();
    widened = { grid, minWidth: grid.style.minWidth };
    grid.style.minWidth = `${grid.offsetWidth + lacking + 50}px`;
    const drawn = (): number => new Set([...grid.querySelectorAll("[role=gridcell]")].map(columnOf)).size;
    for (let frame = 0; frame < MAX_FRAMES && drawn() < Number(grid.ariaColCount); frame++) await nextPaint();
    await nextPaint();
  }
  if (widened) timer = setTimeout(release, RELEASE_MS);
  return lacking > 0;
}
