// Finds a page's lists, the likeliest first, and finds one of them again on the next page.
import { precedes } from "../../../extractors/dom.ts";
import { allElements, clip, closest, encloses, isRendered, lineage, parentOf, squeeze } from "../dom.ts";
import { GRID } from "../grid.ts";
import { elementsIn, type Listing, shownText } from "./cells.ts";
import { readItem } from "./item-columns.ts";
import { Items, type Pattern } from "./items.ts";
import { classesOf, type Kind, kindsAmong, likeness, SAMPLE, stepOf } from "./likeness.ts";
import { isPagerPart } from "./pager-words.ts";
import { Table } from "./table.ts";

export interface Found {
  listing: Table | Items;
  rows: Element[];
  score: number;
  /** How many texts a row has, and how many characters, on average. */
  width: number;
  length: number;
  /** How like one another the rows are, from 0 to 1. */
  alike: number;
}

/** A list in terms that outlast its document. */
export interface Description {
  /** The tags from the root up, and the ids and classes along them. */
  tags: string;
  marks: string[];
  title: string;
  names?: string[];
  pattern?: Pattern;
}

const MARGIN = "nav, footer, body > header, [role=navigation], [role=banner], [role=contentinfo]";
const SIDE = "aside, [role=complementary]";
const DATE = /\d|day\b|week|month|earlier|pinned|^.$/i;
const NO_LIST =
  "svg, select, pre, code, [role=menu], [role=menubar], [role=tablist], [role=toolbar], [contenteditable=true]";
const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading], caption";
const EXPLORED_ROWS = 4;
const MAX_GROUP_DEPTH = 3;
/** More rows than this do not make a list likelier. */
const AMPLE_ROWS = 60;

/** `least` is how few rows make a list. */
export function findListings(scope: Element, least: number): Found[] {
  const found: Found[] = [];
  const known = new Set<Element>();
  const visit = (parent: Element): void => {
    if (!isRendered(parent) || (parent !== scope && parent.matches(NO_LIST))) return;
    const table = parent.matches(GRID) ? new Table(parent) : undefined;
    if (table?.isData) {
      const rated = rate(table);
      if (rated.rows.length > 0) return void found.push(rated);
    }
    const children = elementsIn(parent);
    const isKnown = children.some((child) => known.has(child));
    for (const kind of children.length >= least && !isKnown ? kindsAmong(children, least) : []) {
      const rated = rate(withCousins(parent, kind, scope).pair());
      if (rated.rows.length < least || rated.score === 0) continue;
      found.push(rated);
      if (rated.alike > 0.6) for (const row of rated.rows) known.add(row);
    }
    // What lies within a few items shows what lies within all.
    for (const [at, child] of children.entries())
      if (at < EXPLORED_ROWS || children.length <= SAMPLE / 2 || !known.has(child)) visit(child);
  };
  visit(scope);
  const likely = found.sort((a, b) => b.score - a.score).slice(0, 30);
  return likely.filter((each) => !likely.some((other) => other !== each && givesWay(each, other)));
}

/** Of two lists of which one lies in the other's rows, says whether the first is the wrong level. */
function givesWay(list: Found, other: Found): boolean {
  const [own, others] = [list.rows[0], other.rows[0]];
  if (!own || !others) return false;
  if (own === others) return other.score > list.score;
  // Two kinds that alternate are one list, which begins with the first.
  if (own.parentElement === others.parentElement) return other.listing.parts(others).includes(own);
  const holds = ({ listing, rows }: Found, inner: Found): boolean =>
    rows.slice(0, SAMPLE * 2).some((row) => listing.parts(row).some((part) => encloses(part, inner.rows[0] ?? null)));
  const isGrouping = (outer: Found, inner: Found): boolean => {
    const share = (inner.length * inner.rows.length) / (outer.length * outer.rows.length);
    const isRecord = inner.width >= 2 || inner.rows[0]?.localName === "li";
    if (inner.listing instanceof Table && inner.listing.names.length > 0) return true;
    const isMost = share > 0.75 && inner.rows.length > outer.rows.length;
    return isRecord && (isMost || (inner.score > outer.score && !isPartOfEach(inner, outer)));
  };
  if (holds(list, other)) return isGrouping(list, other);
  return holds(other, list) && !isGrouping(other, list);
}

