// Sliders and steppers that are built from ARIA roles. They are moved with the keys, by watching what each one does.

import { Fault } from "../../../bridge/wire/fault.ts";
import { nextFrame } from "../../../extractors/next-frame.ts";
import { awaitDrawing } from "../changes.ts";
import { lineage } from "../dom.ts";
import { fieldFor, focusWritable, refuse, requireReachable, takesText } from "../fields.ts";
import { arm } from "../guard.ts";
import { fold } from "../locate.ts";
import { describe, rawValue } from "../names.ts";
import { poll } from "./hands.ts";
import type { Widget, Work } from "./widget.ts";

const MAX_KEYS = 300;
/** Past this many keys, a press on the track comes first. */
const FAR = 40;
const STEP_MS = 250;
const NEAR = 1e-9;

const isSlider = (element: Element): boolean =>
  element.matches("[role=slider],[role=spinbutton]") && element.ariaValueNow !== null && !takesText(element);
const position = (thumb: Element): number => Number(thumb.ariaValueNow);
const limit = (text: string | null, otherwise: number): number => (text === null ? otherwise : Number(text));

export const slider: Widget = {
  commands: ["fill"],
  matches: (element) => fieldFor(element, isSlider),
  read: (thumb) => rawValue(thumb) ?? "",
  async *set(thumb, { values: [text] }) {
    const [min, max] = [limit(thumb.ariaValueMin, -Infinity), limit(thumb.ariaValueMax, Infinity)];
    const goal = /\d/.test(text) ? Number(text.replace(/^\s*\p{Sc}|[%\s]+$/gu, "")) : Number.NaN;
    if (thumb.ariaValueText && fold(thumb.ariaValueText) === fold(text)) return { note: "It was so already." };
    if (!(goal >= min && goal <= max)) {
      const range = Number.isFinite(max - min) ? ` from ${min} to ${max}` : "";
      throw refuse(thumb, `takes a number${range}, and is at ${position(thumb)}. Nothing was changed.`);
    }
    requireReachable(thumb);
    focusWritable(thumb);
    const start = position(thumb);
    if (start === goal) return { note: "It was so already." };

    yield* moveTo(thumb, goal, min, max);
    await awaitDrawing();
    const reached = position(thumb);
    const shows = thumb.ariaValueText ?? String(reached);
    if (Math.abs(reached - goal) < NEAR)
      return { note: shows === text ? undefined : `It shows ${JSON.stringify(shows)}.` };
    if (reached !== start) yield* moveTo(thumb, start, min, max);
    const left = position(thumb) === start ? `It is at ${start}, as before.` : `It is left at ${position(thumb)}.`;
    const why = reached === start ? "does not move" : `came no nearer than ${reached}`;
    throw new Fault("not_actionable", `${describe(thumb)} cannot be set to ${goal}: it ${why}. ${left}`);
  },
};

/** Presses a key, and returns how far that moved the thumb. */
async function* nudge(thumb: Element, chord: string): Work<number> {
  const before = position(thumb);
  yield { kind: "chord", chord };
  await poll(STEP_MS, () => position(thumb) !== before);
  return position(thumb) - before;
}

async function* moveTo(thumb: Element, goal: number, min: number, max: number): Work<void> {
  const gap = (): number => goal - position(thumb);
  if (goal === min || goal === max) yield* nudge(thumb, goal === min ? "Home" : "End");
  if (Math.abs(gap()) < NEAR) return;

  // Which arrow raises the value depends on the slider's direction, and on the page's.
  let arrows: { up: string; down: string; step: number } | undefined;
  for (const [one, other] of [
    ["ArrowRight", "ArrowLeft"],
    ["ArrowUp", "ArrowDown"],
  ] as const) {
    for (const [key, opposite] of gap() > 0
      ? [[one, other] as const, [other, one] as const]
      : [[other, one] as const, [one, other] as const]) {
      const moved = arrows ? 0 : yield* nudge(thumb, key);
      if (moved !== 0)
        arrows = { up: moved > 0 ? key : opposite, down: moved > 0 ? opposite : key, step: Math.abs(moved) };
    }
  }
  if (!arrows || Math.abs(gap()) > FAR * arrows.step) yield* pressTrack(thumb, (goal - min) / (max - min));
  if (!arrows) return;

  let page = 10 * arrows.step;
  for (let keys = 0; keys < MAX_KEYS && Math.abs(gap()) >= NEAR; keys++) {
    const before = gap();
    if (Math.abs(before) >= page) {
      const moved = yield* nudge(thumb, before > 0 ? "PageUp" : "PageDown");
      page = moved * before > 0 ? Math.abs(moved) : Infinity;
    } else if ((yield* nudge(thumb, before > 0 ? arrows.up : arrows.down)) === 0 || gap() * before < -NEAR) return;
  }
}

/** Only where the thumb is alone on its track: a press moves whichever is nearest. */
async function* pressTrack(thumb: Element, fraction: number): Work<void> {
  const upright = thumb.ariaOrientation === "vertical";
  const length = (box: DOMRect): number => (upright ? box.height : box.width);
  const track = lineage(thumb)
    .take(4)
    .find((at) => length(at.getBoundingClientRect()) >= 80);
  if (
    !track ||
    !Number.isFinite(fraction) ||
    track.querySelectorAll("[role=slider]").length > 1 ||
    thumb.role !== "slider"
  )
    return;
  track.scrollIntoView({ block: "nearest", behavior: "instant" });
  await nextFrame();
  const box = track.getBoundingClientRect();
  const along = upright || getComputedStyle(track).direction === "rtl" ? 1 - fraction : fraction;
  const offset = Math.min(Math.max(along * length(box), 1), length(box) - 1);
  const point = upright
    ? { x: box.x + box.width / 2, y: box.y + offset }
    : { x: box.x + offset, y: box.y + box.height / 2 };
  arm(track);
  yield { kind: "press", aim: { point, subject: describe(thumb) } };
  await awaitDrawing();
  (thumb as HTMLElement).focus({ preventScroll: true });
}
