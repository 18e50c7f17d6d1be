// Chrome paints a cross-origin frame only in the viewport, and late. Until then a screenshot shows it blank.
import type { Box } from "../../../page/picture.ts";
import { ifFrameAnswers } from "../../browser/inject.ts";
import { toTab } from "../frames.ts";
import type { Frame, Step } from "../step.ts";

export function overlap(a: Box, b: Box): Box | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width >= 1 && height >= 1 ? { x, y, width, height } : undefined;
}

async function placeOf(step: Step, frame: Frame): Promise<Box> {
  return { ...(await frame.page.viewportBox()), ...(await toTab(step, frame, { x: 0, y: 0 }, false)) };
}

/** Waits for the area's frames that are in the viewport, and warns of the others. */
export async function awaitFrames(step: Step, [top, ...inner]: Frame[], area: Box, viewport: Box): Promise<string> {
  const originOf = (frame?: Frame): string | undefined => URL.parse(frame?.url ?? "")?.origin;
  let unseen = 0;
  const awaitOne = async (frame: Frame): Promise<void> => {
    const pictured = overlap(await placeOf(step, frame), area);
    if (!pictured) return;
    if (overlap(pictured, viewport)) await frame.page.drawn();
    else if (originOf(frame) !== originOf(top)) unseen++;
  };
  await Promise.all(inner.map((frame) => ifFrameAnswers(awaitOne(frame))));
  if (unseen === 0) return "";
  return `⚠ Frames of other sites outside the viewport may be blank: ${unseen}. Scroll to one and take another.`;
}
