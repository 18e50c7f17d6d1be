// Clicks, hovers, drags and raw mouse input.
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../bridge/wire/fault.ts";
import type {
  ActedJson,
  ClickStep,
  DragStep,
  HoverStep,
  MouseStep,
} from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Point } from "../../page/aim.ts";
import type { Aim } from "../../page/pointing.ts";
import { Refusal } from "../../page/refusal.ts";
import { listen } from "../browser/debugger.ts";
import { BACKGROUND_TAB } from "../browser/keys.ts";
import { undoRaise } from "../browser/user-focus.ts";
import { sleep } from "../browser/wait.ts";
import { frameAt, toTab } from "./frames.ts";
import { type Frame, type Step, unlessGone } from "./step.ts";
import { onTarget, poll } from "./target.ts";

type Button = "left" | "right" | "middle";
type MouseEvent = Protocol.Input.DispatchMouseEventRequest;

const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };
const DRAG_MOVES = 5;

function mouseEvent(step: Step, type: MouseEvent["type"], more: Partial<MouseEvent> = {}): Promise<void> {
  const { x, y, buttons } = step.tab.pointer;
  const modifiers = step.tab.modifiers | (more.modifiers ?? 0);
  return step.send("Input.dispatchMouseEvent", { type, x, y, buttons, ...more, modifiers });
}

function move(step: Step, { x, y }: Point): Promise<void> {
  const { buttons } = Object.assign(step.tab.pointer, { x, y });
  const button = (Object.keys(BUTTON_BITS) as Button[]).find((name) => buttons & BUTTON_BITS[name]) ?? "none";
  return mouseEvent(step, "mouseMoved", { button, force: buttons ? 0.5 : 0 });
}

function down(step: Step, button: Button, clickCount = 1, modifiers = 0): Promise<void> {
  step.tab.pointer.buttons |= BUTTON_BITS[button];
  if (clickCount === 1) void undoRaise(step.tab.chromeId, step.tab.focusedWindow);
  return mouseEvent(step, "mousePressed", { button, clickCount, modifiers, force: 0.5 });
}

function up(step: Step, button: Button, clickCount = 1, modifiers = 0): Promise<void> {
  step.tab.pointer.buttons &= ~BUTTON_BITS[button];
  return mouseEvent(step, "mouseReleased", { button, clickCount, modifiers });
}

async function glide(step: Step, to: Point, moves: number, durationMs = 0): Promise<void> {
  const from = { ...step.tab.pointer };
  for (let done = 1; done <= moves; done++) {
    await move(step, { x: from.x + ((to.x - from.x) * done) / moves, y: from.y + ((to.y - from.y) * done) / moves });
    if (durationMs > 0) await sleep(durationMs / moves, step.signal);
  }
}

function notYet(aim: Aim, why: string): Refusal {
  return new Refusal("not_actionable", `(${aim.subject}) ${why}. Take a snapshot to see the page as it is now.`);
}

/** Moves the pointer onto the element, and makes sure that it arrived. */
async function approach(step: Step, frame: Frame, aim: Aim): Promise<Point> {
  const point = await toTab(step, frame, aim.point, true);
  // Chrome routes input to frames by what it last painted, which lags behind a scroll.
  const arrived = await poll(step, 300, () => move(step, point).then(frame.page.isHovered));
  if (arrived) return point;
  await frame.page.disarm();
  throw notYet(aim, "is not what the pointer meets at its place");
}

async function watchTop(step: Step, frame: Frame): Promise<void> {
  const top = frame.id === 0 ? undefined : await step.readableFrame(0);
  if (!top) return;
  await top.page.startWatching();
  step.watched.set(top.documentId, top);
}

