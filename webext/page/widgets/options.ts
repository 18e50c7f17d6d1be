// Finds an option by what the caller calls it.

import { clip } from "../dom.ts";
import { fold } from "../locate.ts";
import { describe } from "../names.ts";
import { Refusal } from "../refusal.ts";

/** The best-matching items: by value, by label, then by label in any case. */
export function named<T>(
  items: T[],
  wanted: string,
  value: (item: T) => string | null,
  label: (item: T) => string,
): T[] {
  const tests = [
    (item: T) => value(item) === wanted,
    (item: T) => label(item) === wanted,
    (item: T) => fold(label(item)) === fold(wanted) || fold(value(item) ?? "\0") === fold(wanted),
  ];
  return tests.map((test) => items.filter(test)).find((found) => found.length > 0) ?? [];
}

export function noSuchOption(list: Element, wanted: string, labels: string[]): Refusal {
  const near = labels.filter((label) => fold(label).includes(fold(wanted)));
  const offered = (near.length > 0 ? near : labels).map((label) => JSON.stringify(label));
  const choice = offered.length > 0 ? `It offers ${clip(offered.join(", "), 400)}.` : "It shows no options.";
  return new Refusal("not_found", `(${describe(list)}) has no option ${JSON.stringify(wanted)}. ${choice}`);
}
