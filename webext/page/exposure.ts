// Follows what a video must not show, for as long as one picture takes. Unlike a screenshot's masks it leaves the page
// as it is, since actions run meanwhile and judge by what changes.

import { nextFrame } from "../../extractors/next-frame.ts";
import { allRoots, focusedElement, isFrame, knownRoots, parentOf } from "./dom.ts";
import { frameIdOf } from "./frames.ts";
import { type Box, filledFields, textNodes } from "./picture.ts";
import { isSecret, mayBecomeSecret } from "./secrets.ts";

/** A text that holds secrets, and where each begins and ends in it. */
export type Copy = [text: string, spans: [number, number][]];

export interface Orders {
  copies: Copy[];
  wantsTexts: boolean;
  /** An object or embed can hold a page too. */
  coversObjects: boolean;
  isMobile: boolean;
}

export interface Exposed {
  /** What the picture spans. */
  view: Box;
  covers: Box[];
  /** `content` is where the frame's page lies. It is null if the frame moved or is transformed. */
  frames: { id: number | null; hull: Box; content: Box | null }[];
  /** Every text that was there at some time. The worker looks for secrets in them. */
  texts: string[];
  /** A view transition shows a likeness of content that has left the page. */
  isInTransition: boolean;
}

/** The worker can go away before it ends an exposure. */
const LIFETIME_MS = 10_000;
/** Chrome goes on showing the page before this one until this one has content, or for half a second. */
const PAINT_HOLDING_MS = 600;
const TYPING_MS = 2000;
/** Scrolling and animations run apart from the page's scripts, so what moves is drawn a little off its box. */
const DRIFT = 24;
const SEEN = { visibilityProperty: true, opacityProperty: true };

/** All the places where one thing has been. */
class Trail {
  hasMoved = false;
  #rect: DOMRect;

  constructor(rect: DOMRect) {
    this.#rect = rect;
  }

  add({ left, top, right, bottom }: DOMRect): void {
    const old = this.#rect;
    this.hasMoved ||= left !== old.left || top !== old.top;
    const [x, y] = [Math.min(left, old.left), Math.min(top, old.top)];
    this.#rect = new DOMRect(x, y, Math.max(right, old.right) - x, Math.max(bottom, old.bottom) - y);
  }

  get hull(): Box {
    const { x, y, width, height } = this.#rect;
    const margin = this.hasMoved ? DRIFT : 1;
    return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
  }
}

const typed = new WeakMap<Element, { value: string; at: number }>();

function isBeingTyped(field: HTMLInputElement): boolean {
  if (typed.get(field)?.value !== field.value) typed.set(field, { value: field.value, at: Date.now() });
  return field === focusedElement() && Date.now() - (typed.get(field)?.at ?? 0) < TYPING_MS;
}

function isShown(element: Element | null): boolean {
  if (!element) return false;
  return getComputedStyle(element).display === "contents" ? isShown(parentOf(element)) : element.checkVisibility();
}

function contentOf(frame: HTMLElement): Box | null {
  const { x, y, width, height } = frame.getBoundingClientRect();
  const { padding, transform } = getComputedStyle(frame);
  const isScaled = Math.abs(width - frame.offsetWidth) > 1 || Math.abs(height - frame.offsetHeight) > 1;
  if (isScaled || padding !== "0px" || transform !== "none") return null;
  return { x: x + frame.clientLeft, y: y + frame.clientTop, width: frame.clientWidth, height: frame.clientHeight };
}

