// Readies a frame for its picture, and puts it back afterwards.

import { nextFrame } from "../../extractors/next-frame.ts";
import { requireVisible } from "./aim.ts";
import { allRoots, boxesOf, isLaidOut, knownRoots } from "./dom.ts";
import { allFrames, frameIdOf } from "./frames.ts";
import { describe } from "./names.ts";
import { elementFor } from "./refs.ts";
import { Refusal } from "./refusal.ts";
import { folds } from "./scroll.ts";
import { isSecret } from "./secrets.ts";
import { hold, type LocalTarget } from "./target.ts";

/** In CSS pixels from the corner of the frame's viewport. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A step can be cancelled before it tidies up. */
const LIFETIME_MS = 60_000;
const DRAW_TIMEOUT_MS = 1000;
/** One in which observers learn what is in sight, one in which they act, and one by which that has been painted. */
const FRAMES_TO_DRAW = 3;
const INK = "#d6231e";
const GREY = "#808080";

let undo: (() => void)[] = [];
let expiry: ReturnType<typeof setTimeout> | undefined;

/** Only an important inline style beats whatever the page's sheets say. */
function force(element: HTMLElement, property: string, value: string): void {
  const { style } = element;
  const hadStyle = element.hasAttribute("style");
  const before = [style.getPropertyValue(property), style.getPropertyPriority(property)] as const;
  style.setProperty(property, value, "important");
  untilRestored(() => {
    style.setProperty(property, ...before);
    if (!hadStyle && element.getAttribute("style") === "") element.removeAttribute("style");
  });
}

function untilRestored(putBack: () => void): void {
  undo.unshift(putBack);
  clearTimeout(expiry);
  expiry = setTimeout(picturing.restore, LIFETIME_MS);
}

/** Turns every pixel of the element the same grey. */
function cover(element: HTMLElement): void {
  force(element, "transition-property", "none");
  force(element, "filter", "contrast(0)");
}

/** The filter keeps transparency, so on a clear background it would leave grey letters. */
function paintOver(field: HTMLElement): void {
  cover(field);
  force(field, "background-color", GREY);
  force(field, "background-clip", "border-box");
  force(field, "-webkit-text-fill-color", "transparent");
  force(field, "text-shadow", "none");
}

export function filledFields(roots = allRoots()): HTMLInputElement[] {
  const fields = roots.flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input,textarea")]);
  return fields.filter(({ value, type }) => value !== "" && type !== "password");
}

export function textNodes(roots = allRoots()): Text[] {
  const nodes: Text[] = [];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  }
  return nodes.filter(({ data, parentElement }) => data.trim() && !parentElement?.matches("script,style,textarea"));
}

/** Replacing the letters also keeps them out of a PDF's text. */
function rewrite(node: Text, painted: string): void {
  const { data, parentElement } = node;
  // An editor would take a change of its text for the user's, and save it.
  if (parentElement?.isContentEditable) {
    paintOver(parentElement);
    return;
  }
  node.data = painted;
  untilRestored(() => {
    if (node.data === painted) node.data = data;
  });
}

/** Sticky and fixed parts are pictured where the page is scrolled to. At the top they hide the least. */
function visitTop(): void {
  const top = scrollY;
  scrollTo({ top: 0, behavior: "instant" });
  undo.push(() => scrollTo({ top, behavior: "instant" }));
}

export function boxOf(element: Element): Box | null {
  const boxes = boxesOf(element);
  if (boxes.length === 0) return null;
  const [x, y] = [Math.min(...boxes.map(({ left }) => left)), Math.min(...boxes.map(({ top }) => top))];
  const width = Math.max(...boxes.map(({ right }) => right)) - x;
  return { x, y, width, height: Math.max(...boxes.map(({ bottom }) => bottom)) - y };
}

/** In the tab's viewport, which a frame cannot measure. A frame that is out of sight may get no answer. */
async function isWhollyInSight(element: Element): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const observer = new IntersectionObserver(([entry]) => resolve((entry?.intersectionRatio ?? 0) > 0.999));
  observer.observe(element);
  setTimeout(resolve, DRAW_TIMEOUT_MS / 4, false);
  return promise.finally(() => observer.disconnect());
}

function styled(style: string): HTMLElement {
  const element = document.createElement("div");
  element.style.cssText = style;
  return element;
}

