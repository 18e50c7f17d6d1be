// Ties this page's frame elements to Chrome's frame ids, which no API does.

import { nextFrame } from "../../extractors/next-frame.ts";
import { coveredBy, type Point } from "./aim.ts";
import { allElements, elementAt, encloses, isFrame, isVisible, knownRoots } from "./dom.ts";
import { describe } from "./names.ts";
import { Refusal } from "./refusal.ts";

const REATTACH_MS = 3000;

const frameIds = new WeakMap<Element, number>();

export function allFrames(): HTMLIFrameElement[] {
  return knownRoots().flatMap((root) => [...root.querySelectorAll("iframe,frame")].filter(isFrame));
}

export function visibleFrames(): HTMLIFrameElement[] {
  return allFrames().filter((frame) => frame.clientWidth > 1 && frame.clientHeight > 1 && isVisible(frame));
}

export function frameIdOf(element: Element): number | undefined {
  return frameIds.get(element);
}

function link(source: unknown, frameId: number): void {
  const owner = allFrames().find((frame) => frame.contentWindow === source);
  if (owner) frameIds.set(owner, frameId);
}

/** Links a child that found itself at this index of `parent.frames`. */
export function linkByIndex(frameId: number, index: number): void {
  link(window[index], frameId);
}

/** Frames in shadow trees have no index, so they send a message. Others do not, because pages can see it. */
export function linkByMessage(frameId: number, token: string): void {
  const receive = (event: MessageEvent): void => {
    if (event.data !== token) return;
    event.stopImmediatePropagation();
    link(event.source, frameId);
  };
  addEventListener("message", receive, { capture: true, signal: AbortSignal.timeout(2000) });
}

/** Gives a message from the child a moment to arrive. */
export async function isLinked(frameId: number): Promise<boolean> {
  const linked = (): boolean => allFrames().some((frame) => frameIds.get(frame) === frameId);
  for (let frames = 0; frames < 10 && !linked(); frames++) await nextFrame();
  return linked();
}

function toOuter(frame: HTMLElement, { x, y }: Point): Point {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const [scaleX, scaleY] = [box.width / frame.offsetWidth, box.height / frame.offsetHeight];
  return {
    x: box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft) + x) * scaleX,
    y: box.top + (frame.clientTop + Number.parseFloat(style.paddingTop) + y) * scaleY,
  };
}

/** The child frame at a point, and the point as that frame sees it. */
export function frameAt({ x, y }: Point): { frameId: number | undefined; point: Point } | undefined {
  const frame = elementAt(x, y);
  if (!frame || !isFrame(frame)) return undefined;
  const origin = toOuter(frame, { x: 0, y: 0 });
  return { frameId: frameIds.get(frame), point: { x: x - origin.x, y: y - origin.y } };
}

/** Chrome takes the debugger off a tab that holds another extension's frame, such as a password manager's menu. */
export function removeForeignFrames(): void {
  for (const frame of allElements().filter(isFrame)) {
    if (frame.src && !/^(https?|about|data|blob|javascript):/.test(frame.src)) frame.remove();
  }
  // Attaching again tells the focused field that it has the focus, which would bring the frame back.
  const focused = document.activeElement;
  const hush = (event: Event): void => {
    if (event.target === focused) event.stopImmediatePropagation();
  };
  const signal = AbortSignal.timeout(REATTACH_MS);
  for (const type of ["focus", "focusin"]) addEventListener(type, hush, { capture: true, signal });
}

function ownerOf(frameId: number): HTMLIFrameElement {
  const frame = allFrames().find((candidate) => frameIds.get(candidate) === frameId);
  if (frame && isVisible(frame)) return frame;
  throw new Refusal("not_actionable", "is in a frame that is hidden. Open what holds the frame first.");
}

/** Turns a point in a child frame into one in this frame. */
export function translate(frameId: number, inner: Point): Point {
  return toOuter(ownerOf(frameId), inner);
}

/** Like translate, after making sure that a press at the point would go into the frame. */
export async function exposeInFrame(frameId: number, inner: Point): Promise<Point> {
  const frame = ownerOf(frameId);
  const hit = (): Element | null => {
    const { x, y } = toOuter(frame, inner);
    return elementAt(x, y);
  };
  if (hit() !== frame) frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  if (hit() !== frame) {
    const { x, y } = toOuter(frame, inner);
    scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
  }
  await nextFrame();
  const cover = hit();
  if (cover === frame) return toOuter(frame, inner);
  if (cover && !encloses(cover, frame)) throw coveredBy(`in ${describe(frame)}`, cover);
  throw new Refusal("not_actionable", `is in a part of ${describe(frame)} that cannot be brought into view.`);
}
