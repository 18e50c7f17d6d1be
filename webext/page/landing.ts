// Judges a drag by where things stand once it is over.
import { allElements, clip, encloses, parentOf } from "./dom.ts";
import { likenessOf, pictureOf } from "./likeness.ts";
import { describe, textOf } from "./names.ts";
import { itemOf, neighbourOf, Place, rowOf, type Side, scrollOf } from "./places.ts";
import { isWithin, middleOf, type Point } from "./spots.ts";

/**
 * landed: as asked. astray: the source went somewhere else. unclear: something changed, or may have on a canvas that
 * cannot be read, but not what was asked for. still: nothing moved or changed.
 */
export interface Landing {
  kind: "landed" | "astray" | "unclear" | "still";
  note?: string;
}

export interface Destination {
  place: Place;
  side: Side | "";
  /** An item of the same kind as the source, whose place the source is to take. */
  isPeer: boolean;
  /** The caller gave the offset. */
  exact: boolean;
  offset: Point;
  zone: Element;
  /** The zone's text, the destination's likeness and its siblings, before the drag. */
  contents: string;
  likeness: string;
  neighbours: Set<Element>;
}

/** Libraries ignore the first few pixels of a drag, and some snap to a grid. */
const SLACK = 12;
const LANDED: Landing = { kind: "landed" };

export class Source {
  readonly held: Place;
  readonly item: Place;
  /** Where it is held, from its top left corner. */
  readonly grip: Point;
  /** The same, in fractions of its item. */
  readonly gripInItem: Point;
  readonly hadNoSelection = getSelection()?.type !== "Range";
  readonly #inside: string;

  constructor(element: Element, { x, y }: Point) {
    this.held = new Place(element);
    this.item = new Place(itemOf(element));
    this.grip = { x: x - this.held.oldBox.x, y: y - this.held.oldBox.y };
    const box = this.item.oldBox;
    const fraction = (part: number, whole: number): number => Math.min(0.95, Math.max(0.05, part / (whole || 1)));
    this.gripInItem = { x: fraction(x - box.x, box.width), y: fraction(y - box.y, box.height) };
    this.#inside = insideOf(element);
  }

  /** As a map that was panned, a canvas that was drawn on, or a slider. */
  get changedInside(): boolean {
    const { now } = this.held;
    return now !== undefined && insideOf(now) !== this.#inside;
  }
}

function insideOf(element: Element): string {
  const { x, y } = scrollOf([element, ...allElements(element)]);
  const selected = element.matches(":read-write") ? String(getSelection()) : "";
  // Canvases are often stacked, and the top one only takes the input.
  const drawn = element instanceof HTMLCanvasElement ? [...(element.parentElement?.children ?? [])] : [];
  const layers = drawn.filter((layer) => layer instanceof HTMLCanvasElement).map(pictureOf);
  return `${x} ${y} ${selected} ${layers} ${likenessOf(element)}`;
}

export function landing(
  source: Source | undefined,
  destination: Destination | undefined,
  distance: Point | null,
  pageChanged: boolean,
): Landing {
  const seen = destination ? atDestination(source, destination) : source && distance && afterDistance(source, distance);
  if (seen) return seen;
  if (source?.held.hasMoved || source?.item.isRefiled) return { kind: "astray", note: whereabouts(source) };
  const ends = [source?.held.now, destination?.place.now].flatMap((end) => (end ? [end, ...allElements(end)] : []));
  if (ends.some((part) => part instanceof HTMLCanvasElement && !pictureOf(part))) {
    return { kind: "unclear", note: "The canvas is blank or cannot be read. Take a screenshot." };
  }
  return pageChanged ? { kind: "unclear", note: "It is where it was, though the page changed." } : { kind: "still" };
}