function outline({ x, y, width, height }: Box, number: number): HTMLElement {
  const place = `left:${x + scrollX}px;top:${y + scrollY}px;width:${width}px;height:${height}px`;
  const frame = styled(`position:absolute;${place};outline:2px solid ${INK}`);
  const side = y < 14 ? "top" : "bottom";
  const tag = styled(`position:absolute;left:-2px;${side}:100%;padding:0 3px;background:${INK};color:#fff`);
  tag.append(String(number));
  frame.append(tag);
  return frame;
}

function boxOfRef(ref: number): Box | null {
  try {
    return boxOf(elementFor(ref));
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

export const picturing = {
  nextFrame,
  folds,
  pixelRatio: (): number => devicePixelRatio,
  viewportBox: (): Box => ({ x: 0, y: 0, width: innerWidth, height: innerHeight }),

  /** Says whether the frame came to draw. Chrome gives it no animation frames until it learns that it is in sight. */
  async drawn(): Promise<boolean> {
    const end = Date.now() + DRAW_TIMEOUT_MS;
    for (let count = 0; count < FRAMES_TO_DRAW; count++) await nextFrame(end - Date.now());
    return Date.now() < end - 1;
  },

  async frameElement(target: LocalTarget): Promise<{ subject: string; box: Box | null }> {
    const element = hold(target);
    const [surface = element] = requireVisible(element);
    // At the viewport's edge it could lie under a sticky header.
    const { top, bottom, height } = surface.getBoundingClientRect();
    // Scrolling from another site's frame to the nearest edge falls short by the frame's border. The picture would
    // then reach past the viewport, for which Chrome resizes the page and may leave the frame blank.
    const isCutOff = window !== parent && !(await isWhollyInSight(surface));
    const block = top >= 0 && bottom <= innerHeight && !isCutOff ? "nearest" : "center";
    surface.scrollIntoView({ block, inline: isCutOff ? "center" : "nearest", behavior: "instant" });
    if (height > innerHeight && window === parent) visitTop();
    await nextFrame();
    return { subject: describe(element), box: boxOf(surface) };
  },

  /** The worker looks for secrets in these, so that no other site's secret enters this page's process. */
  texts: (): string[] => [...textNodes().map(({ data }) => data), ...filledFields().map(({ value }) => value)],

  /** Paints over the copies of secrets. Each pair is one of `texts` and what to show in its place. */
  paintCopies(pairs: [string, string][]): void {
    const painted = new Map(pairs);
    for (const field of filledFields()) if (painted.has(field.value)) paintOver(field);
    for (const node of textNodes()) {
      const text = painted.get(node.data);
      if (text !== undefined) rewrite(node, text);
    }
  },

  /** Paints over secret fields, blanks the frames that may not be read, and counts those. */
  veil(readableFrameIds: number[], tabHasClosedFrame: boolean): number {
    for (const field of filledFields()) if (isSecret(field)) paintOver(field);
    const isClosed = (frame: Element): boolean => !readableFrameIds.includes(frameIdOf(frame) ?? -1);
    const closed = allFrames().filter(
      (frame) => frame.clientWidth > 1 && frame.clientHeight > 1 && isLaidOut(frame) && isClosed(frame),
    );
    // A frame that is hidden now may show in print, and an object or embed can hold a page too.
    const objects = knownRoots().flatMap((root) => [...root.querySelectorAll<HTMLElement>("object,embed")]);
    for (const holder of tabHasClosedFrame ? [...allFrames().filter(isClosed), ...objects] : closed) cover(holder);
    return closed.length;
  },

  /** Chrome drops the scrollbars for a picture that is larger than the viewport, which would move what we measured. */
  async layOutForPicture(wholePage: boolean): Promise<void> {
    if (wholePage) visitTop();
    force(document.documentElement, "scrollbar-width", "none");
    await nextFrame();
  },

  boxesOfRefs: (refs: number[]): (Box | null)[] => refs.map(boxOfRef),

  drawLabels(labels: { box: Box; number: number }[]): void {
    // A popover is drawn above modal dialogs too.
    const layer = styled(
      "all:initial;position:absolute;left:0;top:0;pointer-events:none;font:bold 12px/14px monospace",
    );
    layer.popover = "manual";
    layer.attachShadow({ mode: "closed" }).append(...labels.map(({ box, number }) => outline(box, number)));
    document.documentElement.append(layer);
    layer.showPopover();
    undo.push(() => layer.remove());
    setTimeout(() => layer.remove(), LIFETIME_MS);
  },

  restore(): void {
    clearTimeout(expiry);
    for (const step of undo) step();
    undo = [];
  },
};
