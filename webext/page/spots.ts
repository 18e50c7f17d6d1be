// The points of an element that a pointer can go to: in its boxes, along its strokes, in its part of an image map.
import { boxesOf, lineage } from "./dom.ts";
import { imageOf } from "./shapes.ts";

export interface Point {
  x: number;
  y: number;
}

/** Fractions of a box or a stroke to try, the middle first. */
const FRACTIONS = [0.5, 0.2, 0.8, 0.04, 0.96];
const MAX_PARTS = 8;

export function middleOf({ x, y, width, height }: DOMRect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function isWithin({ x, y }: Point, box: DOMRect): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

export function* spotsIn(boxes: DOMRect[]): Generator<Point> {
  for (const box of boxes.slice(0, MAX_PARTS)) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS) {
        yield { x: Math.floor(left + (right - left) * across), y: Math.floor(top + (bottom - top) * down) };
      }
    }
  }
}

export function* spotsOn(surface: Element): Generator<Point> {
  yield* spotsIn(boxesOf(surface));
  if (surface instanceof HTMLAreaElement) yield* spotsInPolygon(surface);
  if (surface instanceof SVGElement) yield* spotsOnStrokes(surface);
}

/** A line or a curve fills little of its box, and a level one has a box with no height. */
function* spotsOnStrokes(drawing: SVGElement): Generator<Point> {
  const shapes = [drawing, ...drawing.querySelectorAll("*")].filter((part) => part instanceof SVGGeometryElement);
  for (const shape of shapes.slice(0, MAX_PARTS)) {
    const toViewport = shape.getScreenCTM();
    const length = toViewport && shape.checkVisibility() ? shape.getTotalLength() : 0;
    if (!toViewport || length === 0) continue;
    for (const fraction of FRACTIONS) {
      const { x, y } = shape.getPointAtLength(length * fraction).matrixTransform(toViewport);
      yield { x, y };
    }
  }
}

/** The element whose box shows this one. An area of an image map has none of its own. */
export function bearerOf(element: Element): Element {
  return (element instanceof HTMLAreaElement && imageOf(element)) || element;
}

/** A thin polygon slips between the spots of its box, but holds the middle of some three corners in a row. */
function* spotsInPolygon(area: HTMLAreaElement): Generator<Point> {
  const { x, y } = bearerOf(area).getBoundingClientRect();
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const middle = (at: number): number => [0, 2, 4].reduce((sum, next) => sum + (numbers[at + next] ?? 0), 0) / 3;
  for (let at = 0; at + 5 < numbers.length; at += 2) yield { x: x + middle(at), y: y + middle(at + 1) };
}

/** Scrolls each pane around the element in which the point is out of sight, or within `margin` (a fraction) of an edge. */
export function scrollToPoint(element: Element, point: () => Point, margin = 0): void {
  for (const pane of lineage(element)) {
    const isPage = pane === document.scrollingElement;
    if (!isPage && !/auto|scroll/.test(getComputedStyle(pane).overflow)) continue;
    const box = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : pane.getBoundingClientRect();
    const [{ x, y }, middle] = [point(), middleOf(box)];
    const excess = (distance: number, size: number): number =>
      Math.abs(distance) >= size * (0.5 - margin) ? distance : 0;
    const [left, top] = [excess(x - middle.x, box.width), excess(y - middle.y, box.height)];
    if (left || top) pane.scrollBy({ left, top, behavior: "instant" });
  }
}