function atDestination(source: Source | undefined, to: Destination): Landing | undefined {
  const [item, held, element] = [source?.item.now, source?.held.now, to.place.now];
  const moved = source !== undefined && (source.held.hasMoved || source.item.isRefiled);
  if (source && !held) {
    return { kind: to.side ? "unclear" : "landed", note: "It is no longer shown." };
  }
  if (to.side) {
    const neighbour = element && neighbourOf(element, to.side);
    const isCopy =
      neighbour && !source?.item.isRefiled && !to.neighbours.has(neighbour) && to.place.parent?.isConnected;
    return neighbour && ((moved && encloses(neighbour, held ?? null)) || isCopy) ? LANDED : undefined;
  }
  if (source && moved && item && held && (to.isPeer ? tookPlace(source, item, to) : liesOn(source, held, to)))
    return LANDED;
  if (source?.item.isRefiled) return undefined;
  // The source stays, and the destination gets a copy, a link or a stroke.
  const received = to.zone.textContent !== to.contents || (element && likenessOf(element) !== to.likeness);
  return received && (!moved || to.zone.textContent !== to.contents) ? LANDED : undefined;
}

function tookPlace(source: Source, item: Element, { place }: Destination): boolean {
  const other = place.now;
  if (other && encloses(other, item)) return true;
  if (isWithin(middleOf(place.oldBox), item.getBoundingClientRect()) && source.item.parent !== place.parent)
    return true;
  if (source.item.parent === place.parent && source.item.isRefiled) return rowOf(item).indexOf(item) === place.index;
  if (other && source.item.isRefiled) return [neighbourOf(other, "before"), neighbourOf(other, "after")].includes(item);
  return isWithin(middleOf(place.oldBox), item.getBoundingClientRect());
}

function liesOn(source: Source, held: Element, { place, zone, offset, exact }: Destination): boolean {
  const [box, target] = [held.getBoundingClientRect(), place.now?.getBoundingClientRect() ?? place.oldBox];
  const spot = { x: target.x + offset.x, y: target.y + offset.y };
  const isOnSpot = isWithin(
    spot,
    new DOMRect(box.x - SLACK, box.y - SLACK, box.width + 2 * SLACK, box.height + 2 * SLACK),
  );
  if (exact) return isOnSpot;
  const isFiled =
    (source.item.isRefiled || source.held.isRefiled) && (encloses(zone, held) || encloses(place.now ?? zone, held));
  return isFiled || isWithin(spot, box) || isWithin(middleOf(box), target);
}

function afterDistance(source: Source, distance: Point): Landing | undefined {
  const [old, box] = [source.held.oldBox, source.held.now?.getBoundingClientRect()];
  if (!box) return { kind: "unclear", note: "It is no longer shown." };
  if (!source.held.hasMoved) return source.changedInside ? LANDED : undefined;
  // When an element is resized, only the edge that is held follows.
  const follows = (wanted: number, ...shifts: number[]): boolean =>
    shifts.some((shift) => Math.abs(shift - wanted) <= Math.min(SLACK, Math.max(2, Math.abs(wanted) / 2)));
  const isThere =
    follows(distance.x, box.left - old.left, box.right - old.right) &&
    follows(distance.y, box.top - old.top, box.bottom - old.bottom);
  const end = { x: old.x + source.grip.x + distance.x, y: old.y + source.grip.y + distance.y };
  const item = source.item.now;
  return isThere || (item && source.item.isRefiled && isWithin(end, item.getBoundingClientRect())) ? LANDED : undefined;
}

function whereabouts({ held, item }: Source): string {
  const [old, box, now] = [held.oldBox, held.now?.getBoundingClientRect(), item.now];
  if (!box || !now) return "It is no longer shown.";
  const [before, after, parent] = [neighbourOf(now, "before"), neighbourOf(now, "after"), parentOf(now)];
  const quote = (element: Element): string => JSON.stringify(clip(textOf(element), 40));
  if (item.isRefiled && parent) {
    const where = before ? `after ${quote(before)}` : after ? `before ${quote(after)}` : `in ${describe(parent)}`;
    return `It landed elsewhere, ${where}.`;
  }
  const [x, y, width, height] = (["x", "y", "width", "height"] as const).map((key) => Math.round(box[key] - old[key]));
  return `It did not end where asked: it moved by ${x},${y}${width || height ? `, and grew by ${width},${height}` : ""}.`;
}
