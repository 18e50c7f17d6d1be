// Numbers for elements. A number stands for an element with one meaning: when the meaning changes, so does the number.
// They count from 1 in each document, and the worker turns them into the session's refs.

import type { PageNodeJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { type Context, distinguish, headingAbove, ownContext, reread } from "./context.ts";
import { allElements, clip, isVisible } from "./dom.ts";
import { type Look, withoutPause } from "./long-look.ts";
import { describe, displayValue, nameOf } from "./names.ts";
import { inOnePass, remembered } from "./pass.ts";
import { Refusal } from "./refusal.ts";
import { roleOf, statesOf } from "./roles.ts";

interface Meaning {
  role: string;
  name: string;
  href: string | null;
  context: Context | undefined;
}

interface Entry extends Meaning {
  element: WeakRef<Element>;
  /** Whether role, name and context were enough to single the element out. */
  distinct: boolean;
  /** The page's address and the heading above the element, which a replacement must share. */
  place: string;
}

/** An element and its line in a snapshot. */
export interface Listed {
  element: Element;
  node: PageNodeJson;
}

const PROSE_LENGTH = 120;
const GONE = { final: true, absent: true };

const entries: Entry[] = [];
const numbers = new WeakMap<Element, number>();

export function lineFor(element: Element, role = roleOf(element) || "generic"): PageNodeJson {
  const node: PageNodeJson = { role, name: nameOf(element, role) };
  const states = statesOf(element, role);
  const value = displayValue(element, role);
  if (states.length > 0) node.states = states;
  if (value) node.value = value;
  return node;
}

function placeOf(element: Element, role: string): string {
  return role === "link" ? "" : `${location.pathname}${location.search} ${headingAbove(element)}`;
}

function stillMeans(element: Element, { role, name, href, context }: Meaning): boolean {
  return (
    (roleOf(element) || "generic") === role &&
    nameOf(element, role) === name &&
    element.getAttribute("href") === href &&
    (!context || reread(element, context) === context.text)
  );
}

/** The visible elements that have this meaning. */
function alike(meaning: Meaning): Element[] {
  return inOnePass(() => allElements().filter((other) => stillMeans(other, meaning) && isVisible(other)));
}

function numberFor({ element, node }: Listed, shared: Context | undefined, distinct: boolean): number {
  const { role = "", name = "" } = node;
  const href = element.getAttribute("href");
  const known = numbers.get(element) ?? 0;
  const old = entries[known - 1];
  if (old?.role === role && old.name === name && old.href === href) {
    if (!old.context || old.context.text === shared?.text || reread(element, old.context) === old.context.text) {
      if (shared) Object.assign(old, { context: shared, distinct });
      return known;
    }
  }
  const context = shared ?? ownContext(element, role);
  const place = placeOf(element, role);
  numbers.set(element, entries.push({ element: new WeakRef(element), role, name, href, context, distinct, place }));
  return entries.length;
}

const isProse = remembered((paragraph: Element) => paragraph.textContent.length >= PROSE_LENGTH);

/** A link in running text is explained by its own words, and headings and options by their place in the snapshot. */
function needsContext({ element, node }: Listed): boolean {
  const paragraph = node.role === "link" && element.closest("p");
  if (paragraph) return !isProse(paragraph);
  return node.role !== "heading" && node.role !== "option";
}

/** Gives each line its number, and look-alikes their context. Links to one address are not look-alikes. */
export function* enrol(listed: Listed[]): Look<PageNodeJson[]> {
  const contexts = new Map<Listed, Context>();
  const twins = new Set<Listed>();
  for (const group of Map.groupBy(listed.filter(needsContext), ({ node }) => `${node.role} ${node.name}`).values()) {
    if (group.length < 2) continue;
    const addresses = new Set(group.map(({ element }) => element.getAttribute("href") ?? "#"));
    if (addresses.size === 1 && !/^(#$|javascript:)/.test([...addresses].join())) continue;
    for (const [index, context] of (yield* distinguish(group.map(({ element }) => element))).entries()) {
      contexts.set(group[index] as Listed, context);
    }
    for (const same of Map.groupBy(group, (item) => contexts.get(item)?.text).values()) {
      if (same.length > 1) for (const item of same) twins.add(item);
    }
  }
  for (const item of listed) {
    const context = contexts.get(item);
    item.node.ref = numberFor(item, context, !twins.has(item));
    if (context?.text) item.node.context = clip(context.text, 80);
    yield;
  }
  return listed.map(({ node }) => node);
}

export function list(elements: Element[]): PageNodeJson[] {
  return inOnePass(() => withoutPause(enrol(elements.map((element) => ({ element, node: lineFor(element) })))));
}

/**
 * Lets a number outlive a change that a step made to its element, as when a list takes its choice into its name.
 * `choice` is what was set. A row that changed in another way may have been given to another record.
 */
export function carryOver(number: number, element: Element, choice: string[]): void {
  const entry = entries[number - 1];
  if (!entry || !element.isConnected || stillMeans(element, entry)) return;
  if (alike(entry).length > 0) return;
  const name = nameOf(element, entry.role);
  const context = entry.context && { ...entry.context, text: reread(element, entry.context) };
  const showsChoice = (text: string): boolean => choice.some((label) => text.includes(label));
  if (context && context.text !== entry.context?.text && !showsChoice(context.text)) return;
  if (name !== entry.name && !showsChoice(name) && element.closest("li,tr,[role=row],[role=listitem]")) return;
  Object.assign(entry, { name, context });
}

/** The element that a number stands for or, if the page drew it anew, the only one with the same meaning. */
export function elementFor(number: number): Element {
  const entry = entries[number - 1];
  if (!entry) throw new Refusal("stale_ref", "is from an earlier page. Take a new snapshot.", GONE);
  const element = entry.element.deref();
  const was = `${entry.role} ${JSON.stringify(entry.name)}${entry.context?.text ? ` (in ${entry.context.text})` : ""}`;
  // A hidden element's text cannot be read, so its meaning is checked once it shows again.
  if (element?.isConnected && (stillMeans(element, entry) || !isVisible(element))) return element;

  const heirs = entry.distinct ? alike(entry).filter((other) => placeOf(other, entry.role) === entry.place) : [];
  const [heir] = heirs;
  if (heir && heirs.length === 1) {
    entry.element = new WeakRef(heir);
    if (!numbers.has(heir)) numbers.set(heir, number);
    return heir;
  }
  if (!element?.isConnected) {
    throw new Refusal("stale_ref", `was ${was}, which has left the page. Take a new snapshot.`, GONE);
  }
  const now = entry.context && nameOf(element, entry.role) === entry.name ? reread(element, entry.context) : "";
  throw new Refusal(
    "stale_ref",
    `was ${was}, but that element is now ${describe(element)}${now ? ` (in ${now})` : ""}. If you mean it, use its new ref:`,
    { final: true, candidates: list([element]) },
  );
}
