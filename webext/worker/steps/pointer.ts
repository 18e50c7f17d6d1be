// Clicks and hovers.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, ClickStep, HoverStep, Pixels } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Point } from "../../page/aim.ts";
import type { Aim } from "../../page/pointing.ts";
import { Refusal } from "../../page/refusal.ts";
import { BACKGROUND_TAB } from "../browser/keys.ts";
import { toTab } from "./frames.ts";
import { holding } from "./keyboard.ts";
import { type Button, down, move, up } from "./mouse.ts";
import { type Frame, type Step, unlessGone } from "./step.ts";
import { onTarget, poll } from "./target.ts";

const ARRIVAL_MS = 300;

export function pointOf(pixels: Pixels | undefined): Point | null {
  return pixels ? { x: pixels.x, y: pixels.y } : null;
}

function notYet(aim: Aim, why: string): Refusal {
  return new Refusal("not_actionable", `(${aim.subject}) ${why}. Take a snapshot to see the page as it is now.`);
}

/** Moves the pointer onto the element, and makes sure that it arrived. */
export async function approach(step: Step, frame: Frame, aim: Aim): Promise<Point> {
  const point = await toTab(step, frame, aim.point, true);
  // Chrome routes input to frames by what it last painted, which lags behind a scroll.
  const arrived = await poll(step, ARRIVAL_MS, () => move(step, point).then(frame.page.isHovered));
  if (arrived) return point;
  await frame.page.disarm();
  throw notYet(aim, "is not what the pointer meets at its place");
}

/** Lets the page answer the pointer before the press: an icon that is swapped in between would swallow the click. */
async function rest(step: Step, frame: Frame, aim: Aim): Promise<void> {
  const point = frame.id === 0 ? aim.point : await approach(step, frame, aim);
  const stays = await poll(step, ARRIVAL_MS, async () => {
    await move(step, point);
    const answer = await frame.page.staysAt(aim.point);
    return answer !== "no" && answer;
  });
  if (stays === "yes") return;
  await frame.page.disarm();
  throw notYet(aim, "is covered or gone whenever the pointer reaches it, so it was not clicked");
}

async function watchTop(step: Step, frame: Frame): Promise<void> {
  const top = frame.id === 0 ? undefined : await step.readableFrame(0);
  if (!top) return;
  await top.page.startWatching();
  step.watched.set(top.documentId, top);
}

/** Presses where the page script aimed, and fails unless the element got the press. Returns whether it got the click too. */
export async function press(step: Step, frame: Frame, aim: Aim, how: Partial<ClickStep> = {}): Promise<boolean> {
  const button = (how.button || "left") as Button;
  const modifiers = how.newTab ? BACKGROUND_TAB : 0;
  await watchTop(step, frame);
  await rest(step, frame, aim);
  const deliveredBefore = step.delivered;
  step.subject ||= aim.subject;
  step.deliverTo(frame);
  // Sent together, so that a dialog cannot leave the button held.
  const clicks = (): Promise<void>[] =>
    (how.double ? [1, 2] : [1]).flatMap((count) => [
      down(step, button, count, modifiers),
      up(step, button, count, modifiers),
    ]);
  await holding(step, how.modifiers ?? [], clicks);

  const verdict = (await unlessGone(frame.page.disarm())) ?? "hit";
  if (verdict === "blocked") {
    step.delivered = deliveredBefore;
    throw notYet(aim, "is covered or gone whenever the pointer reaches it, so it was not clicked");
  }
  if (verdict === "slipped") {
    throw new Fault(
      "not_actionable",
      `${aim.subject} moved away between press and release, so the click missed it. Check the page, then click again.`,
    );
  }
  // Many lists choose on the press, and a step that reads its control back will see whether this one did.
  if (verdict === "redrawn" && !step.readsBack) {
    throw new Fault(
      "outcome_unknown",
      `The page drew ${aim.subject} anew between press and release, so it got the press but no click. Check the page; focus and \`press Enter\` may work instead.`,
    );
  }
  if (verdict === "unseen") {
    throw new Fault(
      "outcome_unknown",
      `The press on ${aim.subject} was sent, but was not seen to arrive. Check the page before you click again.`,
    );
  }
  return verdict === "hit";
}

export function click(step: Step, input: ClickStep): Promise<ActedJson> {
  return onTarget(step, input.target, async (frame, target) => {
    const aim = await frame.page.aim(target, "press", pointOf(input.position));
    if (typeof aim === "string") {
      step.subject = aim;
      step.deliverTo(frame);
    } else if (!(await press(step, frame, aim, input))) {
      return { unconfirmed: true, note: "The page redrew it under the press, so it got the press but no click." };
    }
    return {};
  });
}

export function hover(step: Step, input: HoverStep): Promise<ActedJson> {
  return onTarget(step, input.target, async (frame, target) => {
    const aim = (await frame.page.aim(target, "hover", pointOf(input.position))) as Aim;
    const point = await approach(step, frame, aim);
    await frame.page.disarm();
    step.deliverTo(frame);
    // The keys stay down for the move only. `keydown` holds one for longer.
    if (input.modifiers.length > 0) await holding(step, input.modifiers, () => [move(step, point)]);
    return { subject: aim.subject };
  });
}
