// Inputs that are set through the browser's own picker, which is out of reach, so the value is given by script.

import { awaitDrawing } from "../changes.ts";
import { announceChange, fieldFor, focusWritable, refuse, requireReachable, takesText } from "../fields.ts";
import { LEFT, readBack, verdictOn } from "./reading.ts";
import type { Widget } from "./widget.ts";

/** The form that each type's values take. */
const EXAMPLES: Record<string, string> = {
  date: "2031-03-09",
  time: "14:30",
  "datetime-local": "2031-03-09T14:30",
  month: "2031-03",
  week: "2031-W10",
  color: "#3366ff",
  range: "a number within its range and step",
};

export const picker: Widget = {
  commands: ["fill"],
  ifPageLeft: LEFT,
  matches(element) {
    const field = fieldFor(element, takesText);
    return field instanceof HTMLInputElement && field.type in EXAMPLES ? field : undefined;
  },
  read: (input) => (input as HTMLInputElement).value,
  async *set(control, { values: [given] }) {
    const [input, text] = [control as HTMLInputElement, given.trim()];
    requireReachable(input);
    focusWritable(input);
    requireAccepted(input, text);
    yield { kind: "script" };
    input.value = text;
    announceChange(input);
    await awaitDrawing();
    return verdictOn(input, readBack(input, text));
  },
};

function requireAccepted(input: HTMLInputElement, text: string): void {
  const probe = input.cloneNode() as HTMLInputElement;
  probe.value = text;
  const same = input.type === "range" ? Number(probe.value) === Number(text) : probe.value !== "" || text === "";
  if (!same || (input.type === "color" && probe.value !== text.toLowerCase())) {
    throw refuse(input, `takes a value such as ${EXAMPLES[input.type]}. Nothing was entered.`);
  }
}
