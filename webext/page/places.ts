// Where an element stands, on the page and in its list, in terms that outlast scrolling and redrawing.
import { allElements, isVisible, lineage, parentOf } from "./dom.ts";
import { middleOf, type Point } from "./spots.ts";

export type Side = "before" | "after";

const ITEMS = "li,tr,[draggable=true],[role=listitem],[role=row],[role=option],[role=treeitem],[role=tab]";
const MAX_DEPTH = 6;

export function areAlike(a: Element, b: Element): boolean {
  return a.localName === b.localName && a.classList[0] === b.classList[0];
}

/** The card, row or entry that the element is, or is a handle or a caption of. */
export function itemOf(element: Element): Element {
  const around = lineage(element).take(MAX_DEPTH).toArray();
  const repeats = (at: Element): boolean =>
    !at.matches("td,[role=gridcell],[role=cell]") &&
    getComputedStyle(at).display !== "inline" &&
    [at.previousElementSibling, at.nextElementSibling].some((other) => other && areAlike(at, other));
  const marked = around.find((at) => at.matches(ITEMS) || (at.classList.length > 0 && (repeats(at) || isLoneCard(at))));
  return marked ?? around.find(repeats) ?? element;
}

/** A painted box that ends a list with room for more. If it is alone there, its column would pass for the item. */
function isLoneCard(element: Element): boolean {
  const list = element.parentElement;
  if (!list || element.nextElementSibling) return false;
  const [box, room] = [element.getBoundingClientRect(), list.getBoundingClientRect()];
  const { backgroundColor, borderTopWidth, boxShadow } = getComputedStyle(element);
  const isPainted = backgroundColor !== "rgba(0, 0, 0, 0)" || borderTopWidth !== "0px" || boxShadow !== "none";
  return isPainted && box.width > room.width * 0.75 && room.bottom - box.bottom > box.top - room.top + box.height;
}

/** The item's list as a person reads it. Some lists are ordered by transforms alone. */
export function rowOf(item: Element): Element[] {
  const sign = getComputedStyle(item).direction === "rtl" ? -1 : 1;
  return [...(item.parentElement?.children ?? [item])]
    .filter(isVisible)
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .sort((a, b) => (areLevel(a.box, b.box) ? sign * (a.box.x - b.box.x) : a.box.y - b.box.y))
    .map(({ element }) => element);
}

function areLevel(a: DOMRect, b: DOMRect): boolean {
  const [one, other] = [middleOf(a), middleOf(b)];
  const shareHeight = Math.abs(one.y - other.y) < Math.max(a.height, b.height) / 2;
  return shareHeight && Math.abs(one.x - other.x) >= Math.min(a.width, b.width) / 2;
}

export function neighbourOf(item: Element, side: Side): Element | undefined {
  const row = rowOf(item);
  return row[row.indexOf(item) + (side === "before" ? -1 : 1)];
}

/** One step along the item's list. */
export function directionOf(item: Element): Point {
  const box = item.getBoundingClientRect();
  const runsAcross = rowOf(item).some((other) => other !== item && areLevel(box, other.getBoundingClientRect()));
  return runsAcross ? { x: getComputedStyle(item).direction === "rtl" ? -1 : 1, y: 0 } : { x: 0, y: 1 };
}

/** How far the panes have been scrolled, in all. */
export function scrollOf(panes: Element[]): Point {
  return panes.reduce(({ x, y }, pane) => ({ x: x + pane.scrollLeft, y: y + pane.scrollTop }), { x: 0, y: 0 });
}

/** The panes whose scrolling moves the element. */
export function panesAround(element: Element): Element[] {
  const around = lineage(element).toArray();
  const pinned = around.findIndex((at) => getComputedStyle(at).position === "fixed");
  return around.slice(1, pinned < 0 ? undefined : pinned + 1);
}

/** An element as it was before a drag. */
export class Place {
  readonly parent: Element | null;
  readonly index: number;
  readonly text: string;
  readonly #element: Element;
  readonly #twins: Set<Element>;
  readonly #panes: Element[];
  readonly #box: DOMRect;
  readonly #scroll: Point;

  constructor(element: Element) {
    this.#element = element;
    this.parent = parentOf(element);
    this.index = rowOf(element).indexOf(element);
    this.text = element.textContent;
    this.#twins = new Set(this.#lookAlikes());
    this.#panes = panesAround(element);
    this.#box = element.getBoundingClientRect();
    this.#scroll = scrollOf(this.#panes);
  }

  /** The element, or the one that the page has drawn in its stead. A list with no keys swaps its elements' texts. */
  get now(): Element | undefined {
    const element = this.#element;
    const isShown = element.isConnected && isVisible(element);
    if (isShown && element.textContent === this.text) return element;
    return this.#lookAlikes().find((other) => !this.#twins.has(other)) ?? (isShown ? element : undefined);
  }

  /** Where the box that it had lies in the viewport now. */
  get oldBox(): DOMRect {
    const { x, y, width, height } = this.#box;
    const scroll = scrollOf(this.#panes);
    return new DOMRect(x + this.#scroll.x - scroll.x, y + this.#scroll.y - scroll.y, width, height);
  }

  /** Whether it has another parent, or another rank in its list. */
  get isRefiled(): boolean {
    const { now } = this;
    if (!now) return true;
    return this.parent?.isConnected
      ? parentOf(now) !== this.parent || rowOf(now).indexOf(now) !== this.index
      : this.hasMoved;
  }

  get hasMoved(): boolean {
    const [old, box] = [this.oldBox, this.now?.getBoundingClientRect()];
    return !box || (["left", "top", "right", "bottom"] as const).some((edge) => Math.abs(box[edge] - old[edge]) >= 1);
  }

  #lookAlikes(): Element[] {
    return allElements().filter(
      (other) => areAlike(other, this.#element) && other.textContent === this.text && isVisible(other),
    );
  }
}
