// Scrolling, by script: a wheel would be animated, and would go to whatever is under the pointer.
import { allElements, isVisible, lineage, nextFrame } from "./dom.ts";
import { refuse } from "./fields.ts";

export interface Scrolled {
  moved: boolean;
  /** Along the axis asked for, in pixels. */
  position: number;
  end: number;
}

function page(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function range(pane: Element, vertical: boolean): number {
  return vertical ? pane.scrollHeight - pane.clientHeight : pane.scrollWidth - pane.clientWidth;
}

function canScroll(pane: Element, vertical: boolean): boolean {
  if (pane === page() || range(pane, vertical) < 2) return false;
  return /auto|scroll/.test(getComputedStyle(pane)[vertical ? "overflowY" : "overflowX"]);
}

function largestPane(root: Document | Element, vertical: boolean): Element | undefined {
  const area = (pane: Element): number => pane.clientWidth * pane.clientHeight;
  const panes = allElements(root).filter((pane) => canScroll(pane, vertical) && isVisible(pane));
  return panes.sort((a, b) => area(b) - area(a))[0];
}

function paneFor(element: Element | undefined, vertical: boolean): Element {
  // An application often keeps its page still and scrolls a pane inside it.
  if (!element) return range(page(), vertical) > 1 ? page() : (largestPane(document, vertical) ?? page());
  if (canScroll(element, vertical)) return element;
  if (element === document.body || element === document.documentElement) return page();
  const pane = largestPane(element, vertical) ?? lineage(element).find((at) => canScroll(at, vertical));
  if (pane) return pane;
  throw refuse(element, "has nothing to scroll in that direction. Leave out --selector to scroll the page.");
}

export async function scroll(element: Element | undefined, left: number, top: number): Promise<Scrolled> {
  const vertical = left === 0;
  const pane = paneFor(element, vertical);
  const position = (): number => Math.round(vertical ? pane.scrollTop : pane.scrollLeft);
  const start = position();
  pane.scrollBy({ left, top, behavior: "instant" });
  // The page hears of a scroll with the next frame.
  await nextFrame();
  return { moved: position() !== start, position: position(), end: range(pane, vertical) };
}