/** The visual viewport leaves out the scrollbars, which a picture has, except on a phone. */
function viewOf(isMobile: boolean): Box {
  if (window !== parent || !visualViewport) return { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const { offsetLeft: x, offsetTop: y, width, height, scale } = visualViewport;
  return isMobile ? { x, y, width, height } : { x, y, width: innerWidth / scale, height: innerHeight / scale };
}

class Exposure {
  readonly #orders: Orders;
  readonly #copies: Map<string, Copy[1]>;
  readonly #view: Box;
  readonly #trails = new Map<Node, Trail[]>();
  readonly #frames = new Map<HTMLElement, Trail[]>();
  readonly #texts = new Set<string>();
  readonly #changes = new MutationObserver(() => {
    this.#nodes = undefined;
  });
  /** Observers of size are told after the page's own animation callbacks, just before it is painted. */
  readonly #beforePaint = new ResizeObserver(() => this.#look());
  readonly #expiry = setTimeout(() => this.stop(), LIFETIME_MS);
  /** The text nodes that hold secrets. Undefined when they must be looked for again. */
  #nodes: Text[] | undefined;
  #request = 0;
  #isInTransition = false;
  #isSpoilt = false;

  constructor(orders: Orders) {
    this.#orders = orders;
    this.#copies = new Map(orders.copies);
    this.#view = viewOf(orders.isMobile);
    this.#look();
    this.#follow();
  }

  stop(): void {
    this.#isSpoilt = true;
    clearTimeout(this.#expiry);
    cancelAnimationFrame(this.#request);
    this.#changes.disconnect();
    this.#beforePaint.disconnect();
  }

  end(): Exposed | null {
    // Only a whole search finds a shadow root that an old element has grown.
    const known = knownRoots().length;
    if (allRoots().length !== known) this.#isSpoilt = true;
    this.#look();
    const isWhole = !this.#isSpoilt;
    this.stop();
    if (!isWhole) return null;
    const frames = [...this.#frames].flatMap(([frame, trails]) =>
      trails.map(({ hull, hasMoved }) => ({
        id: frameIdOf(frame) ?? null,
        hull,
        content: hasMoved ? null : contentOf(frame),
      })),
    );
    const covers = [...this.#trails.values()].flat().flatMap((trail) => trail?.hull ?? []);
    return { view: this.#view, covers, frames, texts: [...this.#texts], isInTransition: this.#isInTransition };
  }

  #follow(): void {
    this.#request = requestAnimationFrame(() => {
      this.#beforePaint.disconnect();
      this.#beforePaint.observe(document.documentElement);
      this.#follow();
    });
  }

  #look(): void {
    const { wantsTexts, coversObjects, isMobile } = this.#orders;
    const roots = knownRoots();
    const all = (selector: string): HTMLElement[] =>
      roots.flatMap((root) => [...root.querySelectorAll<HTMLElement>(selector)]);
    const { width, height, x, y } = viewOf(isMobile);
    const view = this.#view;
    if (width !== view.width || height !== view.height || x !== view.x || y !== view.y) this.#isSpoilt = true;
    this.#isInTransition ||= document.documentElement.matches(":active-view-transition");

    for (const field of filledFields(roots)) {
      if (wantsTexts) this.#texts.add(field.value);
      if (isSecret(field) || this.#copies.has(field.value) || (isBeingTyped(field) && mayBecomeSecret(field)))
        this.#cover(field);
    }
    for (const editor of all("[contenteditable]")) if (isSecret(editor)) this.#cover(editor);
    for (const holder of all(coversObjects ? "iframe,frame,object,embed" : "iframe,frame")) {
      if (!holder.checkVisibility(SEEN) || holder.clientWidth <= 1 || holder.clientHeight <= 1) continue;
      note(isFrame(holder) ? this.#frames : this.#trails, holder, holder.getBoundingClientRect());
    }
    if (wantsTexts) for (const node of this.#nodesWithCopies(roots)) this.#coverCopies(node);
  }

  #nodesWithCopies(roots: (Document | ShadowRoot)[]): Text[] {
    if (this.#nodes && this.#changes.takeRecords().length === 0) return this.#nodes;
    for (const root of roots) this.#changes.observe(root, { subtree: true, childList: true, characterData: true });
    const nodes = textNodes(roots);
    for (const { data } of nodes) this.#texts.add(data);
    this.#nodes = nodes.filter(({ data }) => this.#copies.has(data));
    return this.#nodes;
  }

  #cover(element: Element): void {
    if (isShown(element)) note(this.#trails, element, element.getBoundingClientRect());
  }

  #coverCopies(node: Text): void {
    // A list draws its options itself, so their text has no place.
    const list = node.parentElement?.closest("select");
    if (list) this.#cover(list);
    if (list || !isShown(parentOf(node))) return;
    const range = new Range();
    for (const [index, [from, to]] of (this.#copies.get(node.data) ?? []).entries()) {
      range.setStart(node, from);
      range.setEnd(node, to);
      note(this.#trails, node, range.getBoundingClientRect(), index);
    }
  }
}

function note<K>(all: Map<K, Trail[]>, key: K, rect: DOMRect, index = 0): void {
  if (rect.width === 0 && rect.height === 0) return;
  const trails = all.get(key) ?? [];
  trails[index] ??= new Trail(rect);
  trails[index].add(rect);
  all.set(key, trails);
}

let current: Exposure | undefined;
let firstFrameAt: number | undefined;

/** Whether the tab's pixels are this page's by now, and no longer those of the page before it. */
async function hasDrawn(): Promise<boolean> {
  if (firstFrameAt === undefined) {
    requestAnimationFrame(() => {
      firstFrameAt ??= Date.now();
    });
    await nextFrame();
  }
  if (firstFrameAt === undefined) return false;
  return (
    performance.getEntriesByName("first-contentful-paint").length > 0 || Date.now() - firstFrameAt > PAINT_HOLDING_MS
  );
}

export const exposing = {
  /** Says whether the frame is ready for a picture. */
  async beginExposure(orders: Orders): Promise<boolean> {
    const isReady = await hasDrawn();
    current?.stop();
    current = isReady ? new Exposure(orders) : undefined;
    return isReady;
  },

  /** Gives an Exposed, or null if it could not follow the page. Chrome converts one string faster than thousands. */
  async endExposure(): Promise<string> {
    // The page learns of scrolling a frame after it is drawn.
    await nextFrame();
    const exposed = current?.end() ?? null;
    current = undefined;
    return JSON.stringify(exposed);
  },
};
