// Lays the picking overlay over the page. It is a frame of the extension's own, so the page gets none of its input
// and cannot read it.

import { closest, elementAt, focusedElement, shadowOf } from "../dom.ts";
import { topModal } from "../modal.ts";

const UPKEEP_MS = 100;
const KEY_EVENTS = ["keydown", "keypress", "keyup", "beforeinput", "paste"];
const STYLE = `all:initial;position:fixed;inset:0;width:100%;height:100%;visibility:visible;pointer-events:auto;
  color-scheme:light dark`;

let cover: { frame: HTMLIFrameElement; lift(): void } | undefined;

/** Looks at the page as if the overlay were not there. */
export function beneathCover<T>(look: () => T): T {
  cover?.frame.style.setProperty("pointer-events", "none");
  try {
    return look();
  } finally {
    cover?.frame.style.setProperty("pointer-events", "auto");
  }
}

/** Everything outside a modal dialog is inert, and a scripted dialog takes back any focus that leaves it. */
function seatFor(focused: Element | null): Element {
  const dialog = closest(focused, "[aria-modal=true],[role=dialog],[role=alertdialog],[role=menu],[role=listbox]");
  const isOpen = dialog?.checkVisibility() && !shadowOf(dialog);
  return beneathCover(topModal) ?? (dialog && isOpen ? dialog : document.documentElement);
}

export function layCover(url: string): void {
  liftCover();
  let focused = focusedElement();
  // A custom element would let the page that defines it into the shadow root.
  const host = document.createElement("div");
  host.style.cssText = "display:contents!important";
  const frame = Object.assign(document.createElement("iframe"), { src: url, popover: "manual", title: "Point at it" });
  frame.style.cssText = STYLE;
  // Otherwise a page with a Cross-Origin-Embedder-Policy would not load it.
  frame.toggleAttribute("credentialless");
  host.attachShadow({ mode: "closed" }).append(frame);
  seatFor(focused).append(host);
  frame.style.zoom = String(1 / frame.currentCSSZoom);
  frame.showPopover();

  const keepOnTop = (): void => {
    // A reload of the extension leaves this script running, with nobody to take the overlay away.
    if (!chrome.runtime?.id || !host.isConnected) return void lift();
    const hasLostFocus = document.hasFocus() && focusedElement() !== frame;
    if (hasLostFocus && focusedElement() !== document.body) focused = focusedElement();
    // A scripted dialog makes its siblings inert as it opens.
    host.inert = false;
    const seat = seatFor(focused);
    // Unlike append, moveBefore does not load the frame anew.
    if (host.parentNode !== seat) seat.moveBefore(host, null);
    const spots = [0.02, 0.5, 0.98].flatMap((x, _, all) =>
      all.map((y) => [x * frame.clientWidth, y * frame.clientHeight]),
    );
    if (spots.some(([x = 0, y = 0]) => elementAt(x, y) !== frame)) {
      frame.togglePopover(false);
      frame.showPopover();
    }
    if (hasLostFocus) frame.focus();
  };
  const lifted = new AbortController();
  const options = { capture: true, signal: lifted.signal };
  const upkeep = setInterval(keepOnTop, UPKEEP_MS);
  const lift = (): void => {
    if (lifted.signal.aborted) return;
    lifted.abort();
    clearInterval(upkeep);
    host.remove();
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    cover = undefined;
  };
  // These are for the moment in which the page has taken the focus back.
  const swallow = (event: Event): void => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    frame.focus();
  };
  for (const type of KEY_EVENTS) addEventListener(type, swallow, options);
  addEventListener("focusin", () => setTimeout(() => lifted.signal.aborted || keepOnTop()), options);
  // The overlay's only message says that it has lost the worker.
  addEventListener("message", ({ source }) => source && source === frame.contentWindow && lift(), options);
  cover = { frame, lift };
  frame.focus();
}

export function liftCover(): void {
  cover?.lift();
}
