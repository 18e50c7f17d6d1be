// Gets the whole document out of a code editor, which draws only the lines in view.

import { nextFrame } from "../../../extractors/next-frame.ts";
import { viewOf } from "../../../extractors/rows.ts";
import { overflows, scrollerOf } from "../../../extractors/scroll.ts";
import { IS_MAC } from "../../policy/platform.ts";
import { isProxy, surfaceOf } from "../proxy.ts";
import { copy, shieldClipboard } from "./clipboard.ts";
import type { Contents } from "./widget.ts";

/** Less overflow than a line, in pixels, hides nothing. */
const LINE = 20;
const MAX_SCROLL_MS = 8000;
/** How long an editor has to draw the lines that have come into view. Its padding is waited for in vain. */
const DRAW_MS = 1000;

/** Offers a key to the editor's own bindings, and says whether one took it. The browser does nothing for such a key. */
function offerKey(input: Element, init: KeyboardEventInit): boolean {
  const options = { ...init, bubbles: true, cancelable: true, composed: true };
  const taken = !input.dispatchEvent(new KeyboardEvent("keydown", options));
  input.dispatchEvent(new KeyboardEvent("keyup", options));
  return taken;
}

/** Says whether the editor has a select-all of its own, which alone reaches the lines that are not drawn. */
export async function selectAll(input: HTMLElement): Promise<boolean> {
  shieldClipboard();
  const isOwn = offerKey(input, { key: "a", code: "KeyA", keyCode: 65, ctrlKey: !IS_MAC, metaKey: IS_MAC });
  if (!isOwn && input instanceof HTMLTextAreaElement) input.select();
  else if (!isOwn) getSelection()?.selectAllChildren(input);
  await nextFrame();
  return isOwn;
}

/** After selectAll, this puts the caret at the document's end. */
export async function collapseToEnd(input: HTMLElement): Promise<void> {
  if (!offerKey(input, { key: "ArrowRight", code: "ArrowRight", keyCode: 39 })) {
    if (input instanceof HTMLTextAreaElement) input.setSelectionRange(input.value.length, input.value.length);
    else if (getSelection()?.rangeCount) getSelection()?.collapseToEnd();
  }
  await nextFrame();
}

/** The editor must have the focus. It is left with everything selected. */
export async function selectAndRead(input: HTMLElement): Promise<Contents> {
  const isOwn = await selectAll(input);
  const copied = isOwn || !isWindowed(input) ? copy(input) : undefined;
  // With nothing to select, an editor copies the line that the caret is on.
  if (copied !== undefined) return { text: copied === "\n" && drawnText(input).trim() === "" ? "" : copied };
  // Some put the selection into their proxy, for the browser to copy.
  if (input instanceof HTMLTextAreaElement && input.selectionEnd > input.selectionStart) {
    return { text: input.value.slice(input.selectionStart, input.selectionEnd) };
  }
  if (!isProxy(input) && isWindowed(input)) return scrollThrough(input);
  const isWhole = !isProxy(input) || !hasMoreThanDrawn(input);
  return {
    text: drawnText(input),
    leftOut: isWhole ? undefined : "The editor gives only the lines that it has drawn.",
  };
}

/** Whether the editor behind a proxy has room for lines that are out of view. */
export function hasMoreThanDrawn(input: Element): boolean {
  const surface = surfaceOf(input);
  return [surface, ...surface.querySelectorAll("*")].some((part) => overflows(part, LINE));
}

export function drawnText(input: Element): string {
  const surface = surfaceOf(input) as HTMLElement;
  const lines = [...surface.childNodes];
  // innerText counts an empty line, which is a block around a <br>, twice.
  const text =
    surface === input && lines.length > 0 && lines.every((line) => line instanceof HTMLDivElement)
      ? lines.map(lineText).join("\n")
      : lineText(surface);
  return text.replaceAll("\u00a0", " ").replaceAll("\u200b", "");
}

function lineText(line: HTMLElement): string {
  return line.innerText.replace(/\n$/, "");
}

export function hasFixedWidthFont(element: Element): boolean {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return false;
  pen.font = `16px ${getComputedStyle(element).fontFamily}`;
  return pen.measureText("i").width === pen.measureText("W").width;
}

