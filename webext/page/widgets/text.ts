// Inputs, text areas and plain editable elements.

import { Fault } from "../../../bridge/wire/fault.ts";
import { nextFrame } from "../../../extractors/next-frame.ts";
import { addedContent, awaitDrawing, hasMutated } from "../changes.ts";
import { focusedElement, isVisible } from "../dom.ts";
import {
  fieldFor,
  focusWritable,
  isTextField,
  refuse,
  requireReachable,
  selectContents,
  takesText,
} from "../fields.ts";
import { describe, rawValue } from "../names.ts";
import { causeOfStirrings } from "../stirrings.ts";
import { calendarDisagrees } from "./calendar.ts";
import { commit, isInlineEditor } from "./commit.ts";
import { EFFECT_MS, poll, sleep, withRetries } from "./hands.ts";
import { picker } from "./picker.ts";
import { LEFT, type Reading, readBack, verdictOn } from "./reading.ts";
import type { Input, Outcome, Widget, Work } from "./widget.ts";

/** The longest text that is typed again key by key when a field rejects it whole. */
const MAX_RETYPED = 64;
/** How long a field may take to show what it was given. */
const ECHO_MS = 150;
const MASK_MS = 25;
const REPLACED = "Another field took its place as the text went in. Take a snapshot.";
const UNREAD =
  "Its calendar does not show that date. Press Enter or Tab, then check the value: it may want another format.";
const CLEAR: Input = { kind: "chord", chord: "Backspace" };
const KEYS_WITH_A_MEANING = /[\n\r\t]/;

export const text: Widget = {
  commands: ["fill", "type"],
  ifPageLeft: LEFT,
  matches: (element) => fieldFor(element, takesText),
  read: (field) => rawValue(field) ?? "",
  async *set(control, { command, values: [value], deadline, atCaret }) {
    if (command === "type") return yield* append(atCaret ? control : await enterAtEnd(control), value);
    requireFit(control, value);
    const isInline = command !== undefined && isInlineEditor(control);
    const twins = twinsOf(control);
    const field = await enter(control, twins);
    const finish = async (): Promise<Outcome> => {
      await commit(field, value, isInline);
      await awaitDrawing();
      if (successorOf(field, twins)) return { unconfirmed: true, note: REPLACED };
      const shown = !isVisible(field) && isVisible(control) ? control : field;
      const outcome = verdictOn(shown, readBack(shown, value));
      const isRead = await poll(EFFECT_MS / 2, () => !calendarDisagrees(field, value));
      return isRead ? outcome : { unconfirmed: true, note: UNREAD };
    };
    selectContents(field);
    const hasNothingToDo = value === "" && rawValue(field) === "";
    const input: Input = value === "" ? CLEAR : { kind: "insert", text: value };
    yield hasNothingToDo ? { kind: "script" } : input;

    let reading = await settledReading(field, value);
    if (reading?.likeness !== "different") return finish();
    // A field that hands its text on, as a scanner's or a tag box's does, must not get it twice.
    if (reading.value === "" && (addedContent() || (yield { kind: "script" }).askedForData)) {
      throw new Fault(
        "outcome_unknown",
        `${describe(field)} was emptied as the text went in, and the page reacted, so it may have used the text. Take a snapshot.`,
      );
    }
    // Some masks follow key presses only.
    if (!hasNothingToDo && reading.focused && value.length <= MAX_RETYPED && !KEYS_WITH_A_MEANING.test(value)) {
      await withRetries(deadline, () => selectAll(field));
      if (rawValue(field) !== "") yield CLEAR;
      yield { kind: "type", text: value };
      reading = await settledReading(field, value);
    }
    return reading?.likeness === "different" ? verdictOn(field, reading) : finish();
  },
};

/** The hidden fields that share a wrapper with one that shows. */
function twinsOf(field: Element): Element[] {
  const hidden = [...(field.parentNode?.children ?? [])].filter((other) => isTextField(other) && !isVisible(other));
  return hidden.includes(field) ? [] : hidden;
}

/** The twin that has taken the field's place and its focus, as a plain number does a formatted one's. */
function successorOf(field: Element, twins: Element[]): Element | undefined {
  return twins.find((twin) => twin === focusedElement() && !isVisible(field));
}

/** Focuses the field, and returns the one that takes the keys. */
async function enter(field: Element, twins: Element[]): Promise<Element> {
  requireReachable(field);
  if (twins.length > 0 && focusedElement() !== field) {
    (field as HTMLElement).focus({ preventScroll: true });
    await poll(ECHO_MS, () => successorOf(field, twins));
  }
  const entered = successorOf(field, twins) ?? field;
  focusWritable(entered);
  return entered;
}

async function enterAtEnd(control: Element): Promise<Element> {
  const focused = focusedElement();
  const field = await enter(control, twinsOf(control));
  if (field === focused) return field;
  selectContents(field);
  // This also moves the caret in inputs such as email, which have no setSelectionRange.
  getSelection()?.modify("move", "forward", "documentboundary");
  // A rich editor learns of the selection a moment later.
  if (!isTextField(field)) await nextFrame();
  // A mask draws itself and places the caret on a timer, which would go off among the keys.
  else if (field.value === "") await sleep(MASK_MS);
  return field;
}

async function* append(field: Element, value: string): Work {
  const before = rawValue(field);
  yield { kind: "type", text: value };
  const outcome = await checkTyped(field, value);
  // The text may have been there already.
  const hasReacted = causeOfStirrings() === "input" || focusedElement() !== field;
  if (value === "" || outcome.note || rawValue(field) !== before || hasReacted) return outcome;
  return { unconfirmed: true, note: "The field holds what it held before." };
}

function selectAll(field: Element): void {
  requireReachable(field);
  focusWritable(field);
  selectContents(field);
}

function requireFit(field: Element, value: string): void {
  if (!isTextField(field)) return;
  if (field.type === "number") {
    if (!Number.isFinite(Number(value)))
      throw refuse(field, "takes only a number, such as 1234.5. Nothing was entered.");
  } else if (field.maxLength >= 0 && value.length > field.maxLength) {
    const hint = field.maxLength === 1 ? " For a row of one-character boxes, use type on the first." : "";
    throw refuse(
      field,
      `holds at most ${field.maxLength} characters, not ${value.length}. Nothing was entered.${hint}`,
    );
  }
}

async function settledReading(field: Element, value: string): Promise<Reading | undefined> {
  await poll(ECHO_MS, async () => {
    await awaitDrawing();
    return readBack(field, value)?.likeness !== "different";
  });
  return readBack(field, value);
}

/** Typed text may be meant for the page's key handlers, so it is checked only where it should have stayed in a field. */
export async function checkTyped(field: Element, typed: string): Promise<Outcome> {
  if (KEYS_WITH_A_MEANING.test(typed)) return {};
  await awaitDrawing();
  const reading = readBack(field, typed, picker.matches(field) !== field);
  if (!reading || (reading.likeness === "different" && !reading.focused)) return {};
  const consumed = reading.likeness === "different" && reading.value === "" && hasMutated();
  if (!consumed) return verdictOn(field, reading);
  // A clock changes the page too.
  return causeOfStirrings() === "input"
    ? { note: "The page took the keys and left the field empty." }
    : { unconfirmed: true, note: "The field is empty, and the page changed, perhaps by itself." };
}
