// Roles and states, as a snapshot shows them.

import { getRole } from "dom-accessibility-api";
import { closest, isFrame } from "./dom.ts";
import { declaredBy } from "./internals.ts";

const set = (words: string): ReadonlySet<string> => new Set(words.split(" "));

export const FIELD_ROLES = set("textbox searchbox combobox listbox spinbutton slider checkbox radio switch");
export const CONTROL_ROLES = FIELD_ROLES.union(
  set("button link option tab treeitem menuitem menuitemcheckbox menuitemradio"),
);
const TOGGLE_ROLES = set("checkbox radio switch menuitemcheckbox menuitemradio");
const NO_ROLE = set("none presentation generic document rowgroup");

/** Matches every element that may have one of CONTROL_ROLES. */
export const CONTROLS = `a[href],area[href],button,input,select,textarea,summary,[contenteditable],${[...CONTROL_ROLES].map((role) => `[role=${role}]`)}`;

/** The commonest tags, which need no lookup, and those to which ARIA gives no role. */
const TAG_ROLES = new Map([
  ...["div", "span", "b", "i", "em", "strong", "sup", "code", "body", "html"].map((tag) => [tag, ""] as const),
  ["p", "paragraph"],
  ["summary", "button"],
  ["blockquote", "blockquote"],
  ["canvas", "canvas"],
  ["video", "video"],
  ["audio", "audio"],
]);

/** Returns "" for an element that is only a wrapper. */
export function roleOf(element: Element): string {
  if (isFrame(element)) return "Iframe";
  if (!element.hasAttribute("role")) {
    if (isEditingHost(element)) return "textbox";
    const role = TAG_ROLES.get(element.localName) ?? declaredBy(element)?.role;
    if (role !== undefined) return role;
    if (element.matches("header,footer") && element.parentElement?.closest("article,section,main,aside")) return "";
  }
  const role = getRole(element) ?? "";
  if (role === "" && element instanceof HTMLInputElement) return element.type === "file" ? "button" : "textbox";
  if (role === "img") return "image";
  // Roles such as doc-noteref refine a link, which is what matters here.
  if (!CONTROL_ROLES.has(role) && element.matches("a[href],area[href]")) return "link";
  return NO_ROLE.has(role) ? "" : role;
}

export function isEditingHost(element: Element): element is HTMLElement {
  return (
    element instanceof HTMLElement &&
    (element.hasAttribute("contenteditable") || element === document.body) &&
    element.isContentEditable &&
    (element === document.body || !element.parentElement?.isContentEditable)
  );
}

export function isDisabled(element: Element): boolean {
  return (
    declaredBy(element)?.disabled === "true" ||
    closest(element, ":disabled:not(fieldset),[aria-disabled=true]") !== undefined
  );
}

export function isReadOnly(element: Element): boolean {
  return element.matches("input[readonly],textarea[readonly],[aria-readonly=true]");
}

export function isNativeToggle(element: Element | null): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

/** The first aria-checked seen on each native toggle, or null once a script is known to keep it up to date. */
const firstDeclared = new WeakMap<Element, string | null>();

/** Some switches keep their state in aria-checked and let `checked` drift. Others leave aria-checked as their HTML had it. */
function nativeState(toggle: HTMLInputElement): string {
  const declared = toggle.ariaChecked;
  if (declared === null || toggle.type === "radio") return String(toggle.checked);
  if (!firstDeclared.has(toggle)) firstDeclared.set(toggle, declared);
  if (firstDeclared.get(toggle) !== declared) firstDeclared.set(toggle, null);
  return firstDeclared.get(toggle) === null ? declared : String(toggle.checked);
}

/** "true", "false" or "mixed"; undefined for an element that cannot be checked. */
export function checkedState(element: Element): string | undefined {
  if (isNativeToggle(element)) return element.indeterminate ? "mixed" : nativeState(element);
  const declared = declaredBy(element);
  return (
    element.ariaChecked ??
    element.ariaPressed ??
    declared?.checked ??
    declared?.pressed ??
    (TOGGLE_ROLES.has(roleOf(element)) ? "false" : undefined)
  );
}

const TYPED_INPUTS = set("password file date time datetime-local month week color");

export function statesOf(element: Element, role: string): string[] {
  const states: string[] = [];
  if (role === "heading") states.push(`level=${element.ariaLevel ?? /^h(\d)$/.exec(element.localName)?.[1] ?? 2}`);
  if (!CONTROL_ROLES.has(role)) return states;
  if (element instanceof HTMLInputElement && TYPED_INPUTS.has(element.type)) states.push(`type=${element.type}`);
  if (TOGGLE_ROLES.has(role)) states.push(`checked=${checkedState(element)}`);
  const declared = declaredBy(element);
  const pressed = element.ariaPressed ?? declared?.pressed;
  if (pressed) states.push(`pressed=${pressed}`);
  const expanded = expandedState(element, role);
  if (expanded) states.push(`expanded=${expanded}`);
  if (element instanceof HTMLOptionElement ? element.selected : (element.ariaSelected ?? declared?.selected) === "true")
    states.push("selected");
  if (element.matches(":disabled,[aria-disabled=true]") || declared?.disabled === "true") states.push("disabled");
  if (!FIELD_ROLES.has(role)) return states;
  if (isReadOnly(element)) states.push("readonly");
  if (element.matches(":required,[aria-required=true]")) states.push("required");
  if (element.matches(":user-invalid,[aria-invalid=true]")) states.push("invalid");
  return states;
}

function expandedState(element: Element, role: string): string | null {
  if (element.localName === "summary") return String(element.parentElement?.hasAttribute("open"));
  if (element.localName === "select" && role === "combobox") return "false";
  return element.ariaExpanded ?? declaredBy(element)?.expanded ?? null;
}
