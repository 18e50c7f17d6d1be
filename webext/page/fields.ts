// Gets text fields ready for real input, and reads back what they took.

import { coverOf, decorates, expose, requireEnabled, requireVisible } from "./aim.ts";
import { allElements, encloses, focusedElement, isVisible, lineage } from "./dom.ts";
import { describe, rawValue } from "./names.ts";
import { Refusal } from "./refusal.ts";
import { isEditingHost, isNativeToggle, isReadOnly } from "./roles.ts";
import { isSecret } from "./secrets.ts";
import { keep } from "./target.ts";
import { compareValues, type Likeness } from "./values.ts";

type TextField = HTMLInputElement | HTMLTextAreaElement;

/** Inputs that are set through a picker, which is out of reach, and the form that their values take. */
const PICKERS: Record<string, string> = {
  date: "2031-03-09",
  time: "14:30",
  "datetime-local": "2031-03-09T14:30",
  month: "2031-03",
  week: "2031-W10",
  color: "#3366ff",
  range: "a number within its range and step",
};

function isTextField(element: Element | null): element is TextField {
  if (element instanceof HTMLTextAreaElement) return true;
  return (
    element instanceof HTMLInputElement &&
    !/^(checkbox|radio|file|submit|reset|button|image|hidden)$/.test(element.type)
  );
}

export function takesText(element: Element | null): element is HTMLElement {
  return isTextField(element) || (element instanceof HTMLElement && element.isContentEditable);
}

/** The field that a target stands for: itself, the one that it labels, or the only one inside it. */
export function fieldFor(element: Element, isField: (candidate: Element) => boolean): Element | undefined {
  if (isField(element)) return element;
  const labelled = lineage(element).find((at) => at instanceof HTMLLabelElement)?.control;
  if (labelled && isField(labelled)) return labelled;
  const inside = allElements(element).filter((inner) => isField(inner) && !inner.parentElement?.isContentEditable);
  const shown = inside.length > 1 ? inside.filter(isVisible) : inside;
  return shown.length === 1 ? shown[0] : undefined;
}

export function refuse(element: Element, why: string): Refusal {
  return new Refusal("not_actionable", `(${describe(element)}) ${why}`, { final: true });
}

/** A field needs no clear spot to take the focus, but one behind a modal layer is not the user's to fill. */
export function requireReachable(field: Element): void {
  requireVisible(field);
  requireEnabled(field);
  try {
    expose(field);
  } catch (problem) {
    const cover = coverOf(field);
    if (cover && !encloses(cover, field) && !decorates(cover, field)) throw problem;
  }
}

export function focus(element: Element): void {
  if (element instanceof HTMLElement || element instanceof SVGElement) {
    (lineage(element).find(isEditingHost) ?? element).focus({ preventScroll: true });
  }
  const focused = focusedElement();
  if (focused && (encloses(element, focused) || (isEditingHost(focused) && encloses(focused, element)))) return;
  throw new Refusal("not_actionable", `(${describe(element)}) does not take the focus. Click it instead.`);
}

function editableField(element: Element): HTMLElement {
  const field = fieldFor(element, takesText);
  if (!field || !takesText(field)) {
    const other = isNativeToggle(element) ? "Use check." : element.matches("select") ? "Use select." : "";
    const advice = element.matches("[type=file]") ? "Use upload." : other || "Target the input itself.";
    throw refuse(element, `is not a text field. ${advice}`);
  }
  requireReachable(field);
  return keep(field);
}

/** Some fields are read-only until they get the focus, to keep autofill away. */
function focusWritable(field: Element): void {
  focus(field);
  if (isReadOnly(field))
    throw new Refusal("not_actionable", `(${describe(field)}) is read-only. If it opens a picker, click it.`);
}

function requireRoom(field: Element, length: number): void {
  if (!isTextField(field) || field.maxLength < 0 || length <= field.maxLength || field.type === "number") return;
  const hint = field.maxLength === 1 ? " For a row of one-character boxes, use type on the first." : "";
  throw refuse(field, `holds at most ${field.maxLength} characters, not ${length}. Nothing was entered.${hint}`);
}

export function selectContents(field: Element): void {
  if (isTextField(field)) field.select();
  else getSelection()?.selectAllChildren(field);
}

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

function pick(input: HTMLInputElement, text: string): void {
  const probe = input.cloneNode() as HTMLInputElement;
  probe.value = text;
  const same = input.type === "range" ? Number(probe.value) === Number(text) : probe.value !== "" || text === "";
  if (!same || (input.type === "color" && probe.value !== text.toLowerCase())) {
    throw refuse(input, `takes a value such as ${PICKERS[input.type]}. Nothing was entered.`);
  }
  input.value = text;
  announceChange(input);
}

/** Focuses the field and selects what it holds. Returns whether the text is still to be typed. */
export function prepareFill(element: Element, text: string): boolean {
  const field = editableField(element);
  requireRoom(field, text.length);
  focusWritable(field);
  if (field instanceof HTMLInputElement) {
    if (field.type in PICKERS) {
      pick(field, text.trim());
      return false;
    }
    if (field.type === "number" && !Number.isFinite(Number(text))) {
      throw refuse(field, "takes only a number, such as 1234.5. Nothing was entered.");
    }
  }
  selectContents(field);
  return text !== "" || rawValue(field) !== "";
}

/** Focuses the element, with the caret at the end unless it was there already. */
export function prepareType(element: Element): void {
  const field = fieldFor(element, takesText);
  if (!field) {
    requireReachable(element);
    focus(element);
    return;
  }
  const hadFocus = focusedElement() === field;
  focusWritable(editableField(field));
  if (hadFocus) return;
  selectContents(field);
  // This also moves the caret in inputs such as email, which have no setSelectionRange.
  getSelection()?.modify("move", "forward", "documentboundary");
}

export interface Reading {
  likeness: Likeness;
  /** What the field holds; undefined for a secret. */
  value: string | undefined;
  focused: boolean;
}

/** Compares what the field holds with the text, or with `within` looks for the text in it. */
export function readBack(field: Element, text: string, within: boolean): Reading | undefined {
  const value = rawValue(field);
  if (value === undefined || !field.isConnected) return undefined;
  const isPicker = field instanceof HTMLInputElement && field.type in PICKERS;
  return {
    likeness: compareValues(text, value, within && !isPicker),
    value: isSecret(field) ? undefined : value,
    focused: encloses(field, focusedElement()),
  };
}
