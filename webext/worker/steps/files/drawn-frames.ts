// Chrome paints a cross-origin frame only in the viewport, and late. Until then a screenshot shows it blank.
import type { Box } from "../../../page/picture.ts";
import { ifFrameAnswers } from "../../browser/inject.ts";
import { toTab } from "../frames.ts";
import type { Frame, Step } from "../step.ts";
import { poll } from "../target.ts";

const PATIENCE_MS = 3000;
const MAX_RETAKES = 3;

export function overlap(a: Box, b: Box): Box | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width >= 1 && height >= 1 ? { x, y, width, height } : undefined;
}

async function placeOf(step: Step, frame: Frame): Promise<Box> {
  return { ...(await frame.page.viewportBox()), ...(await toTab(step, frame, { x: 0, y: 0 }, false)) };
}

/** Where a box of the frame is in the tab. A cross-site frame's parent scrolls to it a moment after the frame does. */
export async function placeOnceScrolled(step: Step, frame: Frame, box: Box): Promise<Box> {
  if (frame.id === 0) return box;
  const viewport = await (await step.frame(0)).page.viewportBox();
  const measure = async (): Promise<Box> => ({ ...box, ...(await toTab(step, frame, { x: box.x, y: box.y }, false)) });
  await poll(step, PATIENCE_MS, async () => overlap(await measure(), viewport));
  await ifFrameAnswers(frame.page.drawn());
  return measure();
}

/** A frame's pixels reach the tab some time after it has drawn them, and nothing tells when, so we wait for a repeat. */
export async function steadyPicture(take: () => Promise<string>): Promise<string> {
  let picture = await take();
  for (let count = 0; count < MAX_RETAKES; count++) {
    const before = picture;
    picture = await take();
    if (picture === before) break;
  }
  return picture;
}

/** Waits for the area's frames that are in the viewport, and warns of the others. `foreign`: it waited for another site's. */
export async function awaitFrames(
  step: Step,
  [top, ...inner]: Frame[],
  area: Box,
  viewport: Box,
): Promise<{ foreign: boolean; warning: string }> {
  const originOf = (frame?: Frame): string | undefined => URL.parse(frame?.url ?? "")?.origin;
  let [unseen, late, foreign] = [0, 0, false];
  const awaitOne = async (frame: Frame): Promise<void> => {
    const place = await ifFrameAnswers(placeOf(step, frame));
    const pictured = place && overlap(place, area);
    if (!pictured) return;
    const isForeign = originOf(frame) !== originOf(top);
    if (overlap(pictured, viewport)) {
      foreign ||= isForeign;
      if (!(await poll(step, isForeign ? PATIENCE_MS : 0, () => ifFrameAnswers(frame.page.drawn()))) && isForeign)
        late++;
    } else if (isForeign) unseen++;
  };
  await Promise.all(inner.map(awaitOne));
  const warnings = [
    unseen > 0 &&
      `⚠ Frames of other sites outside the viewport may be blank: ${unseen}. Scroll to one and take another.`,
    late > 0 && `⚠ Frames of other sites that did not draw in time may be blank: ${late}.`,
  ];
  return { foreign, warning: warnings.filter(Boolean).join(" ") };
}
