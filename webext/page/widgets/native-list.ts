// A <select>. Chrome draws its menu outside the page, so the choice is made by script.

import { Fault } from "../../../bridge/wire/fault.ts";
import { requireEnabled } from "../aim.ts";
import { awaitDrawing } from "../changes.ts";
import { isVisible } from "../dom.ts";
import { announceChange, fieldFor, refuse, requireReachable } from "../fields.ts";
import { describe } from "../names.ts";
import { Refusal } from "../refusal.ts";
import { standInFor } from "./custom-list.ts";
import { awaitSecondThoughts } from "./hands.ts";
import { ListChoice } from "./list-choice.ts";
import { named, noSuchOption } from "./options.ts";
import type { Widget } from "./widget.ts";

export const nativeList: Widget = {
  commands: ["select"],
  matches: (element) => fieldFor(element, (candidate) => candidate instanceof HTMLSelectElement),
  read: (list) => (list as HTMLSelectElement).value,
  async *set(control, { values, deadline }) {
    const list = control as HTMLSelectElement;
    const standIn = standInFor(list);
    if (standIn) {
      // The stand-in may not follow a change made by script, and may fetch options that the select lacks.
      requireEnabled(list);
      if (values.length > 1 && !list.multiple) throw refuse(list, `takes one option, not ${values.length}.`);
      const labels = values.map((text) => [...list.options].find(({ value }) => value === text)?.label ?? text);
      const find = (): Element => (standIn.isConnected ? standIn : (standInFor(list) ?? standIn));
      return (yield* new ListChoice(find, deadline, list).set(labels)) ?? {};
    }
    const options = values.map((text) => optionNamed(list, text)).sort((a, b) => a.index - b.index);
    requireChoosable(list, options);
    const chosen = options.map(({ label }) => label);
    yield { kind: "script" };
    choose(list, options);
    await awaitDrawing();
    yield* awaitSecondThoughts(() => list.isConnected && options.every(({ selected }) => selected));
    const [wanted, kept] = [chosen, [...list.selectedOptions].map(({ label }) => label)].map((labels) =>
      JSON.stringify(labels),
    );
    if (!list.isConnected || kept === wanted) return { chosen };
    throw new Fault("not_actionable", `${describe(list)} did not keep ${wanted}: the page set it to ${kept}.`);
  },
};

export function requireChoosable(list: HTMLSelectElement, chosen: HTMLOptionElement[]): void {
  // A styled select hides the real one and follows its changes.
  if (isVisible(list) || !list.parentElement?.checkVisibility()) requireReachable(list);
  requireEnabled(list);
  const disabled = chosen.find((option) => option.matches(":disabled"));
  if (disabled) throw refuse(list, `has the option ${JSON.stringify(disabled.label)} disabled. Choose another.`);
  if (chosen.length > 1 && !list.multiple) throw refuse(list, `takes one option, not ${chosen.length}.`);
}

export function choose(list: HTMLSelectElement, chosen: HTMLOptionElement[]): void {
  list.focus({ preventScroll: true });
  if (list.multiple) for (const option of list.options) option.selected = chosen.includes(option);
  else list.selectedIndex = chosen[0]?.index ?? -1;
  announceChange(list);
}

function optionNamed(list: HTMLSelectElement, text: string): HTMLOptionElement {
  const options = [...list.options];
  const label = (option: HTMLOptionElement): string => option.label;
  const found = named(options, text, ({ value }) => value, label);
  if (new Set(found.map(({ value }) => value)).size > 1) {
    const values = found.map(({ value }) => JSON.stringify(value)).join(", ");
    const message = `(${describe(list)}) has several options named ${JSON.stringify(text)}. Use a value: ${values}.`;
    throw new Refusal("ambiguous", message, { final: true });
  }
  if (found[0]) return found[0];
  throw noSuchOption(list, text, options.map(label));
}