/** Presses where the page script aimed, and fails unless the element got the press. */
export async function press(step: Step, frame: Frame, aim: Aim, how: Partial<ClickStep> = {}): Promise<void> {
  const button = (how.button || "left") as Button;
  const modifiers = how.newTab ? BACKGROUND_TAB : 0;
  await watchTop(step, frame);
  if (frame.id !== 0) await approach(step, frame, aim);
  const deliveredBefore = step.delivered;
  step.subject ||= aim.subject;
  step.deliverTo(frame);
  // Sent together: Chrome answers a lone move only at the next frame, and a dialog must not leave the button held.
  const events = frame.id === 0 ? [move(step, aim.point)] : [];
  for (const count of how.double ? [1, 2] : [1]) {
    events.push(down(step, button, count, modifiers), up(step, button, count, modifiers));
  }
  await Promise.all(events);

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
  if (verdict === "redrawn") {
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
}

export function click(step: Step, input: ClickStep): Promise<ActedJson> {
  return onTarget(step, input.target, async (frame, target) => {
    const aim = await frame.page.aim(target, "press");
    if (typeof aim !== "string") await press(step, frame, aim, input);
    else {
      step.subject = aim;
      step.deliverTo(frame);
    }
    return {};
  });
}

export function hover(step: Step, input: HoverStep): Promise<ActedJson> {
  return onTarget(step, input.target, async (frame, target) => {
    const aim = (await frame.page.aim(target, "hover")) as Aim;
    await approach(step, frame, aim);
    await frame.page.disarm();
    step.deliverTo(frame);
    return { subject: aim.subject };
  });
}

export async function drag(step: Step, { source, destination }: DragStep): Promise<ActedJson> {
  await onTarget(step, destination, (frame, target) => frame.page.checkDropTarget(target));
  const from = await onTarget(step, source, async (frame, target) => {
    const aim = (await frame.page.aim(target, "hover")) as Aim;
    const point = await approach(step, frame, aim);
    await Promise.all([frame.page.disarm(), frame.page.watchDrag()]);
    return { frame, point, subject: aim.subject };
  });

  let payload: Protocol.Input.DragData | undefined;
  const stop = listen(step.tab.chromeId, "Input.dragIntercepted", ({ data }) => {
    payload = data;
  });
  // Otherwise the system's own drag would start, and follow the user's real mouse.
  await step.send("Input.setInterceptDrags", { enabled: true });
  let dropped = false;
  try {
    step.deliverTo(from.frame);
    await down(step, "left");
    // A drag begins only after a few pixels, and it must begin before the destination is scrolled into view.
    await glide(step, { x: from.point.x + 8, y: from.point.y + 8 }, 2);
    if ((await from.frame.page.dragState()) === "started") await poll(step, 1000, async () => payload);
    const to = await onTarget(step, destination, async (frame, target) => {
      const aim = (await frame.page.aim(target, "drop")) as Aim;
      await frame.page.watchDrag();
      return { frame, point: await toTab(step, frame, aim.point, true), subject: aim.subject };
    });
    step.subject = `${from.subject} to ${to.subject}`;
    if (!payload) {
      await glide(step, to.point, DRAG_MOVES);
      return {};
    }
    Object.assign(step.tab.pointer, to.point);
    for (const type of ["dragEnter", "dragOver", "dragOver", "drop"] as const) {
      await step.send("Input.dispatchDragEvent", { type, ...to.point, data: payload, modifiers: step.tab.modifiers });
    }
    dropped = true;
    if (await poll(step, 300, async () => (await unlessGone(to.frame.page.dragState())) !== "none")) return {};
    throw new Fault(
      "not_actionable",
      `${to.subject} did not accept the drop of ${from.subject}. Target the drop zone itself.`,
    );
  } finally {
    stop();
    const cancel =
      payload && !dropped && step.send("Input.dispatchDragEvent", { type: "dragCancel", x: 0, y: 0, data: payload });
    await Promise.allSettled([cancel, up(step, "left"), step.send("Input.setInterceptDrags", { enabled: false })]);
  }
}

export async function mouse(step: Step, input: MouseStep): Promise<ActedJson> {
  const { action, x, y, steps, durationMs } = input;
  const button = (input.button || "left") as Button;
  const frame = await frameAt(step, action === "move" ? { x, y } : step.tab.pointer);
  await frame.page.startWatching();
  step.deliverTo(frame);
  if (action === "move") await glide(step, { x, y }, steps || Math.ceil(durationMs / 50) || 1, durationMs);
  else if (action === "down") await down(step, button);
  else if (action === "up") await up(step, button);
  else await mouseEvent(step, "mouseWheel", { deltaX: x, deltaY: y });
  step.requireArrival();
  return {};
}
