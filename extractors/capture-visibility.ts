// Decides what a person could read: what is on the screen, and what one click on a tab or a disclosure would show.
import { CELL } from "./capture-style.ts";

/**
 * "collapsed" is folded away but kept. "textless" hides its own text, though a child may show again.
 * "verbatim" is kept with everything inside it, unexamined.
 */
export type Sight = "shown" | "collapsed" | "textless" | "verbatim" | "hidden";

/** Metadata, and the MathML that typesetters hide beside their picture of a formula. */
const VERBATIM = "head, math, .katex-mathml, mjx-assistive-mml, [class*='mathml']";
const PANEL = [
  "[role=tabpanel]",
  "[hidden=until-found]",
  "[class*='tab-pane' i]",
  "[class*='tabpanel' i]",
  "[class*='tabbed-block']",
  "[class*='tab-content' i]",
  "[class*='tab-content' i] > *",
].join();
const MAX_ICON_LABEL = 40;
const NOT_CONTENT = "nav, header, [role=navigation], [role=menu], [role=listbox], [role=dialog], dialog";

export function sightOf(document: Document): (element: Element) => Sight {
  const togglers = document.querySelectorAll("[role=tab][aria-controls], [aria-expanded=false][aria-controls]");
  const controlled = new Set([...togglers].flatMap((toggler) => toggler.getAttribute("aria-controls")?.split(" ")));
  const { matches, closest } = Element.prototype;
  const isPanel = (element: Element): boolean =>
    (controlled.has(element.id) || matches.call(element, PANEL)) && !closest.call(element, NOT_CONTENT);

  return (element) => {
    if (element instanceof HTMLHtmlElement || element instanceof HTMLBodyElement) return "shown";
    const style = getComputedStyle(element);
    if (style.display === "none" || style.contentVisibility === "hidden" || isOutOfSight(element, style)) {
      if (matches.call(element, VERBATIM)) return "verbatim";
      if (style.display !== "none" && namesIconInCell(element)) return "verbatim";
      return isPanel(element) ? "collapsed" : "hidden";
    }
    if (element.localName === "math") return "verbatim";
    if (style.visibility !== "visible") return closest.call(element, PANEL) ? "collapsed" : "textless";
    return "shown";
  };
}

function isOutOfSight(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.opacity === "0" && !fadesIn(element, style)) return true;
  const { position, overflowY } = style;
  const positioned = position === "absolute" || position === "fixed";
  const clips = overflowY === "hidden" || overflowY === "clip";
  if ((!positioned && !clips) || element.getClientRects().length === 0) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (clips && Math.min(width, height) <= 1 && style.display !== "inline") return true;
  return positioned && (right + scrollX < -500 || (bottom + scrollY < -500 && Number.parseFloat(style.top) < 0));
}

/** A table's ticks and crosses often have their words beside them, for screen readers alone. */
function namesIconInCell(element: Element): boolean {
  if (element instanceof HTMLFormElement || element.firstElementChild) return false;
  const label = element.textContent?.trim() ?? "";
  const cell = label && label.length <= MAX_ICON_LABEL ? element.closest(CELL) : null;
  return cell?.textContent?.trim() === label && cell.querySelector("svg, img, i") !== null;
}

/** Whether the text directly inside a shown element can be made out. */
export function isLegible(element: Element): boolean {
  const style = getComputedStyle(element);
  // Gradient headings are transparent too, and painted by their background.
  const transparent = style.color === "rgba(0, 0, 0, 0)" && style.backgroundClip !== "text";
  return !transparent && !(Number.parseFloat(style.fontSize) < 2);
}

/** Content that fades in on scrolling never gets its cue in a background tab. Script libraries start it off displaced. */
function fadesIn(element: Element, style: CSSStyleDeclaration): boolean {
  const own = element instanceof HTMLElement ? element.style : undefined;
  const scripted = own?.opacity === "0" && Boolean(own.transform || own.translate || own.willChange);
  return scripted || style.transitionDuration !== "0s" || style.animationName !== "none";
}