function drawnLines(host: Element): HTMLElement[] {
  // A block with nothing in it, not even a <br>, only keeps the place of lines that are not drawn.
  return [...host.children].filter((line): line is HTMLElement => line instanceof HTMLElement && line.hasChildNodes());
}

/** Whether an editable element is far taller than the lines that it has drawn, and scrolls. */
export function isWindowed(host: HTMLElement): boolean {
  const drawn = drawnLines(host).reduce((height, line) => height + line.offsetHeight, 0);
  const scroller = scrollerOf(host, LINE);
  const room = host.scrollHeight - drawn;
  return (
    drawn > 0 && room > drawn && overflows(scroller, LINE) && room > scroller.clientHeight && host.children.length > 10
  );
}

/** The room that an element takes, with its margins. */
function extentOf(element: Element): { top: number; bottom: number } {
  const [{ top, bottom }, { marginTop, marginBottom }] = [element.getBoundingClientRect(), getComputedStyle(element)];
  return { top: top - (Number.parseFloat(marginTop) || 0), bottom: bottom + (Number.parseFloat(marginBottom) || 0) };
}

/** Whether lines cover the editor's part of the view. It compares no earlier places, which change as lines are measured. */
function isViewFilled(host: HTMLElement, scroller: Element): boolean {
  const [view, box] = [viewOf(scroller), host.getBoundingClientRect()];
  const end = Math.min(view.bottom, box.top - host.scrollTop + host.scrollHeight);
  let covered = Math.max(view.top, box.top);
  for (const part of host.children) {
    if (!part.hasChildNodes() && !part.matches("img, hr")) continue;
    const { top, bottom } = extentOf(part);
    if (top - covered <= LINE / 2) covered = Math.max(covered, bottom);
  }
  return end - covered <= LINE / 2;
}

async function awaitLines(host: HTMLElement, scroller: Element): Promise<boolean> {
  await nextFrame();
  await nextFrame();
  for (const end = Date.now() + DRAW_MS; !isViewFilled(host, scroller); await nextFrame()) {
    if (Date.now() > end) return false;
  }
  return true;
}

/** Lines are told apart by their place, since many are alike. What it gives is the document's start, with no holes. */
export async function scrollThrough(host: HTMLElement): Promise<Contents> {
  const scroller = scrollerOf(host, LINE);
  const [start, end] = [scroller.scrollTop, Date.now() + MAX_SCROLL_MS];
  const lines: string[] = [];
  let reached = 0;
  let [isAtEnd, hasHole, wasFilled] = [false, false, true];
  for (let top = 0; !isAtEnd && !hasHole && Date.now() < end; top += scroller.clientHeight * 0.8) {
    scroller.scrollTo({ top, behavior: "instant" });
    const isFilled = await awaitLines(host, scroller);
    isAtEnd = top + scroller.clientHeight >= scroller.scrollHeight;
    wasFilled &&= isFilled;
    const origin = host.getBoundingClientRect().top - host.scrollTop;
    const { bottom } = viewOf(scroller);
    for (const line of drawnLines(host)) {
      const box = line.getBoundingClientRect();
      const isTaken = lines.length > 0 && box.top + box.height / 2 - origin < reached;
      // The line with the caret may stay drawn, far below the others.
      if (isTaken || (box.top > bottom && !isAtEnd)) continue;
      // Room above the first line or below the last may be padding, unless it is more than a view.
      const padding = lines.length > 0 ? LINE / 2 : scroller.clientHeight;
      hasHole = !wasFilled && extentOf(line).top - origin - reached > padding;
      if (hasHole) break;
      lines.push(lineText(line));
      [reached, wasFilled] = [extentOf(line).bottom - origin, isFilled];
    }
  }
  hasHole ||= !wasFilled && isAtEnd && host.scrollHeight - reached > scroller.clientHeight + LINE;
  scroller.scrollTo({ top: start, behavior: "instant" });
  const why = hasHole ? "read: the editor did not draw the next" : "scrolled through";
  const leftOut = isAtEnd && !hasHole ? undefined : `Only the first ${lines.length} lines could be ${why} in time.`;
  return { text: lines.join("\n").replaceAll("\u00a0", " "), leftOut };
}
