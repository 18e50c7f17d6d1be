// Keys and typing.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, KeyStep, TargetStep, TextStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { IS_MAC } from "../../policy/platform.ts";
import { type Key, keyForCharacter, macCommand, parseChord, SHIFT, withShift } from "../browser/keys.ts";
import { linkChildren } from "./frames.ts";
import { type Frame, type Step, unlessGone } from "./step.ts";
import { onTarget, withRetries } from "./target.ts";

function keyEvent(step: Step, plain: Key, isDown: boolean): Promise<void> {
  const { tab } = step;
  tab.modifiers = isDown ? tab.modifiers | (plain.modifier ?? 0) : tab.modifiers & ~(plain.modifier ?? 0);
  const { key, code, keyCode, text, shifted, modifier } = tab.modifiers & SHIFT ? withShift(plain) : plain;
  const typed = isDown && (!(tab.modifiers & ~SHIFT) || key === "Enter") ? text : undefined;
  const command = IS_MAC && isDown ? macCommand(code, tab.modifiers) : undefined;
  return step.send("Input.dispatchKeyEvent", {
    type: isDown ? (typed ? "keyDown" : "rawKeyDown") : "keyUp",
    modifiers: tab.modifiers | (shifted ? SHIFT : 0),
    key,
    code,
    windowsVirtualKeyCode: keyCode,
    location: modifier ? 1 : 0,
    text: typed,
    commands: command ? [command] : undefined,
  });
}

/** Downs and ups are sent together, so that a dialog cannot leave a key held. */
export async function stroke(step: Step, keys: Key[]): Promise<void> {
  const downs = keys.map((key) => keyEvent(step, key, true));
  await Promise.all([...downs, ...keys.toReversed().map((key) => keyEvent(step, key, false))]);
}

/** Presses and releases those of the named modifiers that `keydown` does not hold already. */
export function modifierKeys(step: Step, names: string[]): Record<"down" | "up", () => Promise<void>[]> {
  const keys = names.flatMap(parseChord).filter(({ modifier = 0 }) => !(step.tab.modifiers & modifier));
  return {
    down: () => keys.map((key) => keyEvent(step, key, true)),
    up: () => keys.toReversed().map((key) => keyEvent(step, key, false)),
  };
}

/** Sends input with modifiers held. As in a stroke, all is sent together. */
export async function holding(step: Step, names: string[], send: () => Promise<void>[]): Promise<void> {
  const keys = modifierKeys(step, names);
  await Promise.all([...keys.down(), ...send(), ...keys.up()]);
}

export async function typeText(step: Step, text: string): Promise<void> {
  for (const character of text.replace(/\r\n?/g, "\n")) await stroke(step, [keyForCharacter(character)]);
}

type Focus = Awaited<ReturnType<Frame["page"]["holdFocused"]>> & { frame: Frame };

/** Keys go to whichever frame has the focus, so that frame must pass the gate. */
export async function findFocus(step: Step, frameId = 0): Promise<Focus> {
  const frame = await step.frame(frameId, "read");
  const focus = await frame.page.holdFocused();
  if (!focus.isFrame) await step.witness?.noteFocus(frame);
  if (!focus.isFrame) return step.admit(frame.url).then(() => ({ ...focus, frame }));
  await linkChildren(step, frame);
  const inner = (await frame.page.holdFocused()).frameId;
  if (inner) return findFocus(step, inner);
  throw new Fault("not_actionable", "The focus is in a frame that cannot be reached. Click or focus an element first.");
}

async function deliverToFocus(step: Step): Promise<Focus> {
  const focus = await withRetries(step, "", () => findFocus(step));
  step.subject = focus.subject;
  step.deliverTo(focus.frame);
  return focus;
}

export function focus(step: Step, input: TargetStep): Promise<ActedJson> {
  return onTarget(step, input.target, async (frame, target) => {
    const subject = await frame.page.focus(target);
    step.deliverTo(frame);
    return { subject };
  });
}

export async function key(step: Step, { chord, down, up }: KeyStep): Promise<ActedJson> {
  const keys = parseChord(chord);
  await deliverToFocus(step);
  if (down && up) await stroke(step, keys);
  else await Promise.all((down ? keys : keys.toReversed()).map((each) => keyEvent(step, each, down)));
  step.requireArrival();
  return {};
}

async function checkTyped(frame: Frame, text: string): Promise<ActedJson> {
  return { note: (await unlessGone(frame.page.checkTyped(text)))?.note };
}

export async function insert(step: Step, { text }: TextStep): Promise<ActedJson> {
  const { frame, takesText, subject } = await deliverToFocus(step);
  if (!takesText)
    throw new Fault(
      "not_actionable",
      `The focus is on ${subject}, which takes no text. Focus a field first, or use fill.`,
    );
  await step.send("Input.insertText", { text });
  return checkTyped(frame, text);
}
