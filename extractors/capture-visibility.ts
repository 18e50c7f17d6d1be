// Decides what a person could read: what is on the screen, and what one click on a tab or a disclosure would show.

import { CELL } from "./capture-style.ts";
import { hasScrollBar, pageScroller, parentOf, scrollerOf } from "./scroll.ts";

/**
 * "collapsed" is folded away but kept. "textless" hides its own text, though a child may show again.
 * "verbatim" is kept with everything inside it, unexamined. "shelved" is an application's other tab, which is only named.
 */
export type Sight = "shown" | "collapsed" | "textless" | "verbatim" | "shelved" | "hidden";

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
/** Of the window's height. */
const MIN_VIEW_SHARE = 0.4;
const MAX_ICON_LABEL = 40;
const NOT_CONTENT = "nav, header, [role=navigation], [role=menu], [role=listbox], [role=dialog], dialog";

export function sightOf(document: Document): (element: Element) => Sight {
  const togglers = document.querySelectorAll("[role=tab][aria-controls], [aria-expanded=false][aria-controls]");
  const controlled = new Set([...togglers].flatMap((toggler) => toggler.getAttribute("aria-controls")?.split(" ")));
  const { matches, closest } = Element.prototype;
  const isPanel = (element: Element): boolean =>
    (controlled.has(element.id) || matches.call(element, PANEL)) && !closest.call(element, NOT_CONTENT);

  // A shut box, and what leads from it to the parts that it does not clip. Nothing else in it is seen.
  const leading = new Set<Element | null>();
  const escaped = new Set<Element>();
  const letsOut = (box: Element, style: CSSStyleDeclaration): boolean => {
    for (const part of unclipped(box, style)) {
      escaped.add(part);
      for (let at = parentOf(part); at && at !== box; at = parentOf(at)) leading.add(at);
      leading.add(box);
    }
    return leading.has(box);
  };

  return (element) => {
    if (element instanceof HTMLHtmlElement || element instanceof HTMLBodyElement) return "shown";
    if (leading.size > 0 && leading.has(parentOf(element)) && !escaped.has(element))
      return leading.has(element) ? "textless" : "hidden";
    const style = getComputedStyle(element);
    if (style.display === "none" || style.contentVisibility === "hidden" || isOutOfSight(element, style)) {
      if (matches.call(element, VERBATIM)) return "verbatim";
      if (style.display !== "none" && namesIconInCell(element)) return "verbatim";
      if (!isPanel(element)) return letsOut(element, style) ? "textless" : "hidden";
      return isViewOfApp(element, style) ? "shelved" : "collapsed";
    }
    if (element.localName === "math") return "verbatim";
    if (style.visibility === "visible") return "shown";
    const panel = closest.call(element, PANEL);
    if (!panel || (isViewOfApp(panel, getComputedStyle(panel)) && panel !== element)) return "textless";
    return isViewOfApp(element, style) ? "shelved" : "collapsed";
  };
}

/**
 * A document's tabs are variants of one passage, and flow with its text. An application's are separate documents:
 * each fills a large part of a window that does not scroll.
 */
function isViewOfApp(panel: Element, style: CSSStyleDeclaration): boolean {
  const fills =
    style.position === "absolute" || style.height === "100%" || style.flexGrow !== "0" || hasScrollBar(panel);
  const holder = panel.parentElement;
  if (!fills || !holder || document.documentElement.scrollHeight > innerHeight * 1.1) return false;
  const { height } = holder.getBoundingClientRect();
  // Some manuals fix their frame too, and scroll their text in a pane.
  return (
    height > innerHeight * MIN_VIEW_SHARE &&
    height <= innerHeight + 1 &&
    scrollerOf(holder.parentElement) === pageScroller()
  );
}

/** What a reader is told in place of a shelved panel. */
export function remarkOnShelved(panel: Element): string {
  const id = Element.prototype.getAttribute.call(panel, "id");
  const tab =
    panel.ariaLabelledByElements?.[0] ?? (id ? document.querySelector(`[aria-controls~="${CSS.escape(id)}"]`) : null);
  const names = [tab?.textContent, tab?.getAttribute("title"), panel.ariaLabel];
  const name = names.map((text) => text?.replace(/\s+/g, " ").trim().slice(0, 80)).find(Boolean);
  return `${name ? `The tab "${name}"` : "Another tab"} is not shown. Click it in the page to read it.`;
}

function isOutOfSight(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.opacity === "0" && !fadesIn(element, style)) return true;
  const positioned = isPositioned(style);
  const clips = clipsOverflow(style);
  if ((!positioned && !clips) || element.getClientRects().length === 0) return false;
  const { width, height, right, bottom } = element.getBoundingClientRect();
  if (clips && Math.min(width, height) <= 1 && style.display !== "inline") return true;
  return positioned && (right + scrollX < -500 || (bottom + scrollY < -500 && Number.parseFloat(style.top) < 0));
}

function isPositioned({ position }: CSSStyleDeclaration): boolean {
  return position === "absolute" || position === "fixed";
}

function clipsOverflow({ overflowY }: CSSStyleDeclaration): boolean {
  return overflowY === "hidden" || overflowY === "clip";
}

/** A box's overflow does not clip what is placed against something outside it, such as an application fixed to the window. */
function unclipped(box: Element, style: CSSStyleDeclaration): Element[] {
  if (style.display === "none" || !clipsOverflow(style)) return [];
  if (style.clipPath !== "none" || (isPositioned(style) && style.clip !== "auto")) return [];
  const { checkVisibility, contains, querySelectorAll } = Element.prototype;
  const parts: Element[] = [];
  for (const part of querySelectorAll.call(box, "*")) {
    const last = parts.at(-1);
    if (!(part instanceof HTMLElement) || (last && contains.call(last, part))) continue;
    if (!isPositioned(getComputedStyle(part)) || contains.call(box, part.offsetParent)) continue;
    if (checkVisibility.call(part, { opacityProperty: true })) parts.push(part);
  }
  return parts;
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
  const isClear = element instanceof HTMLElement && /^rgba\(.*, 0\)$|\/ 0\)$/.test(style.webkitTextFillColor);
  const isOutlined = (): boolean => style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px";
  return (!isClear || isOutlined() || isPaintedByBackground(element)) && !(Number.parseFloat(style.fontSize) < 2);
}

function isPaintedByBackground(element: Element): boolean {
  for (let at: Element | null = element; at && !(at instanceof HTMLFormElement); at = at.parentElement)
    if (getComputedStyle(at).backgroundClip.includes("text")) return true;
  return false;
}

/** Content that fades in on scrolling never gets its cue in a background tab. Script libraries start it off displaced. */
function fadesIn(element: Element, style: CSSStyleDeclaration): boolean {
  const own = element instanceof HTMLElement ? element.style : undefined;
  const scripted = own?.opacity === "0" && Boolean(own.transform || own.translate || own.willChange);
  return scripted || style.transitionDuration !== "0s" || style.animationName !== "none";
}
