// Finds the lists that have more rows than the page has drawn, by their layout alone.

import { isPlaceholder } from "./glance.ts";
import { hasScrollBar, isPage, overflows, pageScroller, parentOf } from "./scroll.ts";

/** Rows that lie under one another in something that scrolls. */
export interface List {
  scroller: Element;
  holder: Element;
  /** It keeps blank room for rows that it draws only when they come into view. Otherwise it may be a feed. */
  isWindowed: boolean;
  /** For a list that is not windowed and whose rows are known: all of them, in order, whatever their layout. */
  rows?(): Element[];
}

/** A stretch of the window's height. */
interface Band {
  top: number;
  bottom: number;
}

export interface DrawnRow extends Band {
  element: Element;
  left: number;
  text: string;
}

const MIN_WINDOWED_ROWS = 2;
const MIN_FEED_ROWS = 5;
/** Less blank room than this, in pixels, is only padding. */
const MIN_ROOM = 120;
const MEDIA = "img, svg, video, canvas, iframe, input, textarea, select";
const NOT_A_LIST = "nav, footer, select, svg, pre, [role=navigation], [role=listbox], [role=menu], [contenteditable]";
const PROSE = /^(P|H[1-6]|PRE|DT|DD|SECTION)$/;

/** At most one list for each thing that scrolls. `elements` are all of the page's, with those in shadow roots. */
export function findLists(elements: Element[]): List[] {
  const holders = Map.groupBy(elements.filter(mayHoldRows), nearestScroller());
  return [...holders].flatMap(([scroller, inside]) => (overflows(scroller) && listIn(scroller, inside)) || []);
}

function mayHoldRows(element: Element): boolean {
  return element.childElementCount >= MIN_WINDOWED_ROWS && !(element instanceof HTMLFormElement);
}

function listIn(scroller: Element, candidates: Element[]): List | undefined {
  const rooms = blankRooms(scroller);
  const view = viewOf(scroller);
  const screen = view.bottom - view.top;
  const end = view.top - scroller.scrollTop + scroller.scrollHeight;
  const isNearEnd = (bottom: number): boolean => end - bottom < screen * 1.5;
  let best: { list: List; size: number } | undefined;
  for (const holder of candidates) {
    if (rooms.length === 0 && (holder.childElementCount < MIN_FEED_ROWS || !isNearEnd(reachOf(holder)))) continue;
    const rows = drawnRows(holder);
    const [first, last] = [rows[0], rows.at(-1)];
    if (!first || !last || last.top < first.bottom - 1 || holder.closest(NOT_A_LIST)) continue;
    const kinds = Map.groupBy(rows, ({ element }) => element.tagName);
    const [kind, alike] = [...kinds].reduce((a, b) => (b[1].length > a[1].length ? b : a));
    const height = alike.reduce((sum, row) => sum + row.bottom - row.top, 0);
    const hasRoom = rooms.some((room) => rows.some((row) => touches(room, row)));
    // A list that draws what is in view fills much of the view, and a row is less than the room that it is drawn in.
    const fits = alike.every((row) => rooms.every((room) => room.top < row.top || room.bottom > row.bottom));
    const isWindowed = hasRoom && fits && alike.length >= MIN_WINDOWED_ROWS && last.bottom - first.top > screen / 3;
    const isRunningText = getComputedStyle(first.element).display === "inline" && hasOwnText(holder);
    const isProse = (PROSE.test(kind) || isRunningText) && holder.role !== "feed";
    const mayBeFeed = alike.length >= MIN_FEED_ROWS && !isProse && isNearEnd(last.bottom);
    if (!isWindowed && !(mayBeFeed && hasScrollBar(scroller))) continue;
    if (
      !isWindowed &&
      holder.role !== "feed" &&
      (isFrameOfPage(alike, height) || isFootOfPage(alike, height, scroller))
    )
      continue;
    const size = alike.length * height * boxOf(first.element).width;
    const wins = !best || (isWindowed === best.list.isWindowed ? size > best.size : isWindowed);
    if (wins) best = { list: { scroller, holder, isWindowed }, size };
  }
  return best?.list;
}

/** How far down an element's rows may go, overflowing ones too. */
function reachOf(holder: Element): number {
  const { top, bottom } = boxOf(holder);
  return Math.max(bottom, top + holder.scrollHeight, boxOf(holder.lastElementChild ?? holder).bottom);
}

/** A header, a body and a footer are no rows: each has a name of its own, and one is nearly all of the page. */
function isFrameOfPage(parts: DrawnRow[], height: number): boolean {
  const namesakes = Map.groupBy(parts, ({ element }) => element.getAttribute("class")?.split(" ")[0]);
  return (
    namesakes.values().every(({ length }) => length < MIN_FEED_ROWS / 2) &&
    parts.some(({ top, bottom }) => bottom - top > height * 0.8)
  );
}

