// The mouse itself: moves, buttons and the wheel.
import type { Protocol } from "devtools-protocol";
import type { ActedJson, MouseStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Point } from "../../page/aim.ts";
import { undoRaise } from "../browser/user-focus.ts";
import { sleep } from "../browser/wait.ts";
import { frameAt } from "./frames.ts";
import type { Step } from "./step.ts";

export type Button = "left" | "right" | "middle";
type MouseEvent = Protocol.Input.DispatchMouseEventRequest;

const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };

function mouseEvent(step: Step, type: MouseEvent["type"], more: Partial<MouseEvent> = {}): Promise<void> {
  const { x, y, buttons } = step.tab.pointer;
  const modifiers = step.tab.modifiers | (more.modifiers ?? 0);
  return step.send("Input.dispatchMouseEvent", { type, x, y, buttons, ...more, modifiers });
}

export function move(step: Step, { x, y }: Point): Promise<void> {
  const { buttons } = Object.assign(step.tab.pointer, { x, y });
  const button = (Object.keys(BUTTON_BITS) as Button[]).find((name) => buttons & BUTTON_BITS[name]) ?? "none";
  return mouseEvent(step, "mouseMoved", { button, force: buttons ? 0.5 : 0 });
}

export function down(step: Step, button: Button, clickCount = 1, modifiers = 0): Promise<void> {
  step.tab.pointer.buttons |= BUTTON_BITS[button];
  step.tab.press = { x: step.tab.pointer.x, y: step.tab.pointer.y, at: Date.now() };
  if (clickCount === 1) void undoRaise(step.tab.chromeId, step.tab.focusedWindow);
  return mouseEvent(step, "mousePressed", { button, clickCount, modifiers, force: 0.5 });
}

export function up(step: Step, button: Button, clickCount = 1, modifiers = 0): Promise<void> {
  step.tab.pointer.buttons &= ~BUTTON_BITS[button];
  return mouseEvent(step, "mouseReleased", { button, clickCount, modifiers });
}

export async function glide(step: Step, to: Point, moves: number, durationMs = 0): Promise<void> {
  const from = { ...step.tab.pointer };
  for (let done = 1; done <= moves; done++) {
    await move(step, { x: from.x + ((to.x - from.x) * done) / moves, y: from.y + ((to.y - from.y) * done) / moves });
    if (durationMs > 0) await sleep(durationMs / moves, step.signal);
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
