// Watches a press arrive. The page can change between aiming and pressing; a press on anything else is swallowed.

import { apart, centreOf, reaches } from "./aim.ts";
import { elementAt, isVisible, lineage } from "./dom.ts";

/**
 * hit: the element got the press. blocked: something else would have, and nothing did.
 * slipped: the element got the press but moved away before the release. unseen: no press came to this frame.
 * redrawn: a copy took the element's place before the release, and no click came of it.
 */
export type Verdict = "hit" | "blocked" | "slipped" | "redrawn" | "unseen";

/** How far a drag of the browser's own kind, with a payload, has come. */
export type DragState = "none" | "started" | "dropped";

const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const LIFETIME_MS = 5000;

let verdict: Verdict = "unseen";
let hovered = false;
let dragging: DragState = "none";
let armed = new AbortController();

export function arm(element: Element): void {
  disarm();
  armed = new AbortController();
  // The step may be cancelled before it disarms us, and the user's own clicks must not be swallowed for long.
  const signal = AbortSignal.any([armed.signal, AbortSignal.timeout(LIFETIME_MS)]);
  const isOnTarget = (event: MouseEvent): boolean => reaches(element, elementAt(event.clientX, event.clientY));
  const isOnCopy = ({ clientX, clientY }: MouseEvent): boolean =>
    lineage(elementAt(clientX, clientY)).some(
      ({ localName, textContent }) => localName === element.localName && textContent === element.textContent,
    );
  let pressedAt = centreOf(element);
  let clicked = false;

  const judge = (event: Event): void => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (verdict === "unseen") {
      verdict = isOnTarget(event) ? "hit" : "blocked";
      pressedAt = centreOf(element);
    } else if (verdict === "hit" && event.type === "pointerup" && event.detail < 2) {
      if (isVisible(element) && apart(pressedAt, centreOf(element)) && !isOnTarget(event)) verdict = "slipped";
      else if (!element.isConnected && !clicked && isOnCopy(event)) verdict = "redrawn";
    } else if (/click/.test(event.type)) {
      clicked = true;
      if (verdict === "redrawn" && isOnCopy(event)) verdict = "hit";
    }
    if (verdict === "blocked") {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  for (const type of EVENTS) addEventListener(type, judge, { capture: true, signal });
  const noteHover = (event: MouseEvent): void => {
    hovered = isOnTarget(event);
  };
  addEventListener("pointermove", noteHover, { capture: true, signal });
}

export function watchDrag(): void {
  dragging = "none";
  const options = { capture: true, once: true, signal: AbortSignal.timeout(LIFETIME_MS * 2) };
  const start = (event: Event): void => {
    // The page's own listeners, which may cancel the drag, have yet to run.
    setTimeout(() => {
      if (!event.defaultPrevented && dragging === "none") dragging = "started";
    });
  };
  const drop = (): void => {
    dragging = "dropped";
  };
  addEventListener("dragstart", start, options);
  addEventListener("drop", drop, options);
}

export async function dragState(): Promise<DragState> {
  await new Promise((resolve) => setTimeout(resolve));
  return dragging;
}

/** Whether the pointer's last move ended on the element. */
export function isHovered(): boolean {
  return hovered;
}

export function disarm(): Verdict {
  const last = verdict;
  armed.abort();
  verdict = "unseen";
  hovered = false;
  return last;
}
