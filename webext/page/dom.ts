// The DOM as it is rendered: through shadow roots, open or closed, and slots.

import { remembered } from "./pass.ts";
import { areaBoxes, imageOf, strokeBoxes } from "./shapes.ts";
import { invitesPointer, keepsContent, type Veil, veilOf } from "./veil.ts";

/** Besides custom elements, only these can have a shadow root. Asking Chrome about the rest would double a walk's time. */
const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);
const NEVER_SHOWN = new Set("script style noscript template head meta link title datalist".split(" "));

const seenRoots = new Set<ShadowRoot>();
let rootsAreKnown = false;
const additions = new MutationObserver(forgetSearch);

function forgetSearch(): void {
  rootsAreKnown = false;
  additions.disconnect();
}

export function shadowOf(element: Element): ShadowRoot | null {
  // A form's fields shadow its properties, even localName.
  if (!(element instanceof HTMLElement) || element instanceof HTMLFormElement) return null;
  const tag = element.localName;
  if (!SHADOW_HOSTS.has(tag) && !tag.includes("-")) return null;
  const root = element.shadowRoot ?? chrome.dom.openOrClosedShadowRoot(element);
  if (root) seenRoots.add(root);
  return root ?? null;
}

export const childrenOf = remembered((node: Element): readonly Node[] => {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child = (shadowOf(node) ?? node).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
});

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = seenRoots.size > 0 ? shadowOf(parent) : null;
  if (!root) return parent;
  // assignedSlot is null under a closed root.
  const slot = (node as Element).assignedSlot;
  if (slot instanceof HTMLSlotElement) return slot;
  return [...root.querySelectorAll("slot")].find((other) => childrenOf(other).includes(node)) ?? parent;
}

/** The element and its ancestors, innermost first. */
export function* lineage(element: Element | null): Generator<Element> {
  for (let at = element; at; at = parentOf(at)) yield at;
}

export function closest(element: Element | null, selector: string): Element | undefined {
  return lineage(element).find((at) => at.matches(selector));
}

export function encloses(outer: Element, inner: Element | null): boolean {
  return outer.contains(inner) || lineage(inner).some((at) => at === outer);
}

/** Every element under root, with each shadow tree right after its host. */
export function allElements(root: Document | Element | ShadowRoot = document, found: Element[] = []): Element[] {
  const own = root instanceof Element && shadowOf(root);
  if (own) allElements(own, found);
  for (const element of root.querySelectorAll("*")) {
    found.push(element);
    const shadow = shadowOf(element);
    if (shadow) allElements(shadow, found);
  }
  return found;
}

/** The document and every shadow root in it. */
export function allRoots(): (Document | ShadowRoot)[] {
  allElements();
  rootsAreKnown = true;
  const roots = knownRoots();
  for (const root of roots) additions.observe(root, { subtree: true, childList: true });
  return roots;
}

/** Like allRoots, but it searches only if nodes have come or gone, so it misses a root that an old element has grown. */
export function knownRoots(): (Document | ShadowRoot)[] {
  if (!rootsAreKnown) return allRoots();
  for (const root of seenRoots) if (!root.isConnected) seenRoots.delete(root);
  return [document, ...seenRoots];
}

/** Whether the element or its children can take up room. */
export function isRendered(element: Element): boolean {
  if (NEVER_SHOWN.has(element.localName)) return false;
  return element.checkVisibility() || getComputedStyle(element).display === "contents";
}

/** Whether a person can see the element, or can use it where it is: under a stand-in, or once the pointer is near. */
export function isVisible(element: Element): boolean {
  if (element instanceof HTMLOptionElement) {
    const list = element.closest("select");
    return list !== null && !element.hidden && isVisible(list);
  }
  return (
    isLaidOut(element) &&
    veilsOver(element).every(
      ({ at, veil }) =>
        keepsContent(veil) ||
        isStoodInFor(element, at) ||
        (veil === "transparent" && looksOperable(element, at) && invitesPointer(at, element)),
    )
  );
}

/** Whether the element takes up room, though it may be transparent or clipped away. */
export function isLaidOut(element: Element): boolean {
  return boxesOf(element).length > 0 && getComputedStyle(element).visibility === "visible";
}

/** The element and those of its ancestors whose style keeps it from sight. */
export function veilsOver(element: Element): { at: Element; veil: Veil }[] {
  const veils: { at: Element; veil: Veil }[] = [];
  let position = "static";
  for (const at of lineage(element instanceof HTMLAreaElement ? (imageOf(element) ?? null) : element)) {
    const style = getComputedStyle(at);
    // A positioned box is clipped only from its containing block outwards.
    const escapes =
      (position === "fixed" || (position === "absolute" && style.position === "static")) && style.transform === "none";
    const veil = veilOf(at, style);
    if (veil && (veil === "transparent" || !escapes)) veils.push({ at, veil });
    if (!escapes) position = style.position;
    if (position !== "static" && at.matches(":modal,:popover-open")) break;
  }
  return veils;
}

/** A field that is veiled alone, or with a bare wrapper, is drawn by something beside it. */
export function isStoodInFor(field: Element, veiled: Element): boolean {
  if (!field.matches("input,textarea,select")) return false;
  return (
    veiled === field ||
    (veiled === field.parentElement &&
      veiled.childElementCount === 1 &&
      veiled.textContent.trim() === field.textContent.trim())
  );
}

/** A control, or an icon. Transparent prose is of no use to anyone. */
function looksOperable(element: Element, veiled: Element): boolean {
  const control = closest(
    element,
    "a[href],button,input,select,textarea,summary,label,[onclick],[role=button],[role=link],[role=checkbox],[role=slider]",
  );
  if (control && encloses(veiled, control)) return true;
  return getComputedStyle(element).cursor === "pointer" || element.textContent.trim() === "";
}

/** One box for each line of an inline element. An element with no area of its own lends its content's. */
export function boxesOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  if (!isRendered(element)) return [];
  const hasArea = (box: DOMRect): boolean => box.width > 0 && box.height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length === 0 && element instanceof SVGElement) return strokeBoxes(element);
  if (own.length > 0 || getComputedStyle(element).overflow !== "visible") return own;
  const content = document.createRange();
  content.selectNodeContents(element);
  return [...content.getClientRects()].filter(hasArea);
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const root = shadowOf(hit);
    const inner = root?.elementFromPoint(x, y);
    if (!root || !inner || inner === hit) return (root && slotOfTextAt(root, x, y)) ?? hit;
    if (inner.getRootNode() !== root) return inner;
    hit = inner;
  }
  return null;
}

/** A hit on slotted text is reported as a hit on the host, which hides the control that the text is shown in. */
function slotOfTextAt(root: ShadowRoot, x: number, y: number): Element | undefined {
  const range = document.createRange();
  return [...root.querySelectorAll("slot")].find((slot) =>
    slot.assignedNodes().some((node) => {
      range.selectNode(node);
      const box = range.getBoundingClientRect();
      return node instanceof Text && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    }),
  );
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused) {
    const inner = shadowOf(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return focused;
}

export function isFrame(element: Element): element is HTMLIFrameElement {
  return element.localName === "iframe" || element.localName === "frame";
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}
