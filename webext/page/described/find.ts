// From a description to the elements that fit it. Unlike a typed target, it never settles for a near miss.

import type { DescriptionJson } from "../../../bridge/wire/gen/tabwire/v1/flow_pb.ts";
import { matcher } from "../../policy/pattern.ts";
import { allElements, parentOf } from "../dom.ts";
import { byCss, innermost, isPresented } from "../locate.ts";
import { withinReach } from "../modal.ts";
import { nameOf, textOf } from "../names.ts";
import { Refusal } from "../refusal.ts";
import { roleOf } from "../roles.ts";
import { countIn } from "./count.ts";
import { columnsOf, rowReader } from "./row.ts";

const MAX_TEXT = 400;
const MAX_CONTENT = 4000;

function withText(elements: Element[], pattern: string): Element[] {
  const fits = matcher(pattern);
  // Reading an element's text is slow, so a word of it is looked for first.
  const [word = ""] = (pattern.toLowerCase().match(/[a-z0-9]+/g) ?? []).sort((a, b) => b.length - a.length);
  const mayFit = (element: Element): boolean => {
    const content = element.textContent;
    return (
      content.length < MAX_CONTENT && content.toLowerCase().includes(word) && !element.matches("head *,script,style")
    );
  };
  return innermost(elements.filter((element) => mayFit(element) && fits(textOf(element, MAX_TEXT))));
}

/** The elements of this kind and name, in any row, shown or not. */
export function lookAlikes({ role, name = "", text, css }: DescriptionJson): Element[] {
  const elements = css ? byCss(css) : allElements();
  if (text) return withText(elements, text);
  if (!role) return elements;
  const fits = matcher(name);
  const named = elements.flatMap((element) =>
    roleOf(element) === role ? { element, own: nameOf(element, role) } : [],
  );
  const exact = new Set(named.flatMap(({ element, own }) => (fits(own) ? element : [])));
  const parents = new Set(exact.values().map(parentOf));
  // A page shows no count while it has nothing to count. Beside the very name, though, a number makes another.
  const isCounted = (element: Element, own: string): boolean =>
    !parents.has(parentOf(element)) && fits(countIn(element, own)?.rest ?? own);
  return named.flatMap(({ element, own }) => (exact.has(element) || isCounted(element, own) ? element : []));
}

/** Those that a person could mean: the ones in reach if there are any, and one of several links to the same place. */
export function inPlay(elements: Element[]): Element[] {
  const shown = elements.filter(isPresented);
  const best = [withinReach(shown), shown].find(({ length }) => length > 0) ?? elements;
  const addresses = new Set(best.map((element) => element.getAttribute("href") ?? ""));
  return addresses.size === 1 && !/^(#|$|javascript:)/.test([...addresses].join()) ? best.slice(0, 1) : best;
}

/** Keeps the elements whose row has each of the cells. */
export function inRow(elements: Element[], cells: string[], column = ""): Element[] {
  if (cells.length === 0) return elements;
  const [rowOf, tests] = [rowReader(inPlay(elements)), cells.map(matcher)];
  return elements.filter((element) => {
    const row = rowOf(element);
    const hasFirst = (): boolean => (columnsOf(row.record, element).get(column) ?? []).some((cell) => tests[0]?.(cell));
    return (!column || hasFirst()) && tests.every((fits) => row.cells.some(fits) || row.hints.some(fits));
  });
}

export function fitting(description: DescriptionJson): Element[] {
  const { row = [], nth = 0, among = 0 } = description;
  const found = inPlay(inRow(lookAlikes(description), row, description.column));
  if (nth === 0 || found.length === 0) return found;
  if (found.length === among) return found.slice(nth - 1, nth);
  throw new Refusal("ambiguous", `was one of ${among} that look alike, and there are now ${found.length}.`);
}
