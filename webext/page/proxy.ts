// Editors and terminals draw their own text, and catch the keys in an input that nobody sees: a proxy.

import { isRendered, lineage, parentOf } from "./dom.ts";

/** A box smaller than this cannot be where a person reads and writes. */
const LEAST = { width: 24, height: 10 };
const MAX_DEPTH = 6;

export function hasEditContext(element: Element): boolean {
  return "editContext" in element && Boolean(element.editContext);
}

function isRoomy({ width, height }: { width: number; height: number }): boolean {
  return width >= LEAST.width && height >= LEAST.height;
}

export function isProxy(element: Element): element is HTMLElement {
  if (hasEditContext(element)) return true;
  if (!(element instanceof HTMLTextAreaElement) || !element.checkVisibility({ visibilityProperty: true })) return false;
  const { opacity, zIndex } = getComputedStyle(element);
  if (!isRoomy(element.getBoundingClientRect()) || Number(zIndex) < 0) return true;
  const holder = parentOf(element);
  if (!holder) return false;
  const room = holder.getBoundingClientRect();
  // A transparent text area that fills its holder lies over a coloured copy, and holds the text itself.
  if (opacity === "0") return element.offsetHeight < room.height / 2;
  return !isRoomy(room) && getComputedStyle(holder).overflow !== "visible";
}

/** Where the text of a proxy is drawn. For any other element, that element. */
export function surfaceOf(input: Element): Element {
  if (!isProxy(input)) return input;
  const surface = lineage(hasEditContext(input) ? input : parentOf(input))
    .take(MAX_DEPTH)
    .find((at) => isRendered(at) && isRoomy(at.getBoundingClientRect()) && (at !== input || at.textContent !== ""));
  return surface ?? input;
}

function proxiesIn(element: Element): HTMLElement[] {
  // A second, unreachable one may be kept for input methods.
  return [...element.querySelectorAll("textarea,[role=textbox]")]
    .filter(isProxy)
    .filter((input) => input.ariaHidden !== "true");
}

/** The proxy that the element is, wraps, or shows the text of. */
export function proxyFor(element: Element): HTMLElement | undefined {
  if (isProxy(element)) return element;
  if (element.matches("input,textarea,select,button,a[href]") || (element as HTMLElement).isContentEditable)
    return undefined;
  for (const at of lineage(element).take(MAX_DEPTH + 2)) {
    const [input, ...more] = proxiesIn(at);
    if (more.length > 0) return undefined;
    if (input) return at === element || surfaceOf(input).contains(element) ? input : undefined;
  }
  return undefined;
}

export function allProxies(): HTMLElement[] {
  return proxiesIn(document.documentElement);
}
