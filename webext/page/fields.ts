// Finds a field behind a target, and gives it the focus.

import { coverOf, decorates, expose, requireEnabled, requireVisible } from "./aim.ts";
import { allElements, encloses, focusedElement, isVisible, lineage } from "./dom.ts";
import { describe } from "./names.ts";
import { hasEditContext, surfaceOf } from "./proxy.ts";
import { Refusal } from "./refusal.ts";
import { isEditingHost, isReadOnly } from "./roles.ts";

type TextField = HTMLInputElement | HTMLTextAreaElement;

export function isTextField(element: Element | null): element is TextField {
  if (element instanceof HTMLTextAreaElement) return true;
  return (
    element instanceof HTMLInputElement &&
    !/^(checkbox|radio|file|submit|reset|button|image|hidden)$/.test(element.type)
  );
}

export function takesText(element: Element | null): element is HTMLElement {
  return (
    isTextField(element) || (element instanceof HTMLElement && (element.isContentEditable || hasEditContext(element)))
  );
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
export function requireReachable(input: Element): void {
  const field = surfaceOf(input);
  requireVisible(field);
  requireEnabled(input);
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

/** Some fields are read-only until they get the focus, to keep autofill away. */
export function focusWritable(field: Element): void {
  focus(field);
  if (isReadOnly(field))
    throw new Refusal("not_actionable", `(${describe(field)}) is read-only. If it opens a picker, click it.`);
}

export function selectContents(field: Element): void {
  if (isTextField(field)) field.select();
  else getSelection()?.selectAllChildren(field);
}

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
