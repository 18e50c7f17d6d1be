// Scrolling, by script: a wheel would be animated, and would go to whatever is under the pointer.

import { nextFrame } from "../../extractors/next-frame.ts";
import { isPage, pageScroller } from "../../extractors/scroll.ts";
import { allElements, clip, elementAt, encloses, isVisible, lineage } from "./dom.ts";
import { refuse } from "./fields.ts";
import { isSeen } from "./sight.ts";

export interface Scrolled {
  moved: boolean;
  /** Along the axis asked for, in pixels. */
  position: number;
  end: number;
}

/** A pane that fills less of the viewport than this is a side matter. */
const MAIN_SHARE = 0.3;
/** Fewer pixels than a line of text has are only padding. */
const MIN_FOLD = 16;

function range(pane: Element, vertical: boolean): number {
  return vertical ? pane.scrollHeight - pane.clientHeight : pane.scrollWidth - pane.clientWidth;
}

export function canScroll(pane: Element, vertical: boolean): boolean {
  if (isPage(pane) || range(pane, vertical) < 2) return false;
  return /auto|scroll/.test(getComputedStyle(pane)[vertical ? "overflowY" : "overflowX"]);
}

function largestPane(root: Document | Element, vertical: boolean): Element | undefined {
  const area = (pane: Element): number => pane.clientWidth * pane.clientHeight;
  const panes = allElements(root).filter((pane) => canScroll(pane, vertical) && isVisible(pane));
  return panes.sort((a, b) => area(b) - area(a))[0];
}

