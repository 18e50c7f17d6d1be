// Lists, checkboxes and radio buttons.

import { requireEnabled } from "./aim.ts";
import { allElements, clip, closest, isVisible } from "./dom.ts";
import { announceChange, fieldFor, refuse, requireReachable } from "./fields.ts";
import { fold } from "./locate.ts";
import { describe, nameOf } from "./names.ts";
import { Refusal } from "./refusal.ts";
import { checkedState, isNativeToggle, roleOf } from "./roles.ts";
import { keep } from "./target.ts";

const CHOSEN = "[aria-selected=true],[aria-checked=true]";

/** The best-matching items: by value, by label, then by label in any case. */
function named<T>(items: T[], wanted: string, value: (item: T) => string | null, label: (item: T) => string): T[] {
  const tests = [
    (item: T) => value(item) === wanted,
    (item: T) => label(item) === wanted,
    (item: T) => fold(label(item)) === fold(wanted) || fold(value(item) ?? "\0") === fold(wanted),
  ];
  return tests.map((test) => items.filter(test)).find((found) => found.length > 0) ?? [];
}

function noSuchOption(list: Element, wanted: string, labels: string[]): Refusal {
  const near = labels.filter((label) => fold(label).includes(fold(wanted)));
  const offered = (near.length > 0 ? near : labels).map((label) => JSON.stringify(label));
  const choice = offered.length > 0 ? `It offers ${clip(offered.join(", "), 400)}.` : "It shows no options.";
  return new Refusal("not_found", `(${describe(list)}) has no option ${JSON.stringify(wanted)}. ${choice}`);
}

export function nativeList(element: Element): HTMLSelectElement | undefined {
  return fieldFor(element, (candidate) => candidate instanceof HTMLSelectElement) as HTMLSelectElement | undefined;
}

/** Chrome draws a select's menu outside the page, so the choice is made by script. */
export function setOptions(list: HTMLSelectElement, chosen: HTMLOptionElement[]): void {
  // A styled select hides the real one and follows its changes.
  if (isVisible(list) || !list.parentElement?.checkVisibility()) requireReachable(list);
  requireEnabled(list);
  const disabled = chosen.find((option) => option.matches(":disabled"));
  if (disabled) throw refuse(list, `has the option ${JSON.stringify(disabled.label)} disabled. Choose another.`);
  if (chosen.length > 1 && !list.multiple) throw refuse(list, `takes one option, not ${chosen.length}.`);
  keep(list).focus({ preventScroll: true });
  if (list.multiple) for (const option of list.options) option.selected = chosen.includes(option);
  else list.selectedIndex = chosen[0]?.index ?? -1;
  announceChange(list);
}

export function optionsNamed(list: HTMLSelectElement, wanted: string[]): HTMLOptionElement[] {
  const options = [...list.options];
  return wanted.map((text) => {
    const found = named(
      options,
      text,
      ({ value }) => value,
      ({ label }) => label,
    );
    if (new Set(found.map(({ value }) => value)).size > 1) {
      const values = found.map(({ value }) => JSON.stringify(value)).join(", ");
      throw new Refusal(
        "ambiguous",
        `(${describe(list)}) has several options named ${JSON.stringify(text)}. Use a value: ${values}.`,
        { final: true },
      );
    }
    if (found[0]) return found[0];
    throw noSuchOption(
      list,
      text,
      options.map(({ label }) => label),
    );
  });
}

export function isCustomList(element: Element): boolean {
  return /^(combobox|listbox)$/.test(roleOf(element)) || element.matches("[aria-haspopup=listbox]");
}

/** The options that a list built from ARIA roles is showing. */
export function shownOptions(list: Element): Element[] {
  const owned = roleOf(list) === "listbox" ? [list] : (list.ariaControlsElements ?? []);
  const elements =
    owned.length > 0
      ? owned.flatMap((popup) => allElements(popup))
      : list.ariaExpanded === "false"
        ? []
        : allElements();
  return elements.filter((element) => element.role === "option" && isVisible(element));
}

export function customOption(list: Element, wanted: string): Element {
  const options = shownOptions(list);
  const label = (option: Element): string => nameOf(option, "option");
  const found = named(options, wanted, (option) => option.getAttribute("data-value"), label);
  if (found.length > 1)
    throw refuse(list, `has several options named ${JSON.stringify(wanted)}. Click one by its ref.`);
  if (found[0]) return found[0];
  throw noSuchOption(list, wanted, options.map(label));
}

export function isAmongChosen(option: Element): boolean {
  return option.matches(CHOSEN) && closest(option, "[aria-multiselectable=true]") !== undefined;
}

/** A list shows that it took an option by marking it, or by closing. */
export function isTaken(option: Element): boolean {
  return !option.isConnected || !isVisible(option) || option.matches(CHOSEN);
}

export function toggleFor(element: Element): Element {
  const isToggle = (candidate: Element): boolean => checkedState(candidate) !== undefined;
  const toggle = fieldFor(element, isToggle) ?? closest(element, "[aria-checked]");
  if (!toggle) throw refuse(element, "is not a checkbox, radio button or switch. Use click.");
  return toggle;
}

/** The button of a radio group that has this value or label. */
export function radioNamed(member: HTMLInputElement, wanted: string): HTMLInputElement {
  const group = [...(member.getRootNode() as ParentNode).querySelectorAll("input")].filter(
    (other) => isNativeToggle(other) && other.name === member.name && other.form === member.form,
  );
  const label = (radio: Element): string => nameOf(radio, "radio");
  const [found] = named(group, wanted, ({ value }) => value, label);
  if (found) return found;
  if (/^(true|yes|on|checked)$/i.test(wanted)) return member;
  throw noSuchOption(member, wanted, group.map(label));
}
