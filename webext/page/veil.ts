// The ways in which one element's style keeps it and its contents from sight, although they are laid out.

/** "speck" is the one-pixel box in which pages keep words and inputs for screen readers. */
export type Veil = "transparent" | "until scrolled to" | "collapsed" | "speck" | "off screen";

const FAR_OFF = -900;

export function veilOf(element: Element, style: CSSStyleDeclaration): Veil | undefined {
  const veil = veilNow(element, style);
  return veil && !isChanging(element) ? veil : undefined;
}

/** Whether what lies under the veil is still content, to be read and used. */
export function keepsContent(veil: Veil | undefined): boolean {
  return veil === undefined || veil === "speck" || veil === "until scrolled to";
}

function veilNow(element: Element, style: CSSStyleDeclaration): Veil | undefined {
  const { display } = style;
  if (display === "contents") return undefined;
  // A page that is still transparent as a whole is loading, and its overflow belongs to the viewport.
  if (element === document.body || element === document.documentElement) return undefined;
  if (style.opacity === "0") return awaitsScroll(element, style) ? "until scrolled to" : "transparent";
  if (display === "inline") return undefined;
  const { position, overflow } = style;
  const isLoose = position === "absolute" || position === "fixed";
  if (!isLoose && overflow === "visible") return undefined;
  const box = element.getBoundingClientRect();
  const least = Math.min(
    style.overflowX === "visible" ? Number.POSITIVE_INFINITY : box.width,
    style.overflowY === "visible" ? Number.POSITIVE_INFINITY : box.height,
  );
  if (least < 0.5) return "collapsed";
  if (!isLoose) return undefined;
  if (least <= 1 || /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath))
    return "speck";
  if (position === "absolute")
    return Number.parseFloat(style.left) < FAR_OFF && box.right < 0 && box.width < -box.right ? "speck" : undefined;
  // Under a transformed ancestor, which is then its offset parent, a fixed box scrolls like any other.
  const isPinned = element instanceof HTMLElement && element.offsetParent === null;
  return isPinned && box.width > 0 && box.height > 0 && !isInViewport(box) ? "off screen" : undefined;
}

export function isInViewport({ top, right, bottom, left }: DOMRect): boolean {
  return bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
}

/** Fading in, unfolding or sliding in. */
function isChanging(element: Element): boolean {
  return element
    .getAnimations()
    .some(({ playState, effect }) => playState === "running" && Number.isFinite(effect?.getComputedTiming().endTime));
}

/** Many pages keep a section transparent until it is scrolled to. */
function awaitsScroll(element: Element, { position }: CSSStyleDeclaration): boolean {
  if (position === "absolute" || position === "fixed" || element.matches("[role=alert],[role=status]")) return false;
  // They begin to show it only once it is well inside the viewport.
  const { top, bottom } = element.getBoundingClientRect();
  return bottom <= 0 || top > innerHeight * 0.8;
}

/** Whether a transparent part is there to be used: it takes the pointer, or lies where a hover would bring it up. */
export function invitesPointer(veiled: Element, element: Element): boolean {
  if (getComputedStyle(element).pointerEvents !== "none") return true;
  const holder = veiled.parentElement;
  if (!holder || holder === document.body || getComputedStyle(veiled).position === "fixed") return false;
  if (veiled.matches("[role=dialog],[role=menu],[role=listbox],[role=tooltip],[role=tabpanel]")) return false;
  const [{ x, y, width, height }, room] = [veiled.getBoundingClientRect(), holder.getBoundingClientRect()];
  const [across, down] = [x + width / 2, y + height / 2];
  return across >= room.left && across <= room.right && down >= room.top && down <= room.bottom;
}