/** Whether most rows of one list hold one row of another, and none holds more. Those are then parts, as a byline is. */
function isPartOfEach(inner: Found, outer: Found): boolean {
  const own = inner.rows.slice(0, SAMPLE * 4);
  const counts = outer.rows
    .slice(0, SAMPLE)
    .map((row) => own.filter((at) => outer.listing.parts(row).some((part) => encloses(part, at))).length);
  return counts.every((count) => count <= 1) && counts.filter(Boolean).length > counts.length / 2;
}

/** Items may come in groups: the rows of a grid of cards, the days of a log, the batches of a feed. */
function withCousins(holder: Element, kind: Kind, scope: Element): Items {
  let best = new Items(holder, { groups: [], kind });
  const groups: string[] = [];
  for (const at of lineage(holder).take(MAX_GROUP_DEPTH)) {
    const root = parentOf(at);
    if (!root || at === scope) break;
    groups.unshift(stepOf(at));
    const siblings = elementsIn(root).filter((other) => stepOf(other) === groups[0]);
    if (siblings.length < 2) continue;
    const wider = new Items(root, { groups: [...groups], kind });
    const [rows, before] = [wider.rows(), best.rows()];
    if (rows.length <= before.length) continue;
    // Two groups of like size with a heading each are two lists, unless those only say when.
    const halves = siblings.length === 2 ? siblings.map((group) => rows.filter((row) => encloses(group, row))) : [];
    const titles = new Set(halves.map((half) => (half[0] ? titleOf(half[0], rows) : "")));
    const areTwo =
      titles.size === 2 &&
      !DATE.test([...titles][0] ?? "") &&
      halves.every(({ length }) => length > Math.max(1, rows.length / 4));
    if (!areTwo) best = wider;
  }
  return best;
}

export function isInMargin({ root }: Listing): boolean {
  const side = closest(root, SIDE);
  return (
    closest(root, MARGIN) !== undefined || (side !== undefined && side.getBoundingClientRect().width < innerWidth / 2)
  );
}

/** How much text a part shows, and in how many places. Every repeated element is asked, so it is only an estimate. */
function measure(part: Element): { length: number; count: number } {
  const own = part instanceof HTMLElement ? squeeze(part.innerText) : "";
  if (own === "" && part.tagName.includes("-"))
    return { length: shownText(part).length, count: readItem([part], []).length };
  const holders = new Set<Node | null>();
  const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node && holders.size < 8; node = texts.nextNode())
    if (node.nodeValue?.trim()) holders.add(node.parentNode);
  return { length: own.length, count: holders.size };
}

export function rate(listing: Table | Items): Found {
  const rows = listing.rows();
  const sample = rows.slice(0, SAMPLE);
  const mean = (of: (row: Element) => number): number =>
    sample.reduce((sum, row) => sum + of(row), 0) / (sample.length || 1);
  const texts = new Map(sample.map((row) => [row, listing.parts(row).map(measure)]));
  const total = (row: Element, of: "length" | "count"): number =>
    texts.get(row)?.reduce((sum, part) => sum + part[of], 0) ?? 0;
  const isTable = listing instanceof Table;
  const lengths = sample
    .map((row) => total(row, "length"))
    .filter(Boolean)
    .sort((a, b) => a - b);
  const length = lengths[Math.floor(lengths.length / 2)] ?? 0;
  // The parts of a page's layout differ in size far more than items do.
  const evenness = Math.min(1, (length * 5) / (lengths.at(-1) ?? 1));
  let alike = 1;
  const width = mean((row) => (isTable ? Math.max(listing.names.length, row.childElementCount) : total(row, "count")));
  let score =
    Math.min(rows.length, AMPLE_ROWS) *
    Math.sqrt(Math.min(length, 300)) *
    (1 + Math.log2(Math.max(1, Math.min(width, 8))));
  if (isTable) score *= listing.names.length > 0 ? 2 : 1;
  else {
    const filled = (row: Element): boolean => total(row, "length") > 0;
    const sum = mean((row) => (filled(row) ? likeness(row, listing.pattern.kind) : 0)) * sample.length;
    alike = (sum / (lengths.length || 1)) * Math.sqrt(evenness);
    score *= alike ** 2;
    const isProse = /^(P|H\d|SPAN|B|I|EM|STRONG)$/.test(listing.pattern.kind.tag) && !listing.pattern.kind.mark;
    if (isProse && !/^H/.test(listing.pattern.kind.tag)) score = 0;
    if (isPagerPart(listing.root) || length < 3) score = 0;
  }
  if (isInMargin(listing)) score *= 0.05;
  const modal = document.querySelector(":modal");
  if (modal && !encloses(modal, listing.root)) score *= 0.2;
  // A side column is narrow.
  score *= Math.min(1, 0.3 + (listing.root.getBoundingClientRect().width / innerWidth) * 1.5);
  return { listing, rows, score, width, length, alike };
}

