// Fields whose values never leave the page.

import { HIDDEN, passesLuhn } from "../secrecy.ts";
import { allRoots, knownRoots } from "./dom.ts";

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc|cc-exp)/i;
const SECRET_NAME =
  /pass(word|wd|code|phrase)|card.?(num|no\b)|cc.?num|credit.?card|(^|[^a-z])(cvv|cvc|csc|t?otp)($|[^a-z])|(security|verification|one.?time).?code/i;

/** A "show password" button changes the type of a field that still holds the secret. */
const onceSecret = new WeakSet<Element>();

export function isSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  if (element.matches("[type=checkbox],[type=radio],[type=submit],[type=button]")) return false;
  const names = [element.name, element.id, element.ariaLabel, element.labels?.[0]?.textContent].join(" ");
  if (
    element.type === "password" ||
    SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") ||
    SECRET_NAME.test(names) ||
    isCardNumber(element.value) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"))
  ) {
    onceSecret.add(element);
  }
  return onceSecret.has(element);
}

/** The lengths and prefixes of the big card networks, and the Luhn check digit. */
function isCardNumber(text: string): boolean {
  const digits = text.length <= 24 ? text.replace(/[ -]/g, "") : "";
  return /^(3[47]\d{13}|(4\d|5[1-5]|2[2-7]|35|6[025])\d{14})$/.test(digits) && passesLuhn(digits);
}

/** What the secret fields of this frame hold now. */
export function secretValues(): string[] {
  const fields = knownRoots().flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input,textarea")]);
  // The page's own hidden fields hold ids and flags, under names such as "passwordPolicy".
  return fields
    .filter((field) => field.value !== "" && field.type !== "hidden" && isSecret(field))
    .map(({ value }) => value);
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
