// From an element to a description that finds it again on a later visit.

import type { DescribedElementJson, DescriptionJson } from "../../../bridge/wire/gen/tabwire/v1/flow_pb.ts";
import { literally } from "../../policy/pattern.ts";
import { cellsOf, ROWS } from "../context.ts";
import { encloses, parentOf } from "../dom.ts";
import { nameOf, textOf } from "../names.ts";
import { CONTROL_ROLES, roleOf } from "../roles.ts";
import { countIn } from "./count.ts";
import { inPlay, inRow, lookAlikes } from "./find.ts";
import { columnsOf, type Row, rowReader } from "./row.ts";

const MAX_WORDS = 100;
const LETTER = /\p{L}/u;
const PASSING = /\b(ago|just now|today|yesterday)\b|\d:\d\d/i;

/** The attributes that a page's author chose. An id with digits or colons is usually made up at each load. */
export function authorsSelector(element: Element): string | undefined {
  const selector = (attribute: string): string => `[${attribute}=${JSON.stringify(element.getAttribute(attribute))}]`;
  const attribute = ["data-testid", "name", "id"].find((name) => /^[^\d:«]+$/.test(element.getAttribute(name) ?? ""));
  if (attribute === "name" && element.matches("[type=radio][value],[type=checkbox][value]"))
    return selector("name") + selector("value");
  return attribute && selector(attribute);
}

const asPatterns = ({ name = "", text = "", ...rest }: DescriptionJson): DescriptionJson => ({
  ...rest,
  name: literally(name),
  text: literally(text),
});

/** What kind of thing the element is, and the element that this finds, which may be one inside it. */
function kindOf(element: Element): [DescriptionJson, Element] {
  const role = roleOf(element);
  const name = role && nameOf(element, role);
  if (name) return [{ role, name }, element];
  const css = authorsSelector(element);
  if (CONTROL_ROLES.has(role) || (role && element.matches(ROWS))) return [{ role, css }, element];
  const cells = cellsOf(element, element, 2, MAX_WORDS);
  const isContainer = cells.length !== 1 || textOf(element).length > MAX_WORDS;
  if (isContainer && (role || css)) return [{ role, css }, element];
  const text = isContainer ? cells[0] : textOf(element);
  const holder = text ? lookAlikes(asPatterns({ text })).find((found) => encloses(element, found)) : undefined;
  if (holder) return [{ text }, holder];
  const firstClass = element.classList[0] ? `.${CSS.escape(element.classList[0])}` : "";
  return [{ css: css ?? element.localName + firstClass }, element];
}

/** The count in the element's name, unless it tells the element from others, as in "Step 1" and "Step 2". */
function passingCount(
  element: Element,
  { role = "", name = "" }: DescriptionJson,
): { count: string; rest: string } | undefined {
  const found = countIn(element, name);
  const isNumbered = (other: Element): boolean => ![name, found?.rest].includes(nameOf(other, role));
  const alike = found ? lookAlikes({ role, name: literally(found.rest) }) : [];
  return alike.includes(element) && !alike.some(isNumbered) ? found : undefined;
}

/** Whether the element belongs to a row, so that its like in another row would be the wrong one. */
function isListed(element: Element, { record, cells }: Row, all: Element[]): boolean {
  if (!record) return false;
  if (all.some((other) => !encloses(record, other) && encloses(parentOf(record) ?? record, other))) return true;
  // What a row begins with is its title, and says itself which row it is.
  const isTitle =
    textOf(element) !== "" &&
    textOf(record)
      .replace(/^\P{L}+/u, "")
      .startsWith(textOf(element));
  return record.matches(ROWS) && !isTitle && cells.some((cell) => LETTER.test(cell));
}

/** A row's id and its first words, without a number that is only its place in the list. */
function leadingCells({ record, cells }: Row): string[] {
  const place = record ? [...(parentOf(record)?.children ?? [])].indexOf(record) : 0;
  const lasting = cells.filter((cell) => !PASSING.test(cell));
  const words = lasting.find((cell) => LETTER.test(cell));
  const [first = ""] = lasting;
  const isId = first !== words && ![place, place + 1].includes(Number(first));
  return [isId ? first : "", words ?? ""].filter((cell) => cell !== "");
}

/** The column of each of the row's cells that has one. */
function placesIn({ record }: Row, element: Element): Map<string, string> {
  const columns = [...columnsOf(record, element)].toReversed();
  return new Map(columns.flatMap(([column, cells]) => cells.map((cell) => [cell, column] as const)));
}

function rowFor(element: Element, all: Element[]): { row: string[]; keys: string[]; columns: Map<string, string> } {
  const peers = inPlay(all);
  const rowOf = rowReader(peers);
  const own = rowOf(element);
  const columns = placesIn(own, element);
  const others = peers.filter((peer) => peer !== element && (peers.length > 1 || !peer.matches("[href]")));
  const rivals = others.map((peer) => {
    const row = rowOf(peer);
    const [texts, inColumns] = [new Set([...row.cells, ...row.hints]), columnsOf(row.record, peer)];
    // Only the first text of a description is held to its column.
    return (cell: string, index: number): boolean => {
      const column = index === 0 ? columns.get(cell) : undefined;
      return column ? (inColumns.get(column)?.includes(cell) ?? false) : texts.has(cell);
    };
  });
  const isKey = (cell: string): boolean => rivals.every((has) => !has(cell, 0));
  const keys = own.record || rivals.length > 0 ? own.cells.filter(isKey) : [];
  if (rivals.length === 0 && !isListed(element, own, all)) return { row: [], keys, columns };

  const row = own.record ? leadingCells(own) : [];
  const doubt = (cell: string): number => (PASSING.test(cell) ? 2 : Number(!LETTER.test(cell)));
  let left = rivals.filter((has) => row.every(has));
  for (const cell of [...own.cells, ...own.hints].sort((a, b) => doubt(a) - doubt(b))) {
    const still = left.filter((has) => has(cell, row.length));
    if (still.length < left.length) row.push(cell);
    left = still;
  }
  return { row, keys, columns };
}

export function describeForLater(given: Element): DescribedElementJson {
  const [kind, element] = kindOf(given);
  kind.name = passingCount(element, kind)?.rest ?? kind.name;
  const all = lookAlikes(asPatterns(kind));
  const { row, keys, columns } = rowFor(element, all);
  const description: DescriptionJson = { ...kind, row };
  const remaining = (): Element[] =>
    inPlay(inRow(lookAlikes(asPatterns(description)), row.map(literally), columns.get(row[0] ?? "")));
  let twins = remaining();
  if (twins.length > 1) {
    description.css ??= authorsSelector(element);
    twins = remaining();
  }
  if (twins.length > 1) Object.assign(description, { nth: twins.indexOf(element) + 1, among: twins.length });
  return { description, keys, columns: Object.fromEntries(columns), unique: all.length === 1 };
}
