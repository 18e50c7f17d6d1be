// What a person sees at this moment, which is less than what they can operate.

import { isLegible } from "../../extractors/capture-visibility.ts";
import {
  boxesOf,
  childrenOf,
  elementAt,
  encloses,
  isLaidOut,
  isRendered,
  isStoodInFor,
  lineage,
  veilsOver,
} from "./dom.ts";
import { CONTROLS } from "./roles.ts";
import { isSecret } from "./secrets.ts";
import { isInViewport, keepsContent, veilOf } from "./veil.ts";

const WORDS = /[\p{L}\p{N}]/u;

/** A field counts as seen when its stand-in or its label is. What is merely scrolled away counts too. */
export function isSeen(element: Element): boolean {
  if (element instanceof HTMLOptionElement) {
    const list = element.closest("select");
    return list !== null && !element.hidden && isSeen(list);
  }
  if (isLaidOut(element) && veilsOver(element).every(({ at }) => isStoodInFor(element, at)))
    return !isSlidAway(element);
  const labels = element.matches("[type=checkbox],[type=radio],[type=file]") && (element as HTMLInputElement).labels;
  return [...(labels || [])].some(isSeen);
}

/** A carousel moves its other slides out of a box that no wheel scrolls. */
function isSlidAway(element: Element): boolean {
  const [box] = boxesOf(element);
  let isMoved = false;
  for (const at of lineage(element)) {
    const { overflowX, transform, translate, position } = getComputedStyle(at);
    if (!box || /auto|scroll/.test(overflowX)) return false;
    if (at !== element && (overflowX === "clip" || (isMoved && overflowX === "hidden"))) {
      const { left, right } = at.getBoundingClientRect();
      if (box.right <= left + 1 || box.left >= right - 1) return true;
    }
    if (position === "fixed") return false;
    isMoved ||= transform !== "none" || translate !== "none";
  }
  return false;
}

/** The elements under the root, itself included, that have words of their own. */
export function* speakersIn(root: Element): Generator<Element> {
  if (!isRendered(root)) return;
  const children = [...childrenOf(root)];
  if (children.some((child) => child instanceof Text && child.data.trim() !== "")) yield root;
  for (const child of children) if (child instanceof Element) yield* speakersIn(child);
}

/** Those whose words are laid out, but transparent or clipped away. Words for screen readers are content, and stay. */
export function unseenSpeakersIn(root: Element): Element[] {
  const hides = new Map<Element, boolean>();
  const mayHide = (at: Element): boolean => {
    if (!hides.has(at)) hides.set(at, !keepsContent(veilOf(at, getComputedStyle(at))));
    return hides.get(at) === true;
  };
  // The close look is slow, so it is taken only under a veil.
  const isVeiled = (speaker: Element): boolean =>
    lineage(speaker).some(mayHide) &&
    veilsOver(speaker).some(({ at, veil }) => !keepsContent(veil) && !isStoodInFor(speaker, at));
  return [...speakersIn(root).filter((speaker) => !isLegible(speaker) || isVeiled(speaker))];
}

/** Whether an `aria-hidden` element is plain to see all the same, and is neither decoration nor behind a modal. */
export function showsDespiteAria(element: Element): boolean {
  const hasControls = element.firstElementChild !== null && element.querySelector(CONTROLS) !== null;
  if (!hasControls && (!WORDS.test(element.textContent) || isGlyph(element) || isSaidBeside(element))) return false;
  // Such as an editor's line numbers, or the boxes of a one-time code.
  if (!hasControls && element.firstElementChild && !/\p{L}/u.test(element.textContent)) return false;
  if (veilOf(element, getComputedStyle(element)) || isBehindModal(element)) return false;
  const parts = hasControls ? [...element.querySelectorAll(CONTROLS)].slice(0, 20) : [];
  return parts.some(isSeen) || speakersIn(element).take(20).some(isSeen);
}

/** An icon font draws a word such as "delete" as one square sign. */
function isGlyph(element: Element): boolean {
  if (element instanceof SVGElement) return true;
  const { width, height } = element.getBoundingClientRect();
  return height > 0 && height <= 64 && width <= height * 1.5 && !/\s/.test(element.textContent.trim());
}

/** The page has the same in other words for screen readers, or this is the drawn copy of a secret field. */
function isSaidBeside(element: Element): boolean {
  return [element.previousElementSibling, element.nextElementSibling].some((other) => {
    if (!other) return false;
    if ([other, ...other.querySelectorAll(":scope>input")].some((field) => field.matches("input") && isSecret(field)))
      return true;
    return (
      element.textContent.length < 500 &&
      WORDS.test(other.textContent) &&
      veilOf(other, getComputedStyle(other)) === "speck"
    );
  });
}

function isBehindModal(element: Element): boolean {
  // A modal hides the siblings of its own ancestors.
  const modals = element.parentElement?.querySelectorAll("dialog:modal,[aria-modal=true]") ?? [];
  if ([...modals].some((modal) => !element.contains(modal) && !modal.closest("[aria-hidden=true]") && isSeen(modal)))
    return true;
  const own = element.getBoundingClientRect();
  const box = isInViewport(own) && own.height > 0 ? own : new DOMRect(0, 0, innerWidth, innerHeight);
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  return [0.5, 0.1, 0.9].every((part) => {
    const hit = elementAt(left + width * part, top + height * part);
    if (!hit || hit === document.documentElement) return getComputedStyle(document.body).pointerEvents === "none";
    if (encloses(element, hit)) return false;
    return lineage(hit).some((at) => getComputedStyle(at).position === "fixed" && !encloses(at, element));
  });
}

/** Whether nothing in the element can be seen, as with text that is kept for screen readers. */
function hidesAll(element: Element): boolean {
  if (!isRendered(element)) return true;
  const style = getComputedStyle(element);
  const isSpeck = style.overflow === "hidden" && style.display !== "inline" && element.clientWidth === 1;
  return isSpeck || veilOf(element, style) !== undefined || (style.opacity === "0" && !element.firstElementChild);
}

/** Stricter than isSeen: no stand-in counts. It needs no box, since a list's wrappers often have none. */
export function showsItself(element: Element): boolean {
  return element.isConnected && !lineage(element).some(hidesAll) && getComputedStyle(element).visibility === "visible";
}

/** The elements that show under a root, through slots and shadow roots, in the order drawn. */
export function seenIn(root: Element, skips?: (element: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of childrenOf(root)) {
    if (!(child instanceof Element) || hidesAll(child) || skips?.(child)) continue;
    if (getComputedStyle(child).visibility === "visible") found.push(child);
    seenIn(child, skips, found);
  }
  return found;
}