/** A few bare links under a long page are its tags or its "see also". */
function isFootOfPage(rows: DrawnRow[], height: number, scroller: Element): boolean {
  const isBareLink = ({ element, text }: DrawnRow): boolean =>
    Element.prototype.querySelector.call(element, "a[href]")?.textContent.trim() === text;
  return height < scroller.scrollHeight / 20 && rows.every(isBareLink);
}

/** The rows that show something, in the order of the screen: a list that recycles its rows has them in any order. */
export function drawnRows(holder: Element): DrawnRow[] {
  const rows: DrawnRow[] = [];
  for (const element of childrenOf(holder)) {
    const { top, bottom, left } = boxOf(element);
    if (bottom <= top || !showsSomething(element)) continue;
    const { position, visibility } = getComputedStyle(element);
    if (position === "sticky" || position === "fixed" || visibility !== "visible") continue;
    rows.push({ element, top, bottom, left, text: textOf(element) });
  }
  return rows.sort((a, b) => (Math.abs(a.top - b.top) > 1 ? a.top - b.top : a.left - b.left));
}

export function boxOf(element: Element): DOMRect {
  const box = Element.prototype.getBoundingClientRect.call(element);
  if (box.height > 0 || getComputedStyle(element).display !== "contents") return box;
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/** Whether blank room lies just above or just below a row. */
export function hasRoomBeside(scroller: Element, row: Band, side: "above" | "below"): boolean {
  return blankRooms(scroller).some((room) => touches(room, row) && room.top < row.top === (side === "above"));
}

function touches(room: Band, row: Band): boolean {
  return Math.abs(room.top - row.bottom) < MIN_ROOM || Math.abs(room.bottom - row.top) < MIN_ROOM;
}

/** The stretches of a scroller's whole length in which nothing is drawn. */
function blankRooms(scroller: Element): Band[] {
  const least = scroller === pageScroller() ? innerHeight / 2 : MIN_ROOM;
  const filled: Band[] = [];
  const stack = childrenOf(scroller);
  for (let element = stack.pop(); element; element = stack.pop()) {
    const { display, position } = getComputedStyle(element);
    if (display === "none" || position === "fixed") continue;
    if (element instanceof HTMLFormElement) {
      for (const child of childrenOf(element)) stack.push(child);
      continue;
    }
    const box = element.getBoundingClientRect();
    const isSmall = box.height > 0 && box.height < least && element.scrollHeight < least;
    if (element.matches(MEDIA) || isPane(element) || (!isSmall && hasOwnText(element))) filled.push(box);
    else if (!isSmall || element.shadowRoot || element instanceof HTMLSlotElement)
      for (const child of childrenOf(element)) stack.push(child);
    else if (showsSomething(element)) filled.push(box);
  }
  let reached = viewOf(scroller).top - scroller.scrollTop;
  const end = reached + scroller.scrollHeight;
  const rooms: Band[] = [];
  for (const { top, bottom } of [...filled.sort((a, b) => a.top - b.top), { top: end, bottom: end }]) {
    if (top - reached >= least) rooms.push({ top: reached, bottom: top });
    reached = Math.max(reached, bottom);
  }
  return rooms;
}

export function showsSomething(element: Element): boolean {
  const text = textOf(element);
  return text === "" ? Element.prototype.querySelector.call(element, "img") !== null : !isPlaceholder(text);
}

export function textOf(element: Element): string {
  return Reflect.get(Node.prototype, "textContent", element)?.trim() ?? "";
}

function hasOwnText(element: Element): boolean {
  return [...element.childNodes].some((node) => node instanceof Text && node.data.trim() !== "");
}

function childrenOf(element: Element): Element[] {
  if (element instanceof HTMLSlotElement) return element.assignedElements({ flatten: true });
  // A form's fields shadow its properties.
  if (element instanceof HTMLFormElement) return [...Reflect.get(Element.prototype, "children", element)];
  return [...element.children, ...(element.shadowRoot?.children ?? [])];
}

/** The part of the window through which a scroller shows its content. */
export function viewOf(scroller: Element): Band {
  if (scroller === pageScroller()) return { top: 0, bottom: innerHeight };
  const top = scroller.getBoundingClientRect().top + scroller.clientTop;
  return { top, bottom: top + scroller.clientHeight };
}

function isPane(element: Element): boolean {
  if (isPage(element) || !overflows(element)) return false;
  // A list that draws its own scroll bar hides its overflow.
  const isLong = element.scrollHeight > element.clientHeight * 2;
  return hasScrollBar(element) || (isLong && getComputedStyle(element).overflowY === "hidden");
}

/** Returns a function that remembers, since most elements share their ancestors. */
function nearestScroller(): (element: Element) => Element {
  const known = new Map<Element, Element>();
  return (element) => {
    const path: Element[] = [];
    let at: Element | null = element;
    for (; at && !known.has(at) && !isPane(at); at = parentOf(at)) path.push(at);
    const scroller = at ? (known.get(at) ?? at) : pageScroller();
    for (const passed of path) known.set(passed, scroller);
    return scroller;
  };
}
