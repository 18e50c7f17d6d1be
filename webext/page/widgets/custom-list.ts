// A list that is built from ARIA roles. It is opened and pressed, as a user would.

import { Fault } from "../../../bridge/wire/fault.ts";
import { allElements, closest, isVisible } from "../dom.ts";
import { refuse } from "../fields.ts";
import { describe, nameOf, rawValue, textOf } from "../names.ts";
import { roleOf } from "../roles.ts";
import { EFFECT_MS, poll, press, withRetries } from "./hands.ts";
import { named, noSuchOption } from "./options.ts";
import type { Widget } from "./widget.ts";

const CHOSEN = "[aria-selected=true],[aria-checked=true]";

export const customList: Widget = {
  commands: ["select"],
  matches: (element) =>
    /^(combobox|listbox)$/.test(roleOf(element)) || element.matches("[aria-haspopup=listbox]") ? element : undefined,
  read: (list) => rawValue(list) ?? textOf(list),
  async *set(control, { values, deadline, findAgain }) {
    const subject = describe(control);
    const list = (): Element => (control.isConnected ? control : findAgain());
    for (const value of values) {
      if (shownOptions(list()).length === 0) yield* press(deadline, list);
      let option = await withRetries(deadline, () => optionNamed(list(), value));
      // A press would take back an option that is one of several chosen.
      if (!isAmongChosen(option)) yield* press(deadline, () => (option = optionNamed(list(), value)));
      if (await poll(EFFECT_MS, () => isTaken(option))) continue;
      throw new Fault(
        "not_actionable",
        `"${value}" was clicked in ${subject}, but the list does not show it as chosen. Take a snapshot.`,
      );
    }
    return { chosen: values };
  },
};

function shownOptions(list: Element): Element[] {
  const owned = roleOf(list) === "listbox" ? [list] : (list.ariaControlsElements ?? []);
  if (owned.length === 0 && list.ariaExpanded === "false") return [];
  const elements = owned.length > 0 ? owned.flatMap((popup) => allElements(popup)) : allElements();
  return elements.filter((element) => element.role === "option" && isVisible(element));
}

function optionNamed(list: Element, wanted: string): Element {
  const options = shownOptions(list);
  const label = (option: Element): string => nameOf(option, "option");
  const found = named(options, wanted, (option) => option.getAttribute("data-value"), label);
  if (found.length > 1)
    throw refuse(list, `has several options named ${JSON.stringify(wanted)}. Click one by its ref.`);
  if (found[0]) return found[0];
  throw noSuchOption(list, wanted, options.map(label));
}

function isAmongChosen(option: Element): boolean {
  return option.matches(CHOSEN) && closest(option, "[aria-multiselectable=true]") !== undefined;
}

/** A list shows that it took an option by marking it, or by closing. */
function isTaken(option: Element): boolean {
  return !option.isConnected || !isVisible(option) || option.matches(CHOSEN);
}
