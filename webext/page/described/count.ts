// The number in a name that only counts something, and so differs from visit to visit.

import { ROWS } from "../context.ts";
import { squeeze } from "../dom.ts";

const MENUS = "nav,header,aside,[role=navigation],[role=tablist],[role=menu],[role=menubar]";
const AT_END = /^(.*\p{L}.*?) ?(\(?)(?<![\d.,#])(\d{1,3}\+?|\d+[.,]\d[km])\)?$/iu;
const AT_START = /^(\d{1,3}|\d+[.,]\d[km]) (\p{L}+(?: \p{L}+)?)$/iu;

/** Finds a count that a badge or brackets set apart, or that begins a filter's name, as in "3 Open". */
export function countIn(element: Element, name: string): { count: string; rest: string } | undefined {
  // In a list of records the number is a part of the name, as in "Report (2)".
  if (!/\d/.test(name) || (element.closest(ROWS) && !element.closest(MENUS))) return undefined;
  const [, rest = "", bracket, count] = AT_END.exec(name) ?? [];
  const inBadge = (): boolean =>
    [...element.querySelectorAll("*")].some((inner) => squeeze(inner.textContent) === count);
  if (count && (bracket || inBadge())) return { count, rest };
  const [, first, words = ""] = AT_START.exec(name) ?? [];
  return first ? { count: first, rest: words } : undefined;
}
