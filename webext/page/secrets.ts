// Fields whose values never leave the page.

import { HIDDEN, isCardNumber, isSecretLabel, isSecretPair, type Sighting } from "../policy/secrecy.ts";
import { allRoots, knownRoots } from "./dom.ts";
import { labelsOf } from "./labels.ts";
import { nameOf } from "./names.ts";
import { inOnePass } from "./pass.ts";
import { isEditingHost } from "./roles.ts";

type Field = HTMLInputElement | HTMLTextAreaElement;

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc|cc-exp)/i;
/** A list's search field poses as a new password to keep Chrome's suggestions off its own. */
const SHUNS_AUTOFILL = "[role=combobox][autocomplete=new-password]";
const TAKES_NO_TEXT = /^(checkbox|radio|submit|button|reset|image|file|range|color)$/;
/** A session remembers only so many secrets. */
const MAX_LINES = 100;
const SAMPLE_CARD = "4111111111111111";
const SAMPLE_KEY = "k7Qx2Lm9Zt4Vb8Rc1Hw6";

/** A "show password" button changes the type of a field that still holds the secret. */
const onceSecret = new WeakSet<Element>();

export function isSecret(element: Element): boolean {
  if (onceSecret.has(element)) return true;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement))
    return isEditingHost(element) && isSecretEditable(element);
  if (TAKES_NO_TEXT.test(element.type)) return false;
  const secret =
    element.type === "password" ||
    (SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") && !element.matches(SHUNS_AUTOFILL)) ||
    showsDots(element) ||
    isNamedSecret(element);
  if (secret) onceSecret.add(element);
  return secret;
}

function showsDots(element: Element): boolean {
  return /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"));
}

function isSecretEditable(host: HTMLElement): boolean {
  const value = host.textContent.trim();
  return value !== "" && (showsDots(host) || holdsSecret(value, [host.id], [nameOf(host, "textbox")]));
}

/** Whether text that is about to go into the element is a secret. */
export function takesSecret(element: Element, text: string): boolean {
  if (isSecret(element)) return true;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return !TAKES_NO_TEXT.test(element.type) && isNamedSecret(element, text);
  return (
    isEditingHost(element) && (showsDots(element) || holdsSecret(text, [element.id], [nameOf(element, "textbox")]))
  );
}

/** Whether a field could hold the start of a key or a card number, which are known for secrets only once they are whole. */
export function mayBecomeSecret(field: Field): boolean {
  if (/^[2-6][\d -]{4,}$/.test(field.value) && takesSecret(field, SAMPLE_CARD)) return true;
  return !/\s/.test(field.value) && takesSecret(field, SAMPLE_KEY);
}

function isNamedSecret(field: Field, value = field.value || field.defaultValue): boolean {
  // In India a PIN code is a postal code.
  if (value === "" || field.autocomplete.includes("postal-code")) return false;
  const names = [field.name, field.id];
  // A label may be hidden from sight, or from the accessible name by an aria-label.
  const [label] = labelsOf(field);
  const labels = [nameOf(field, "textbox"), !label || label.contains(field) ? "" : label.textContent];
  return holdsSecret(value, names, labels);
}

function holdsSecret(value: string, names: string[], labels: string[]): boolean {
  return (
    names.some((name) => isSecretPair(name, value)) ||
    labels.some((label) => isSecretLabel(label, value)) ||
    isCardNumber(value, [...names, ...labels])
  );
}

/** What the secret fields of this frame hold now. */
export function secretValues(): Sighting {
  const fields = knownRoots().flatMap((root) => [...root.querySelectorAll<Field>("input,textarea")]);
  // The page's own hidden fields hold ids and flags, under names such as "passwordPolicy".
  const holdsOne = (field: Field): boolean => field.value !== "" && field.type !== "hidden" && isSecret(field);
  const values = inOnePass(() => fields.filter(holdsOne)).map(({ value }) => value);
  const editable = knownRoots().flatMap((root) => [...root.querySelectorAll<HTMLElement>("[contenteditable]")]);
  values.push(...editable.filter(isSecret).flatMap(linesOf));
  return { values, origins: [location.origin, ...location.ancestorOrigins] };
}

/** An editable element's value is also page text, a line to an element. The lines that frame a key are no secret. */
function linesOf(host: HTMLElement): string[] {
  const lines = host.innerText.split("\n", MAX_LINES).map((line) => line.trim());
  return lines.filter((line) => line !== "" && !line.startsWith("-----"));
}

/** The value as it may be shown. An empty field is no secret. */
export function shown(element: Element, value: string): string {
  return value !== "" && isSecret(element) ? HIDDEN : value;
}

/** Hides secret fields' values in markup, where frameworks mirror them. */
export function withoutSecrets(html: string): string {
  let clean = html;
  for (const field of allRoots().flatMap((root) => [...root.querySelectorAll("input[value],textarea")])) {
    if (!isSecret(field)) continue;
    const blank = field.cloneNode() as Element;
    if (field.localName === "input") blank.setAttribute("value", shown(field, field.getAttribute("value") ?? ""));
    else blank.textContent = shown(field, field.textContent);
    clean = clean.replaceAll(field.outerHTML, () => blank.outerHTML);
  }
  return clean;
}
