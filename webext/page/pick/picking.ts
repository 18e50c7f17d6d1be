// The elements that the user points at in one frame.

import { pageScroller } from "../../../extractors/scroll.ts";
import type { Point } from "../aim.ts";
import { childrenOf, elementAt, isVisible, lineage, parentOf } from "../dom.ts";
import { frameAt } from "../frames.ts";
import { describe } from "../names.ts";
import { type Box, boxOf } from "../picture.ts";
import { elementFor, list } from "../refs.ts";
import { canScroll } from "../scroll.ts";
import { beneathCover, layCover, liftCover } from "./cover.ts";
import { lastingSelector } from "./selector.ts";

/** An element's number here is not a ref: the pointer passes over hundreds that are never picked. */
const met: WeakRef<Element>[] = [];
const numbers = new WeakMap<Element, number>();

function numberOf(element: Element): number {
  const number = numbers.get(element) ?? met.push(new WeakRef(element)) - 1;
  numbers.set(element, number);
  return number;
}

/** Hit testing passes through what takes no pointer input, as disabled buttons often do. */
function innermostAt(outer: Element, point: Point): Element {
  const isThere = (child: Node): child is Element => {
    if (!(child instanceof Element)) return false;
    const { pointerEvents, position } = getComputedStyle(child);
    if (pointerEvents !== "none" || position === "fixed" || position === "absolute") return false;
    const { left, top, right, bottom } = child.getBoundingClientRect();
    return point.x >= left && point.x < right && point.y >= top && point.y < bottom && isVisible(child);
  };
  const inner = [...childrenOf(outer)].findLast(isThere);
  return inner ? innermostAt(inner, point) : outer;
}

/** An icon's strokes are not worth telling apart, as a chart's bars are. */
function wholeIcon(element: Element): Element {
  const drawing = element instanceof SVGElement ? element.ownerSVGElement : null;
  return drawing && drawing.getBoundingClientRect().width <= 64 ? drawing : element;
}

function hasBox(element: Element): boolean {
  return !(element instanceof HTMLSlotElement) && boxOf(element) !== null;
}

export const picking = {
  layCover,
  liftCover,
  childFrameAt: (point: Point) => beneathCover(() => frameAt(point)),

  pointedAt(point: Point): number | null {
    const hit = beneathCover(() => elementAt(point.x, point.y));
    const element = hit && lineage(wholeIcon(innermostAt(hit, point))).find(hasBox);
    return element ? numberOf(element) : null;
  },

  around(number: number): number | null {
    const element = met[number]?.deref();
    const outer = element && lineage(parentOf(element)).find(hasBox);
    return outer ? numberOf(outer) : null;
  },

  outlineOf(number: number): { label: string; box: Box | null } {
    const element = met[number]?.deref();
    return { label: element ? describe(element) : "", box: element?.isConnected ? boxOf(element) : null };
  },

  /** Scrolls what a wheel at the point would, and says whether anything moved. */
  wheelAt(point: Point, left: number, top: number): boolean {
    const vertical = Math.abs(top) >= Math.abs(left);
    const panes = lineage(beneathCover(() => elementAt(point.x, point.y))).filter((at) => canScroll(at, vertical));
    return [...panes, pageScroller()].some((pane) => {
      const before = pane.scrollLeft + pane.scrollTop;
      pane.scrollBy({ ...(vertical ? { top } : { left }), behavior: "instant" });
      return pane.scrollLeft + pane.scrollTop !== before;
    });
  },

  /** Gives the element a ref and a selector, unless it has left the page. */
  settle(number: number): { local: number; subject: string; selector: string; byPosition: boolean } | null {
    const element = met[number]?.deref();
    if (!element?.isConnected) return null;
    return { local: list([element])[0]?.ref ?? 0, subject: describe(element), ...lastingSelector(element) };
  },

  requireRef: (local: number): void => void elementFor(local),
};
