// Tells which of an element's children are items of one kind.
import { isRendered } from "../dom.ts";
import { elementsIn } from "./cells.ts";

/** What the items of a list have in common. */
export interface Kind {
  tag: string;
  /** A class that they share, if any. */
  mark: string;
  /** The parts that most of them have. */
  shape: string[];
}

export const SAMPLE = 12;
const MAX_PARTS = 40;
const NEVER_ITEMS = /^(br|hr|option|col|svg|path|g|td|th|thead|tfoot|input|label|button|nav|header|footer|main|aside)$/;

/** Leaves out a class such as "post-17", which belongs to one item. */
export function classesOf(element: Element): string[] {
  return (element.getAttribute("class") ?? "").split(/\s+/).filter((name) => name !== "" && !/[-_]\d+$/.test(name));
}

export function stepOf(element: Element): string {
  return [element.tagName.toLowerCase(), ...classesOf(element).slice(0, 1)].join(".");
}

/** Only a custom element is asked for a shadow root, since that is slow. */
function partsIn(element: Element): Element[] {
  if (element.tagName.includes("-")) return elementsIn(element).slice(0, MAX_PARTS);
  const parts: Element[] = [];
  for (let at = element.firstElementChild; at && parts.length < MAX_PARTS; at = at.nextElementSibling) parts.push(at);
  return parts;
}

function shapeOf(item: Element): Set<string> {
  const shape = new Set<string>();
  const queue = partsIn(item);
  for (let at = 0; at < queue.length && at < MAX_PARTS; at++) {
    const part = queue[at] as Element;
    shape.add(stepOf(part));
    if (part.localName !== "svg" && queue.length < MAX_PARTS) queue.push(...partsIn(part));
  }
  return shape;
}

/** From 0 to 1. */
export function likeness(item: Element, { shape }: Kind): number {
  const own = shapeOf(item);
  if (own.size + shape.length === 0) return 1;
  return (2 * shape.filter((part) => own.has(part)).length) / (own.size + shape.length);
}

function commonest(lists: Iterable<string>[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const list of lists) for (const name of list) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export function kindOf(items: Element[]): Kind {
  const sample = items.slice(0, SAMPLE);
  const [mark = "", count = 0] = commonest(sample.map(classesOf))[0] ?? [];
  const parts = commonest(sample.map(shapeOf)).filter(([, times]) => times > sample.length / 2);
  return {
    tag: items[0]?.tagName ?? "",
    mark: count === sample.length ? mark : "",
    shape: parts.map(([part]) => part),
  };
}

/** An item may be marked differently, as a featured one is, or may lack most parts. */
export function isOfKind(element: Element, kind: Kind): boolean {
  if (kind.mark && element.tagName === kind.tag && classesOf(element).includes(kind.mark)) return true;
  if (element.tagName !== kind.tag) return kind.shape.length > 1 && likeness(element, kind) >= 0.8;
  if (!kind.mark && /^(LI|ARTICLE|DT)$/.test(kind.tag)) return true;
  if (kind.shape.length === 0) return !kind.mark || (kind.tag === "LI" && !element.firstElementChild);
  return likeness(element, kind) >= (kind.mark ? 0.6 : 0.4);
}

/** The kinds that repeat among some children. */
export function kindsAmong(children: Element[], least: number): Kind[] {
  const kinds: Kind[] = [];
  let rest = children
    .slice(0, SAMPLE * 5)
    .filter((child) => !NEVER_ITEMS.test(child.tagName.toLowerCase()) && isRendered(child));
  for (const alike of Map.groupBy(rest, (child) => child.tagName).values()) {
    rest = alike;
    for (let tries = 0; tries < 3 && rest.length >= least; tries++) {
      const [mark = "", count = 0] = commonest(rest.map(classesOf))[0] ?? [];
      const isMarked = count >= Math.max(least, rest.length / 4);
      const seeds = isMarked ? rest.filter((child) => classesOf(child).includes(mark)) : rest;
      const kind = kindOf(seeds);
      kinds.push(kind);
      rest = rest.filter((child) => !seeds.includes(child) && !isOfKind(child, kind));
    }
  }
  return kinds;
}
