// What scrolls, and how far to scroll it.
import { nextFrame } from "./next-frame.ts";

/** Where in the window the end of a feed is put: high enough that most of the window asks for new items. */
const RESTING_HEIGHT = 0.25;

/** Whether the element is in something that scrolls. */
export function canScroll(element: Element): boolean {
  return overflows(scrollerOf(element.parentElement));
}

/**
 * Scrolls down until the element's end is near the top. A feed that has not drawn its next items yet is not moved
 * by a second call, so however slow it is, none is skipped.
 */
export function scrollPast(element: Element, scroller = scrollerOf(element.parentElement)): void {
  const top = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  const distance =
    element.getBoundingClientRect().bottom - top - Math.min(scroller.clientHeight, innerHeight) * RESTING_HEIGHT;
  if (distance <= 1) return;
  const before = scroller.scrollTop;
  scroller.scrollBy({ top: distance, behavior: "instant" });
  // A hidden page hears of a scroll only with its next frame, which in Firefox is up to a second away.
  if (!document.hidden || scroller.scrollTop === before) return;
  const isWindow = scroller === document.scrollingElement;
  (isWindow ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: isWindow }));
}

/** Waits until the page has had its chance to answer a scroll. */
export async function nextPaint(): Promise<void> {
  await nextFrame(200);
  // Observers run after a frame's animation callbacks, so a task queued from one comes after them.
  await new Promise((resolve) => setTimeout(resolve));
}

export function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** Whether the content is taller than the element, by more than `slack` pixels. */
export function overflows(element: Element, slack = 1): boolean {
  return element.clientHeight > slack && element.scrollHeight > element.clientHeight + slack;
}

export function hasScrollBar(element: Element): boolean {
  return element === pageScroller() || /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/** The body's overflow passes to the window, unless the root has one of its own. */
export function isPage(element: Element): boolean {
  if (element === pageScroller() || element === document.documentElement) return true;
  return element === document.body && getComputedStyle(document.documentElement).overflowY === "visible";
}

/** The nearest pane that scrolls, from the element itself outwards, or else the page. */
export function scrollerOf(element: Element | null, slack = 1): Element {
  for (let pane = element; pane; pane = parentOf(pane)) {
    if (!isPage(pane) && overflows(pane, slack) && hasScrollBar(pane)) return pane;
  }
  return pageScroller();
}

/** Through slots and shadow roots. A form's fields shadow its properties. */
export function parentOf(element: Element): Element | null {
  const parent: Node | null = Reflect.get(Node.prototype, "parentNode", element);
  if (parent instanceof ShadowRoot) return parent.host;
  return Reflect.get(Element.prototype, "assignedSlot", element) ?? (parent instanceof Element ? parent : null);
}
