// Watches a click arrive. The page can change between aiming and pressing; a press on anything else is swallowed.

import { nextFrame } from "../../extractors/next-frame.ts";
import { apart, centreOf, reaches } from "./aim.ts";
import { elementAt, isVisible, knownRoots, lineage, shadowOf } from "./dom.ts";
import type { Point } from "./spots.ts";

/**
 * hit: the element got the click, or the page answered the press itself, as a menu does.
 * blocked: something else would have got the press, and nothing did. unseen: no press came to this frame.
 * slipped: the element got the press but was elsewhere by the release.
 * redrawn: a copy took the element's place before the release, and no click came of it.
 * pressed: only the part under the pointer was replaced, and no click came of it.
 */
export type Verdict = "hit" | "blocked" | "slipped" | "redrawn" | "pressed" | "unseen";

const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const LIFETIME_MS = 5000;

let verdict: Verdict = "unseen";
let guarded: Element | undefined;
let hovered = false;
let armed = new AbortController();

function wentTo(element: Element, event: MouseEvent): boolean {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return false;
  // An event from inside a closed root seems to come from its host.
  return reaches(element, target) || (shadowOf(target) !== null && isUnder(element, event));
}

function isUnder(element: Element, { x, y }: Point): boolean {
  return reaches(element, elementAt(x, y));
}

function isOnCopy(element: Element, { x, y }: Point): boolean {
  return lineage(elementAt(x, y)).some(
    ({ localName, textContent }) => localName === element.localName && textContent === element.textContent,
  );
}

export function arm(element: Element): void {
  disarm();
  armed = new AbortController();
  guarded = element;
  // The step may be cancelled before it disarms us, and the user's own clicks must not be swallowed for long.
  const signal = AbortSignal.any([armed.signal, AbortSignal.timeout(LIFETIME_MS)]);
  let pressedAt = centreOf(element);
  let pressedPart: Element | null = null;
  let released = false;
  let reacted = false;
  let captured = false;
  let clicked = false;
  const reactions = new MutationObserver(() => {
    reacted = true;
  });
  signal.addEventListener("abort", () => reactions.disconnect());

  /** The verdict if no click follows this release. */
  const withoutClick = (event: MouseEvent): Verdict => {
    if (!element.isConnected) return isOnCopy(element, event) ? "redrawn" : "hit";
    if (isUnder(element, event) || wentTo(element, event)) return pressedPart?.isConnected ? "hit" : "pressed";
    if (!reacted) return "slipped";
    return isVisible(element) && apart(pressedAt, centreOf(element)) ? "slipped" : "hit";
  };

  const judge = (event: Event): void => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (verdict === "unseen") {
      verdict = wentTo(element, event) ? "hit" : "blocked";
      pressedAt = centreOf(element);
      pressedPart = elementAt(event.x, event.y);
      for (const root of knownRoots()) reactions.observe(root, { subtree: true, childList: true, attributes: true });
    }
    if (verdict === "blocked") {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "pointerup" && !released) {
      released = true;
      // A context menu opens on the press.
      if (event.button !== 2) verdict = withoutClick(event);
    } else if (/click/.test(event.type)) {
      const copy = verdict === "redrawn" && isOnCopy(element, event);
      if (wentTo(element, event) || copy) verdict = "hit";
      // The click goes to what holds both the press and the release, or to what took the pointer over.
      else if (event.type === "click" && event.detail === 1 && !reacted && !captured && !clicked) verdict = "slipped";
      clicked = true;
    }
  };
  for (const type of EVENTS) addEventListener(type, judge, { capture: true, signal });
  const noteCapture = (): void => {
    captured = true;
  };
  addEventListener("gotpointercapture", noteCapture, { capture: true, signal });
  const noteHover = (event: MouseEvent): void => {
    hovered = wentTo(element, event) || isUnder(element, event);
  };
  addEventListener("pointermove", noteHover, { capture: true, signal });
}

/** Whether the pointer's last move ended on the element. */
export function isHovered(): boolean {
  return hovered;
}

/** Whether the element is still at the point once the page has drawn its answer to the pointer, such as another icon. */
export async function staysAt(point: Point): Promise<"yes" | "no" | "gone"> {
  await nextFrame();
  if (!guarded?.isConnected) return "gone";
  const hit = elementAt(point.x, point.y);
  // A picture that has yet to load takes no room, so the element flickers out from under the pointer and back.
  const flickers = hit !== null && !hit.matches(":hover,area") && hit.parentElement?.matches(":hover");
  return reaches(guarded, hit) && !flickers ? "yes" : "no";
}

export function disarm(): Verdict {
  const last = verdict;
  armed.abort();
  verdict = "unseen";
  guarded = undefined;
  hovered = false;
  return last;
}
