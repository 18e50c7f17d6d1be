// Checkboxes, switches and radio buttons.

import { Fault } from "../../../bridge/wire/fault.ts";
import { awaitDrawing } from "../changes.ts";
import { closest } from "../dom.ts";
import { fieldFor } from "../fields.ts";
import { describe, nameOf } from "../names.ts";
import { Refusal } from "../refusal.ts";
import { checkedState, isNativeToggle } from "../roles.ts";
import { awaitSecondThoughts, EFFECT_MS, poll, press } from "./hands.ts";
import { named, noSuchOption } from "./options.ts";
import type { Wanted, Widget } from "./widget.ts";

const LEFT = "It left the page after the click.";

export const toggle: Widget = {
  commands: ["check"],
  ifPageLeft: LEFT,
  matches: (element) =>
    fieldFor(element, (candidate) => checkedState(candidate) !== undefined) ?? closest(element, "[aria-checked]"),
  read: (control) => checkedState(control) ?? "",
  async *set(control, wanted) {
    const { button, checked } = meaning(control, wanted);
    const [subject, before, state] = [describe(button), checkedState(button), String(checked)];
    if (before === state) return { subject, note: "It was so already." };
    if (!checked && button.matches("[type=radio],[role=radio]")) {
      throw new Fault("not_actionable", `${subject} is cleared only by checking another button of its group.`);
    }
    const current = (): Element =>
      button.isConnected ? button : meaning(toggle.matches(wanted.findAgain()) ?? button, wanted).button;
    yield* press(wanted.deadline, current);
    // A box that stands for a mixed selection may pass through the opposite state first.
    if (before === "mixed" && checkedState(button) === String(!checked)) yield* press(wanted.deadline, current);

    const ending = await poll(EFFECT_MS, async () => {
      await awaitDrawing();
      const now = stateOf(current);
      if (now === undefined) return { subject, note: LEFT };
      return now === state ? { subject } : undefined;
    });
    if (ending?.note) return ending;
    if (ending) {
      yield* awaitSecondThoughts(() => stateOf(current) === state);
      if ((stateOf(current) ?? state) === state) return ending;
    }
    throw new Fault(
      "not_actionable",
      `${subject} was clicked, but the page left it ${checked ? "unchecked" : "checked"}. It may want something else done first.`,
    );
  },
};

/** Undefined when the toggle has left the page, as a finished to-do item does. */
function stateOf(find: () => Element): string | undefined {
  try {
    const button = find();
    return button.isConnected ? checkedState(button) : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** In a form, a radio group takes the label of one of its buttons, and any other toggle takes yes or no. */
function meaning(control: Element, { command, values: [text] }: Wanted): { button: Element; checked: boolean } {
  if (!command && isNativeToggle(control) && control.type === "radio") {
    return { button: radioNamed(control, text), checked: true };
  }
  const checked = /^(true|yes|on|checked|1)$/i.test(text);
  if (checked || /^(false|no|off|unchecked|0|)$/i.test(text)) return { button: control, checked };
  throw new Refusal("bad_input", "is a checkbox. Give it true or false.", { final: true });
}

function radioNamed(member: HTMLInputElement, wanted: string): HTMLInputElement {
  const group = [...(member.getRootNode() as ParentNode).querySelectorAll("input")].filter(
    (other) => isNativeToggle(other) && other.name === member.name && other.form === member.form,
  );
  const label = (radio: Element): string => nameOf(radio, "radio");
  const [found] = named(group, wanted, ({ value }) => value, label);
  if (found) return found;
  if (/^(true|yes|on|checked)$/i.test(wanted)) return member;
  throw noSuchOption(member, wanted, group.map(label));
}
