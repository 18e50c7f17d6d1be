// A list that the page draws itself. It is opened, searched and pressed, as a user would.

import { closest, lineage } from "../dom.ts";
import { fieldFor } from "../fields.ts";
import { EDITABLE_SEARCH, inputOf, POPUPS, shownChoice } from "../list-face.ts";
import { Refusal } from "../refusal.ts";
import { CONTROLS, isReadOnly } from "../roles.ts";
import { seenIn, showsItself } from "../sight.ts";
import { LEFT, ListChoice } from "./list-choice.ts";
import { isMarked, labelOf } from "./list-popup.ts";
import { noSuchOption } from "./options.ts";
import { text } from "./text.ts";
import type { Wanted, Widget, Work } from "./widget.ts";

const LISTS =
  "[role=combobox],[role=listbox],[role=tree],[aria-haspopup=listbox],[aria-haspopup=tree],input[aria-autocomplete=list]";
/** These suggest in a popup that is outside the page, or that is a calendar. */
const NOT_LISTS = "select,input[list],input[aria-haspopup=dialog],[contenteditable]";
const ROWS = "li+li,a+a,div+div,button+button+button";
const PANELS = "dialog,[role=dialog],[role=alertdialog],:has(form,h1,h2,h3)";

export function isList(element: Element): boolean {
  return element.matches(LISTS) && !element.matches(NOT_LISTS);
}

export const customList: Widget = {
  commands: ["select"],
  ifPageLeft: LEFT,
  matches(element) {
    if (isList(element)) return element;
    if (element.matches("input") && element.parentElement?.closest("[role=combobox]")) return element;
    return fieldFor(element, (inner) => isList(inner) && !inner.matches(POPUPS));
  },
  read(list) {
    if (list.matches(POPUPS) && !list.ariaExpanded)
      return seenIn(list)
        .filter((inner) => inner.role && isMarked(inner))
        .map(labelOf)
        .join(", ");
    return shownChoice(list);
  },
  async *set(control, wanted) {
    const find = (): Element => {
      if (control.isConnected) return control;
      const again = wanted.findAgain();
      return customList.matches(again) ?? again;
    };
    const input = inputOf(control);
    if (!wanted.command && input && !isReadOnly(input) && showsItself(input))
      return yield* chooseOrType(find, input, wanted);
    return (yield* new ListChoice(find, wanted.deadline).set(wanted.values)) ?? {};
  },
};

/** In a form, a field that only suggests takes text that is none of its options. */
async function* chooseOrType(find: () => Element, input: Element, wanted: Wanted): Work {
  const [value] = wanted.values;
  if (value === "") return yield* text.set(input, wanted);
  const choice = new ListChoice(find, wanted.deadline);
  const outcome = yield* choice.set(wanted.values, false);
  if (outcome) return outcome;
  if (yield* choice.keepsText(value)) return { note: "It is none of the field's suggestions, and stands as typed." };
  const { code, message } = noSuchOption(find(), value, choice.labels);
  throw new Refusal(code, `${message} ${yield* choice.tidy()}`, { final: true });
}

/** What `select` may open although no role calls it a list. A link or a plain button does something else when pressed. */
export function unmarkedList(element: Element): Element | undefined {
  if (element.matches(EDITABLE_SEARCH)) return element;
  const control = closest(element, "[role=combobox],[aria-haspopup],[aria-expanded]");
  if (control) return control;
  if (element.matches("input"))
    return element.matches(":is(:not([type]),[type=text],[type=search]):not([list])") ? element : undefined;
  const isMenu = (other: Element | null): boolean =>
    other !== null && !showsItself(other) && other.querySelector(ROWS) !== null && !other.matches(PANELS);
  if (closest(element, CONTROLS)) {
    const submits = element instanceof HTMLButtonElement && element.form !== null && element.type === "submit";
    return !submits && isMenu(element.nextElementSibling) ? element : undefined;
  }
  const invitesPress =
    getComputedStyle(element).cursor === "pointer" ||
    element.matches("[tabindex],[onclick]") ||
    inputOf(element) !== undefined ||
    [element.nextElementSibling, ...element.children].some(isMenu);
  return invitesPress ? (element instanceof HTMLLabelElement ? (element.control ?? element) : element) : undefined;
}

/** The list that a page draws in place of a select that it hides. */
export function standInFor(select: HTMLSelectElement): Element | undefined {
  if (showsItself(select) && select.getBoundingClientRect().width > 2) return undefined;
  const labels = [...select.options].map(({ label }) => label).slice(-3);
  const wrappers = lineage(select.parentElement)
    .take(2)
    .filter((at) => at.matches("[tabindex],[role=combobox],[role=listbox]"));
  for (const near of [select.nextElementSibling, ...wrappers, select.previousElementSibling, select.parentElement]) {
    if (!near || !showsItself(near) || near.matches("body,form,label") || near.querySelectorAll("select").length > 1)
      continue;
    const parts = [near, ...seenIn(near)];
    // A field with a name is sent with the form, so it is a field in its own right.
    if (parts.some((part) => part.matches("input[name],select") && part !== select)) continue;
    const [list, ...others] = parts.filter((part) => isList(part) && (!part.matches(POPUPS) || part.ariaExpanded));
    if (list && others.every((other) => list.contains(other))) return list;
    const drawnText = [...near.childNodes].map((node) => (node === select ? "" : node.textContent)).join(" ");
    const hasOptions = labels.length > 1 && labels.every((label) => drawnText.includes(label));
    if (
      hasOptions ||
      (near !== select.parentElement && near.querySelector("input:not([name])") && near.querySelector("ul"))
    )
      return near;
  }
  return undefined;
}
