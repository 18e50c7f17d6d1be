/** Where in the window the end of a feed is put: high enough that most of the window asks for new items. */
const RESTING_HEIGHT = 0.25;

/** Whether the element is in something that scrolls. */
export function canScroll(element: Element): boolean {
  const scroller = scrollerOf(element);
  return scroller.scrollHeight > scroller.clientHeight + 1;
}

/**
 * Scrolls down until the element's end is near the top. A feed that has not drawn its next items yet is not moved
 * by a second call, so however slow it is, none is skipped.
 */
export function scrollPast(element: Element, scroller = scrollerOf(element)): void {
  const top = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  const distance =
    element.getBoundingClientRect().bottom - top - Math.min(scroller.clientHeight, innerHeight) * RESTING_HEIGHT;
  if (distance > 1) scroller.scrollBy({ top: distance, behavior: "instant" });
}

/** Waits until the page has had its chance to answer a scroll. */
export function nextPaint(): Promise<void> {
  return new Promise((resolve) => {
    // Observers run after a frame's animation callbacks, so a task queued from one comes after them.
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 200);
  });
}

export function scrollerOf(element: Element): Element {
  for (let pane = element.parentElement; pane && pane !== document.body; pane = pane.parentElement) {
    if (pane.scrollHeight > pane.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(pane).overflowY)) return pane;
  }
  return document.scrollingElement ?? document.documentElement;
}
