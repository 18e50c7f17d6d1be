// fill, type, select and check. The page's widget table says what input the control needs, and this sends it.
import type { ActedJson, CheckStep, SelectStep, Target, TextStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { Refusal } from "../../page/refusal.ts";
import type { Turn } from "../../page/widgets/setting.ts";
import type { Command, Input, Outcome, Wanted } from "../../page/widgets/widget.ts";
import { parseChord } from "../browser/keys.ts";
import { followingInternals } from "./internals.ts";
import { findFocus, stroke, typeText } from "./keyboard.ts";
import { press } from "./pointer.ts";
import { type Frame, type Step, unlessGone } from "./step.ts";
import { onTarget, withRetries } from "./target.ts";

/** A form's field, named by its label, may be a control of any kind. */
export function fill(step: Step, { target, text }: TextStep): Promise<ActedJson> {
  const isField = target?.by.case === "field" || (target?.by.case === "described" && target.by.value.field);
  return set(step, target, isField ? null : "fill", [text]);
}

export async function type(step: Step, { target, text }: TextStep): Promise<ActedJson> {
  if (target) return set(step, target, "type", [text]);
  const { frame } = await withRetries(step, "", () => findFocus(step));
  return asActed(await follow(step, frame, await frame.page.beginSetting(null, "type", [text], Date.now())));
}

export async function select(step: Step, { target, options: [first = "", ...rest] }: SelectStep): Promise<ActedJson> {
  return set(step, target, "select", [first, ...rest]);
}

export function check(step: Step, { target, checked }: CheckStep): Promise<ActedJson> {
  return set(step, target, "check", [String(checked)]);
}

async function set(
  step: Step,
  target: Target | undefined,
  command: Command | null,
  values: Wanted["values"],
): Promise<ActedJson> {
  const deadline = Date.now() + step.timeoutMs;
  const outcome = await onTarget(step, target, (frame, local) =>
    followingInternals(step, frame, local, async () =>
      follow(step, frame, await frame.page.beginSetting(local, command, values, deadline)),
    ),
  );
  return asActed(outcome);
}

function asActed({ subject, note, chosen, unconfirmed = false }: Outcome): ActedJson {
  return { subject, note, unconfirmed, selected: chosen };
}

async function follow(step: Step, frame: Frame, first: Turn): Promise<Outcome> {
  const beganAt = Date.now();
  let turn = first;
  step.readsBack = true;
  while ("input" in turn) {
    const { input, ifPageLeft } = turn;
    step.subject = ifPageLeft.subject ?? "";
    const heldBack = await send(step, frame, input);
    const { traffic } = step.tab.loading;
    const askedForData = traffic.askedForDataSince(beganAt);
    const awaitsData = traffic.since(beganAt).some(({ kind, ended }) => kind === "data" && !ended);
    turn = (await unlessGone(frame.page.resumeSetting({ heldBack, askedForData, awaitsData }))) ?? {
      outcome: ifPageLeft,
    };
  }
  return turn.outcome;
}

/** Returns the reason if a press was held back. */
async function send(step: Step, frame: Frame, input: Input): Promise<string | undefined> {
  if (input.kind === "press") {
    return press(step, frame, input.aim).then(
      () => undefined,
      (error) => (error instanceof Refusal ? error.message : Promise.reject(error)),
    );
  }
  step.deliverTo(frame);
  if (input.kind === "chord") await stroke(step, parseChord(input.chord));
  if (input.kind === "type") await typeText(step, input.text);
  if (input.kind === "insert") await step.send("Input.insertText", { text: input.text });
  return undefined;
}
