// Keys, typing and filling.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, KeyStep, TargetStep, TextStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Reading } from "../../page/fields.ts";
import { CONTROL, IS_MAC, type Key, keyForCharacter, META, parseChord, SHIFT, withShift } from "../browser/keys.ts";
import { linkChildren } from "./frames.ts";
import { type Frame, type Step, unlessGone } from "./step.ts";
import { onTarget, poll, withRetries } from "./target.ts";

/** On a Mac these shortcuts belong to the menu bar, which synthetic keys do not reach. */
const MAC_COMMANDS: Record<string, string> = {
  KeyA: "selectAll",
  KeyC: "copy",
  KeyV: "paste",
  KeyX: "cut",
  KeyZ: "undo",
};
/** The longest text that is typed again key by key when a field rejects it whole. */
const MAX_RETYPED = 64;

function keyEvent(step: Step, plain: Key, isDown: boolean): Promise<void> {
  const { tab } = step;
  tab.modifiers = isDown ? tab.modifiers | (plain.modifier ?? 0) : tab.modifiers & ~(plain.modifier ?? 0);
  const { key, code, keyCode, text, shifted, modifier } = tab.modifiers & SHIFT ? withShift(plain) : plain;
  const typed = isDown && (!(tab.modifiers & ~SHIFT) || key === "Enter") ? text : undefined;
  const command = IS_MAC && isDown && tab.modifiers & (META | CONTROL) ? MAC_COMMANDS[code] : undefined;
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
async function stroke(step: Step, keys: Key[]): Promise<void> {
  const downs = keys.map((key) => keyEvent(step, key, true));
  await Promise.all([...downs, ...keys.toReversed().map((key) => keyEvent(step, key, false))]);
}

async function typeText(step: Step, text: string): Promise<void> {
  for (const character of text.replace(/\r\n?/g, "\n")) await stroke(step, [keyForCharacter(character)]);
}

type Focus = Awaited<ReturnType<Frame["page"]["holdFocused"]>> & { frame: Frame };

/** Keys go to whichever frame has the focus, so that frame must pass the gate. */
async function findFocus(step: Step, frameId = 0): Promise<Focus> {
  const frame = await step.frame(frameId, "read");
  const focus = await frame.page.holdFocused();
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

function holding({ value }: Reading): string {
  if (value === undefined) return "something else (its value is secret)";
  return value === "" ? "nothing" : JSON.stringify(value.length > 200 ? `${value.slice(0, 200)}…` : value);
}

function verdictOn(step: Step, reading: Reading | undefined): ActedJson {
  if (!reading) return { note: "The field left the page before its value could be read back." };
  if (reading.likeness === "same") return {};
  if (reading.likeness === "reformatted") {
    return {
      note:
        reading.value === undefined ? "The field reformatted the text." : `The field shows it as ${holding(reading)}.`,
    };
  }
  throw new Fault(
    "not_actionable",
    `${step.subject} did not take the text: it now holds ${holding(reading)}. The page limits or rewrites what is entered; adjust the text.`,
  );
}

/** Typed text may be meant for the page's key handlers, so it is checked only where it should have stayed in a field. */
async function checkTyped(step: Step, frame: Frame, text: string): Promise<ActedJson> {
  if (/[\n\r\t]/.test(text)) return {};
  const reading = await unlessGone(frame.page.readBack(text, true));
  if (!reading || (reading.likeness === "different" && !reading.focused)) return {};
  const consumed = reading.likeness === "different" && reading.value === "" && reading.pageChanged;
  return consumed ? { note: "The page took the keys and left the field empty." } : verdictOn(step, reading);
}

export async function type(step: Step, { target, text }: TextStep): Promise<ActedJson> {
  const frame = target
    ? await onTarget(step, target, async (frame, local) => {
        step.subject = await frame.page.prepareType(local);
        step.deliverTo(frame);
        return frame;
      })
    : (await deliverToFocus(step)).frame;
  await typeText(step, text);
  return checkTyped(step, frame, text);
}

export async function insert(step: Step, { text }: TextStep): Promise<ActedJson> {
  const { frame, takesText, subject } = await deliverToFocus(step);
  if (!takesText)
    throw new Fault(
      "not_actionable",
      `The focus is on ${subject}, which takes no text. Focus a field first, or use fill.`,
    );
  await step.send("Input.insertText", { text });
  return checkTyped(step, frame, text);
}

export async function fill(step: Step, { target, text }: Pick<TextStep, "target" | "text">): Promise<ActedJson> {
  const { frame, wantsKeys } = await onTarget(step, target, async (frame, local) => {
    const { subject, wantsKeys } = await frame.page.prepareFill(local, text);
    step.subject = subject;
    step.deliverTo(frame);
    return { frame, wantsKeys };
  });
  const clear = (): Promise<void> => stroke(step, parseChord("Backspace"));
  const readBack = async (): Promise<Reading | undefined> =>
    (await unlessGone(frame.page.readBack(text, false))) ?? undefined;
  const enteredAt = Date.now();
  if (wantsKeys) await (text === "" ? clear() : step.send("Input.insertText", { text }));

  let reading = await readBack();
  const isTaken = async (): Promise<boolean> => {
    reading = await readBack();
    return reading?.likeness !== "different";
  };
  if (reading?.likeness !== "different" || (await poll(step, 150, isTaken))) return verdictOn(step, reading);
  // A field that hands its text on, as a scanner's or a tag box's does, must not get it twice.
  if (reading.value === "" && ((await frame.page.addedContent()) || step.tab.monitor.askedForDataAt >= enteredAt)) {
    throw new Fault(
      "outcome_unknown",
      `${step.subject} was emptied as the text went in, and the page reacted, so it may have used the text. Take a snapshot.`,
    );
  }
  // Some masks follow key presses only.
  if (wantsKeys && reading.focused && text.length <= MAX_RETYPED && !/[\n\r\t]/.test(text)) {
    if (await withRetries(step, step.subject, frame.page.reselect)) await clear();
    await typeText(step, text);
    await poll(step, 150, isTaken);
  }
  return verdictOn(step, reading);
}
