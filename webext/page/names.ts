// What an element is called, and what it holds.

import { computeAccessibleName } from "dom-accessibility-api";
import { childrenOf, clip, isRendered, squeeze } from "./dom.ts";
import { iconName } from "./icons.ts";
import { declaredBy } from "./internals.ts";
import { labelsOf, withKnownLabels } from "./labels.ts";
import { shownChoice } from "./list-face.ts";
import { CONTROL_ROLES, FIELD_ROLES, isEditingHost, roleOf } from "./roles.ts";
import { isSecret, shown } from "./secrets.ts";

const MAX_NAME = 150;
const NAMED_BY_CHILD = "fieldset,table,figure,img,area,svg,optgroup";

/** The text that a reader of the element meets, with images by their descriptions and without fields' values. */
export function textOf(element: Element, limit = MAX_NAME * 2): string {
  let text = "";
  const visit = (parent: Element): void => {
    for (const node of childrenOf(parent)) {
      if (text.length > limit) return;
      if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
      if (!(node instanceof Element) || node.ariaHidden === "true" || node.matches("select,textarea,input")) continue;
      if (!isRendered(node)) continue;
      const style = getComputedStyle(node);
      if (style.visibility !== "visible") continue;
      const label = node.ariaLabel ?? node.getAttribute("alt") ?? svgTitle(node);
      const gap = label || node.localName === "br" || !/^(inline|contents)$/.test(style.display) ? " " : "";
      text += gap;
      if (label) text += label;
      else visit(node);
      text += gap;
    }
  };
  visit(element);
  return squeeze(text);
}

function svgTitle(element: Element): string | undefined {
  return element.localName === "svg" ? element.querySelector("title")?.textContent : undefined;
}

export function nameOf(element: Element, role: string): string {
  return clip(squeeze(fullName(element, role)), MAX_NAME);
}

function fullName(element: Element, role: string): string {
  const references = element.hasAttribute("aria-labelledby") ? element.ariaLabelledByElements : null;
  const referenced = references?.map((label) => label.ariaLabel || textOf(label) || hiddenLabel(label)).join(" ");
  if (referenced?.trim()) return referenced;
  if (element.ariaLabel?.trim()) return element.ariaLabel;
  const declared = declaredBy(element)?.name;
  if (declared) return declared;
  if (element instanceof HTMLOptionElement) return element.label;
  if (element.matches("input,select,textarea")) return fieldName(element as HTMLInputElement);
  const namedByContent =
    role === "heading" ||
    role === "generic" ||
    (CONTROL_ROLES.has(role) && !/^(textbox|searchbox|combobox|listbox|slider|spinbutton)$/.test(role));
  if (element instanceof HTMLAreaElement) return element.alt || element.title;
  if (namedByContent) return contentName(element, role);
  if (element.matches(NAMED_BY_CHILD)) return standardName(element);
  const hint = element.getAttribute("title") ?? element.ariaPlaceholder ?? element.getAttribute("data-placeholder");
  return labelsText(element) || (hint ?? "");
}

function contentName(element: Element, role: string): string {
  // An icon font's private characters mean nothing outside that font.
  const legible = (name: string): string => (/[^\p{Co}\s]/u.test(name) ? name : "");
  // The library's walk costs about ten times ours, so it gets only the cases that ours leaves unnamed.
  const name = legible(textOf(element)) || legible(standardName(element)) || element.getAttribute("title");
  return name || (/^(button|link|tab|menuitem|generic)$/.test(role) ? iconName(element) : "");
}

function standardName(element: Element): string {
  // The standard name would include the values of fields inside the element.
  if ([...element.querySelectorAll("input,textarea")].some(isSecret) && !element.matches("fieldset")) return "";
  const options = { computedStyleSupportsPseudoElements: !element.matches(NAMED_BY_CHILD) };
  return withKnownLabels(element, () => computeAccessibleName(element, options));
}

function hiddenLabel(label: Element): string {
  return label.matches("input,textarea,select") ? "" : label.textContent;
}

function labelsText(element: Element): string {
  return labelsOf(element)
    .map((label) => textOf(label))
    .join(" ");
}

function fieldName(field: HTMLInputElement): string {
  if (/^(submit|reset|button|image)$/.test(field.type))
    return withKnownLabels(field, () => computeAccessibleName(field));
  return labelsText(field).trim() || field.title || field.placeholder || captionBefore(field) || field.name;
}

/** Many forms put a field's caption beside it with no markup to tie them. */
function captionBefore(field: Element): string {
  for (const start of [field, field.parentElement]) {
    let node = start?.previousSibling;
    while (node && !(node instanceof Element) && !(node instanceof Text && node.data.trim()))
      node = node.previousSibling;
    if (!node) continue;
    if (
      node instanceof Element &&
      (node.matches("input,select,textarea,button,a") || node.querySelector("input,select,textarea,button"))
    )
      break;
    const text = node instanceof Element ? (isRendered(node) ? textOf(node) : "") : squeeze(node.textContent ?? "");
    return text.length <= 40 ? text : "";
  }
  return "";
}

/** What the field holds, secret or not; undefined for an element that is no field. */
export function rawValue(element: Element): string | undefined {
  if (element instanceof HTMLInputElement && element.type === "file") {
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  }
  if (element.matches("input,textarea,select")) return (element as HTMLInputElement).value;
  if (element instanceof HTMLElement && element.isContentEditable) return element.innerText.replace(/\n$/, "");
  return element.ariaValueText ?? element.ariaValueNow ?? declaredBy(element)?.value;
}

/** The value on a snapshot's line. */
export function displayValue(element: Element, role: string): string {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (element instanceof HTMLInputElement) {
    if (/^(checkbox|radio|submit|reset|button|image)$/.test(element.type)) return "";
  } else if (!FIELD_ROLES.has(role) && !isEditingHost(element) && role !== "progressbar") return "";
  const value = role === "combobox" ? shownChoice(element) : (rawValue(element) ?? "");
  return shown(element, clip(squeeze(value), 200));
}

/** A few words for a message, such as `button "Save"` or `div#overlay "Loading"`. */
export function describe(element: Element): string {
  const role = roleOf(element);
  const name = clip(nameOf(element, role) || (FIELD_ROLES.has(role) ? "" : textOf(element)), 60);
  const mark = element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : "";
  const kind = role && name ? role : clip(element.localName + mark, 40);
  return name ? `${kind} ${JSON.stringify(name)}` : kind;
}
