// Lists, checkboxes and radio buttons.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, CheckStep, SelectStep, Target, TextStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { Refusal } from "../../page/refusal.ts";
import { fill } from "./keyboard.ts";
import { press } from "./pointer.ts";
import { type Step, unlessGone } from "./step.ts";
import { onTarget, poll, tryOnTarget } from "./target.ts";

/** How long a page may take to show the state that a click asked for. */
const EFFECT_TIMEOUT_MS = 1000;

export async function select(
  step: Step,
  { target, options }: Pick<SelectStep, "target" | "options">,
): Promise<ActedJson> {
  const { frame, labels } = await onTarget(step, target, async (frame, local) => {
    const { subject, labels } = await frame.page.select(local, options);
    step.subject = subject;
    if (labels) step.deliverTo(frame);
    return { frame, labels };
  });
  if (!labels) {
    for (const option of options) await clickOption(step, target, option);
    return { json: JSON.stringify(options) };
  }
  const json = JSON.stringify(labels);
  const kept = JSON.stringify((await unlessGone(frame.page.selectedLabels())) ?? labels);
  if (kept === json) return { json };
  throw new Fault("not_actionable", `${step.subject} did not keep ${json}: the page set it to ${kept}.`);
}

/** Chooses from a list that is built from ARIA roles, as a user would. */
async function clickOption(step: Step, list: Target | undefined, option: string): Promise<void> {
  await onTarget(step, list, async (frame, local) => {
    if (!(await frame.page.isListOpen(local))) await press(step, frame, await frame.page.aimAtHeld());
  });
  const frame = await onTarget(step, list, async (frame, local) => {
    const aim = await frame.page.aimAtOption(local, option);
    if (aim) await press(step, frame, aim);
    return frame;
  });
  if (await poll(step, EFFECT_TIMEOUT_MS, async () => (await unlessGone(frame.page.isOptionTaken())) ?? true)) return;
  throw new Fault(
    "not_actionable",
    `"${option}" was clicked in ${step.subject}, but the list does not show it as chosen. Take a snapshot.`,
  );
}

export function check(step: Step, { target, checked }: CheckStep): Promise<ActedJson> {
  return setToggle(step, target, checked, null);
}

async function setToggle(
  step: Step,
  target: Target | undefined,
  checked: boolean,
  label: string | null,
): Promise<ActedJson> {
  const wanted = String(checked);
  const frame = await onTarget(step, target, async (frame, local) => {
    const { subject, state, isRadio } = await frame.page.holdToggle(local, label);
    step.subject = subject;
    if (state === wanted) return undefined;
    if (isRadio && !checked)
      throw new Fault("not_actionable", `${subject} is cleared only by checking another button of its group.`);
    await press(step, frame, await frame.page.aimAtHeld());
    // A box that stands for a mixed selection may pass through the opposite state first.
    if (state === "mixed" && (await frame.page.heldState()) === String(!checked)) {
      await press(step, frame, await frame.page.aimAtHeld());
    }
    return frame;
  });
  if (!frame || !target) return { note: "It was so already." };

  /** Undefined when the toggle has left the page, as a finished to-do item does. */
  const stateNow = async (): Promise<string | undefined> => {
    await unlessGone(frame.page.settle());
    const held = await unlessGone(frame.page.heldState());
    if (held !== null) return held;
    const redrawn = tryOnTarget(step, target, (frame, local) => frame.page.holdToggle(local, label));
    return (await unlessGone(redrawn).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error))))
      ?.state;
  };
  let state: string | undefined;
  await poll(step, EFFECT_TIMEOUT_MS, async () => {
    state = await stateNow();
    return state === undefined || state === wanted;
  });
  if (state === wanted) return {};
  if (state === undefined) return { note: "It left the page after the click." };
  throw new Fault(
    "not_actionable",
    `${step.subject} was clicked, but the page left it ${checked ? "unchecked" : "checked"}. It may want something else done first.`,
  );
}

/** Fills a text field or, when the target is a form's field by its name, sets a field of any kind. */
export async function fillAny(step: Step, input: TextStep): Promise<ActedJson> {
  const { target, text } = input;
  const kind =
    target?.by.case === "field"
      ? await onTarget(step, target, (frame, local) => frame.page.kindOfField(local))
      : "text";
  if (kind === "text") return fill(step, input);
  if (kind === "list") return select(step, { target, options: [text] });
  if (kind === "radio") return setToggle(step, target, true, text);
  const checked = /^(true|yes|on|checked|1)$/i.test(text);
  if (checked || /^(false|no|off|unchecked|0|)$/i.test(text)) return setToggle(step, target, checked, null);
  throw new Fault("bad_input", `${target?.given} is a checkbox. Give it true or false.`);
}