/** The nearest heading before an element, other than those of the rows. */
function titleOf(element: Element, rows: Element[] = []): string {
  const own = element.ariaLabel ?? element.querySelector(":scope > caption")?.textContent;
  if (own && !rows.includes(element)) return clip(own.trim(), 60);
  const isRows = (heading: Element): boolean => rows.slice(0, 200).some((row) => row.contains(heading));
  const heading = [...document.querySelectorAll(HEADING)].findLast(
    (at) => precedes(at, element) && isRendered(at) && !isRows(at),
  );
  return heading ? clip(shownText(heading), 60) : "";
}

function selectorOf(element: Element): string {
  const isUnique = (css: string): boolean => document.querySelectorAll(css).length === 1;
  let below = "";
  for (let at: Element | null = element; at; at = at.parentElement) {
    const tag = at.localName;
    const names = [
      ...(at.id ? [`#${CSS.escape(at.id)}`] : []),
      ...classesOf(at).map((name) => `${tag}.${CSS.escape(name)}`),
      tag,
    ];
    const name = names.find(isUnique);
    if (name) return name + below;
    const twins = [...(at.parentElement?.children ?? [])].filter(({ localName }) => localName === tag);
    below = ` > ${tag}${twins.length > 1 ? `:nth-of-type(${twins.indexOf(at) + 1})` : ""}${below}`;
  }
  return below.slice(3);
}

/** For the caller, with a target that picks it. */
export function nameOfList({ listing, rows }: Found): string {
  const title = titleOf(listing instanceof Table ? listing.root : (rows[0] ?? listing.root), rows);
  const start = rows[0] ? `, beginning ${JSON.stringify(clip(shownText(rows[0]), 40))}` : "";
  const kind = listing instanceof Table ? "table" : "list";
  return `${kind}${title ? ` ${JSON.stringify(title)}` : ""}${start}: css=${selectorOf(listing.root)}`;
}

function tagsOf(root: Element): string {
  return [...lineage(root)].map(({ tagName }) => tagName).join(" ");
}

function marksOf(root: Element): string[] {
  return [...lineage(root)].flatMap((at, up) =>
    [at.getAttribute("id") ?? "", ...classesOf(at)].filter(Boolean).map((name) => `${up} ${name}`),
  );
}

export function describeList(listing: Table | Items): Description {
  const { root } = listing;
  const common = { tags: tagsOf(root), marks: marksOf(root), title: titleOf(root) };
  return listing instanceof Table ? { ...common, names: listing.names } : { ...common, pattern: listing.pattern };
}

/** A grid may draw more of its columns, or fewer. */
function agree(names: string[], known: string[]): boolean {
  return names.length > 0 && names.every((name, at) => !name || !known[at] || name === known[at]);
}

/** The list may have one row now, or none. */
export function findAgain({ tags, marks, title, names, pattern }: Description): Listing | undefined {
  if (pattern?.css) return new Items(commonRoot([...document.querySelectorAll(pattern.css)]), pattern);
  const ownMarks = marks.filter((mark) => mark.startsWith("0 "));
  const roots = allElements().filter((at) => tags.startsWith(`${at.tagName} `) && (pattern || at.matches(GRID)));
  const rated = roots.flatMap((root) => {
    const isMarked =
      ownMarks.length > 0 &&
      [root.getAttribute("id"), ...classesOf(root)].some((name) => ownMarks.includes(`0 ${name}`));
    const isInPlace = tagsOf(root) === tags;
    if ((pattern && !isMarked && !isInPlace) || !isRendered(root)) return [];
    const listing = pattern ? new Items(root, pattern) : new Table(root);
    const hasRows = listing.rows().length > 0;
    if (listing instanceof Table && !(names?.length ? agree(listing.names, names) : isInPlace)) return [];
    if (pattern && !hasRows && !(isInPlace && (isMarked || /^[UO]L /.test(tags)))) return [];
    const shared = marksOf(root).filter((mark) => marks.includes(mark)).length;
    return [{ listing, fit: shared + Number(isInPlace) + Number(hasRows) / 2 + Number(titleOf(root) === title) }];
  });
  return rated.sort((a, b) => b.fit - a.fit)[0]?.listing;
}

export function commonRoot(elements: Element[]): Element {
  const [first, last] = [elements[0], elements.at(-1)];
  return (first && last && lineage(parentOf(first)).find((at) => encloses(at, last))) ?? document.body;
}