/** What lies under the middle of the element's visible part, or of the viewport, innermost first. */
function underMiddle(element?: Element): Element[] {
  const box = element?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const hit = elementAt(x, (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2);
  return !element || encloses(element, hit) ? lineage(hit).toArray() : [];
}

function shareOfViewport(pane: Element): number {
  const { left, top, right, bottom } = pane.getBoundingClientRect();
  const width = Math.max(Math.min(right, innerWidth) - Math.max(left, 0), 0);
  return (width * Math.max(Math.min(bottom, innerHeight) - Math.max(top, 0), 0)) / (innerWidth * innerHeight);
}

/** The pane that holds the content in place of the page: that of an open dialog, or an application's main one. */
function mainPane(vertical: boolean): Element | undefined {
  const under = underMiddle();
  const layer = under.findLast((at) => getComputedStyle(at).position === "fixed");
  const panes = under.filter((at) => canScroll(at, vertical) && !at.matches("textarea,select"));
  const inLayer = layer && (panes.find((pane) => encloses(layer, pane)) ?? largestPane(layer, vertical));
  if (inLayer) return inLayer;
  const slack = range(pageScroller(), vertical);
  // On a page that scrolls, a box that passes under the middle is not what the caller means.
  if (slack > (vertical ? innerHeight : innerWidth) / 2)
    return panes.find((pane) => shareOfViewport(pane) > 0.7 && range(pane, vertical) > slack);
  const pane = panes.find((at) => shareOfViewport(at) > MAIN_SHARE) ?? largestPane(document, vertical);
  return pane && (slack < 2 || shareOfViewport(pane) > MAIN_SHARE) ? pane : undefined;
}

/** Something that scrolls by itself, and how many pixels of its content lie outside it. */
export interface Fold {
  name: string;
  pixels: number;
  vertical: boolean;
}

/** What a picture of the whole page lacks of this frame. It holds all of the top frame's own length. */
export function folds(): Fold[] {
  const own = window === parent ? [] : [pageScroller()];
  return [...own, ...allElements().filter((pane) => pane !== pageScroller())].flatMap((pane) =>
    [true, false].flatMap((vertical) => {
      const pixels = range(pane, vertical);
      if (!(pixels >= MIN_FOLD) || Math.min(pane.clientWidth, pane.clientHeight) < MIN_FOLD) return [];
      if (pane === pageScroller()) return { name: "a frame", pixels, vertical };
      const scrolls =
        canScroll(pane, vertical) ||
        (pane.clientHeight > innerHeight * MAIN_SHARE && takesWheel(pane, true) && vertical);
      return scrolls && isSeen(pane) ? { name: paneName(pane), pixels, vertical } : [];
    }),
  );
}

/** A selector where the pane has one, since `scroll --selector` takes it. */
function paneName(pane: Element): string {
  const [id, firstClass] = [pane.getAttribute("id"), pane.classList[0]];
  const tail = id ? `#${CSS.escape(id)}` : firstClass ? `.${CSS.escape(firstClass)}` : "";
  return clip(pane.localName + tail, 60);
}

/** A pane with scrollbars of its own making hides its overflow. A map overflows both ways, and would zoom. */
function takesWheel(pane: Element, vertical: boolean): boolean {
  if (isPage(pane) || getComputedStyle(pane).overflow !== "hidden") return false;
  return range(pane, vertical) > 20 && range(pane, !vertical) < 20;
}

/** The panes to try in turn. As with a wheel, the page takes over from a pane that is at its end. */
function panesFor(element: Element | undefined, vertical: boolean): Element[] {
  if (!element) {
    const pane = mainPane(vertical);
    const isPinned = lineage(pane ?? null).some((at) => getComputedStyle(at).position === "fixed");
    return [...(pane ? [pane] : []), ...(!isPinned && range(pageScroller(), vertical) > 1 ? [pageScroller()] : [])];
  }
  if (canScroll(element, vertical)) return [element];
  if (element === document.body || element === document.documentElement) return [pageScroller()];
  const pane = largestPane(element, vertical) ?? lineage(element).find((at) => canScroll(at, vertical));
  return pane ? [pane] : [];
}

/** A pane with scrollbars of its own making moves its content when it hears a wheel. */
async function turnWheel(element: Element | undefined, left: number, top: number): Promise<Scrolled | undefined> {
  const vertical = left === 0;
  const under = underMiddle(element);
  const pane = under.find((at) => takesWheel(at, vertical));
  const content = pane?.firstElementChild;
  if (!pane || !content) return undefined;
  const position = (): number => {
    const [outer, inner] = [pane.getBoundingClientRect(), content.getBoundingClientRect()];
    return Math.round(
      vertical
        ? pane.scrollTop || outer.y + pane.clientTop - inner.y
        : pane.scrollLeft || outer.x + pane.clientLeft - inner.x,
    );
  };
  const [start, end] = [position(), range(pane, vertical)];
  const init = { deltaX: left, deltaY: top, bubbles: true, cancelable: true, composed: true };
  const wasTaken = !under[0]?.dispatchEvent(new WheelEvent("wheel", init));
  await nextFrame();
  await nextFrame();
  const moved = position() !== start;
  return moved || wasTaken || start > 0
    ? { moved, position: Math.max(position(), 0), end: Math.max(end, position()) }
    : undefined;
}

async function move(pane: Element, left: number, top: number): Promise<Scrolled> {
  const vertical = left === 0;
  const position = (): number => Math.round(vertical ? pane.scrollTop : pane.scrollLeft);
  const start = position();
  pane.scrollBy({ left, top, behavior: "instant" });
  // The page hears of a scroll with the next frame.
  await nextFrame();
  return { moved: position() !== start, position: position(), end: range(pane, vertical) };
}

export async function scroll(element: Element | undefined, left: number, top: number): Promise<Scrolled> {
  let first: Scrolled | undefined;
  for (const pane of panesFor(element, left === 0)) {
    const scrolled = await move(pane, left, top);
    if (scrolled.moved) return scrolled;
    first ??= scrolled;
  }
  first ??= await turnWheel(element, left, top);
  if (first) return first;
  if (!element) return move(pageScroller(), left, top);
  throw refuse(element, "has nothing to scroll in that direction. Leave out --selector to scroll the page.");
}
