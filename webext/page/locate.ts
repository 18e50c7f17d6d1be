// From a target, as a caller wrote it, to the elements that it can mean.

import type { TargetJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { allElements, closest, encloses, isVisible, knownRoots, parentOf, squeeze } from "./dom.ts";
import { withinReach } from "./modal.ts";
import { nameOf, textOf } from "./names.ts";
import { Refusal } from "./refusal.ts";
import { CONTROL_ROLES, CONTROLS, FIELD_ROLES, roleOf } from "./roles.ts";

/** One way to read a target. The first that finds something wins. */
interface Tier {
  find: () => Element[];
  /** A match by substring, which an exact match in another frame beats. */
  loose?: boolean;
}

export interface Matches {
  elements: Element[];
  loose: boolean;
}

const LONG_LABEL = 60;

/** Text as people type it: any case, straight quotes, three dots. */
export function fold(text: string): string {
  return squeeze(text.normalize("NFKC").replace(/[\u00ad\u200b]/g, ""))
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

/** Whether the label is a long explanation that only mentions the words. */
export function isAside(label: string, words: string): boolean {
  return label.length > Math.max(LONG_LABEL, words.length * 2) && !fold(label).startsWith(fold(words));
}

export function isSelector(css: string): boolean {
  try {
    document.createDocumentFragment().querySelector(css);
    return true;
  } catch {
    return false;
  }
}

export function byCss(css: string): Element[] {
  if (!isSelector(css)) throw new Refusal("bad_input", "is not a valid CSS selector.", { final: true });
  const search = (): Element[] => knownRoots().flatMap((root) => [...root.querySelectorAll(css)]);
  const found = search();
  if (found.length > 0) return found;
  allElements();
  const inNewRoots = search();
  return inNewRoots.length > 0 ? inNewRoots : acrossRoots(css);
}

/** Lets a descendant combinator cross a shadow boundary, as in `my-card button`. */
function acrossRoots(css: string): Element[] {
  if (knownRoots().length === 1) return [];
  for (const gap of css.matchAll(/\s+/g)) {
    const [outer, inner] = [css.slice(0, gap.index), css.slice(gap.index)];
    if (css.includes(",") || !isSelector(outer) || !isSelector(inner)) continue;
    const found = byCss(inner).filter((element) => closest(parentOf(element), outer));
    if (found.length > 0) return found;
  }
  return [];
}

function byXPath(xpath: string): Element[] {
  let result: XPathResult;
  try {
    result = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch {
    throw new Refusal("bad_input", "is not an XPath that selects elements.", { final: true });
  }
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return [...new Set(nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? []))))];
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

type Labelled = () => { element: Element; labels: string[] }[];

function labelled(elements: () => Element[], labels: (element: Element) => (string | null)[]): Labelled {
  return once(() =>
    elements().map((element) => ({ element, labels: labels(element).filter((label) => label !== null) })),
  );
}

/** The three tiers of one comparison: the very text, the text in any case, a substring. */
function comparisons(wanted: string, candidates: Labelled): [Tier, Tier, Tier] {
  const [plain, folded] = [squeeze(wanted), fold(wanted)];
  const where = (test: (label: string) => boolean) => (): Element[] =>
    innermost(candidates().flatMap(({ element, labels }) => (labels.some(test) ? element : [])));
  return [
    { find: where((label) => squeeze(label) === plain) },
    { find: where((label) => fold(label).replace(/\s*[:*]+$/, "") === folded || fold(label) === folded) },
    { find: where((label) => fold(label).includes(folded)), loose: true },
  ];
}

export function innermost(elements: Element[]): Element[] {
  // In document order, an element's descendants come right after it.
  return elements.filter((element, index) => !encloses(element, elements[index + 1] ?? null));
}

function withRole(test: (role: string) => boolean): () => Element[] {
  return () => allElements().filter((element) => test(roleOf(element)));
}

const accessibleName = (element: Element): string[] => [nameOf(element, roleOf(element))];

function textTiers(text: string, exact: boolean): Tier[] {
  const controls = (): Element[] =>
    allElements().filter((element) => element.matches(`${CONTROLS},[aria-label],img[alt],area[href]`));
  const squashed = fold(text).replaceAll(" ", "");
  const holders = (): Element[] =>
    allElements().filter(
      (element) =>
        !element.matches("html,head,head *,script,style,noscript,textarea") &&
        fold(element.textContent).replaceAll(" ", "").includes(squashed),
    );
  const names = comparisons(text, labelled(controls, accessibleName));
  const texts = comparisons(
    text,
    labelled(holders, (element) => [textOf(element, 2000)]),
  );
  const isMeant = (element: Element): boolean =>
    fold(element.textContent).includes(fold(text)) ||
    FIELD_ROLES.has(roleOf(element)) ||
    !isAside(nameOf(element, roleOf(element)), text);
  const partOfName: Tier = { find: () => names[2].find().filter(isMeant), loose: true };
  return exact ? [names[0], texts[0]] : [names[0], texts[0], names[1], texts[1], partOfName, texts[2]];
}

function plainTiers(plain: string): Tier[] {
  const text = textTiers(plain, false);
  if (!isSelector(plain)) return text;
  const css: Tier = { find: () => byCss(plain) };
  // "Search" and "Details" are also tag names, but nobody writes a tag so.
  if (/^\p{Lu}[\p{L}\p{N} -]*$/u.test(plain)) return /\p{Ll}/u.test(plain) ? text : [...text, css];
  // A selector that finds nothing must not end up matching prose that mentions it.
  if (/^[#.[*]/.test(plain)) return /^#\w|^\[|^\./.test(plain) ? [css] : [css, ...text.slice(0, 2)];
  const isTag = /^[a-z][a-z0-9]*$/.test(plain) && !(document.createElement(plain) instanceof HTMLUnknownElement);
  return [css, ...(isTag || /[#.[>:]/.test(plain) ? text.filter((tier) => !tier.loose) : text)];
}

function fieldTiers(key: string): Tier[] {
  const fields = (): Element[] =>
    allElements().filter((element) => FIELD_ROLES.has(roleOf(element)) || element.matches("[aria-haspopup=listbox]"));
  const keys = labelled(fields, (field) => [
    ...accessibleName(field),
    ...["name", "id", "placeholder"].map((attribute) => field.getAttribute(attribute)),
    field.matches("[type=radio]") ? (field.closest("fieldset")?.querySelector("legend")?.textContent ?? null) : null,
  ]);
  // "first name", "first_name" and "firstName" are one key.
  const bare = (text: string): string => fold(text).replace(/[^\p{L}\p{N}]/gu, "");
  const respelt: Tier = {
    find: () =>
      keys().flatMap(({ element, labels }) => (labels.some((label) => bare(label) === bare(key)) ? element : [])),
  };
  const [same, anyCase, part] = comparisons(key, keys);
  const css: Tier = { find: () => (/[#.[]/.test(key) && isSelector(key) ? byCss(key) : []) };
  // The buttons of one radio group are one field.
  const grouped = (tier: Tier): Tier => ({
    ...tier,
    find: () => {
      const found = tier.find();
      const group = (element?: Element): unknown => element?.matches("[type=radio]") && element.getAttribute("name");
      return group(found[0]) && found.every((element) => group(element) === group(found[0]))
        ? found.slice(0, 1)
        : found;
    },
  });
  return [same, css, anyCase, respelt, part].map(grouped);
}

function tiersFor(target: TargetJson): Tier[] {
  const { css, xpath, text, plain, field, role, label, testid, name, exact = false } = target;
  const compare = (wanted: string, candidates: Labelled): Tier[] =>
    comparisons(wanted, candidates).slice(0, exact ? 1 : 3);
  if (css !== undefined) return [{ find: () => byCss(css) }];
  if (xpath !== undefined) return [{ find: () => byXPath(xpath) }];
  if (text !== undefined) return textTiers(text, exact);
  if (plain !== undefined) return plainTiers(plain);
  if (field !== undefined) return fieldTiers(field);
  if (testid !== undefined) return [{ find: () => byCss(`[data-testid="${CSS.escape(testid)}"]`) }];
  if (role !== undefined) {
    const wanted = role === "img" ? "image" : role.toLowerCase();
    const elements = withRole((other) => other.toLowerCase() === wanted);
    const names = (element: Element): string[] => [accessibleName(element)[0] || textOf(element)];
    return name ? compare(name, labelled(elements, names)) : [{ find: elements }];
  }
  if (label !== undefined) {
    const named = (): Element[] =>
      allElements().filter(
        (element) => FIELD_ROLES.has(roleOf(element)) || element.matches("input,[aria-label],[aria-labelledby]"),
      );
    return compare(label, labelled(named, accessibleName));
  }
  const attribute = (["placeholder", "alt", "title"] as const).find((key) => target[key] !== undefined) ?? "title";
  const values = (element: Element): (string | null)[] => [element.getAttribute(attribute)];
  return compare(
    target[attribute] ?? "",
    labelled(() => byCss(`[${attribute}]`), values),
  );
}

/** A styled checkbox is as visible as its label. */
export function isPresented(element: Element): boolean {
  if (isVisible(element)) return true;
  return (
    element.matches("[type=checkbox],[type=radio],[type=file]") &&
    [...((element as HTMLInputElement).labels ?? [])].some(isVisible)
  );
}

/**
 * Finds what the target can mean. Visible elements beat hidden ones, even those of a better tier,
 * and those in a modal dialog beat those behind it, unless `withHidden` asks for all.
 */
export function match(target: TargetJson, withHidden = false): Matches {
  let hidden: Matches | undefined;
  let behind: Matches | undefined;
  for (const { find, loose = false } of tiersFor(target)) {
    // A near miss is no stand-in for the very thing that is about to be shown.
    if (loose && (hidden || behind)) break;
    const elements = find();
    if (elements.length === 0) continue;
    const visible = withHidden ? elements : elements.filter(isPresented);
    const reachable = withHidden ? visible : withoutTwins(withinReach(visible));
    if (reachable.length > 0) return { elements: reachable, loose };
    if (visible.length > 0) behind ??= { elements: visible, loose };
    hidden ??= { elements, loose };
  }
  return behind ?? hidden ?? { elements: [], loose: true };
}

/** The control that a click on the element would reach. */
export function controlAround(element: Element): Element {
  const control = closest(element, CONTROLS);
  return control && CONTROL_ROLES.has(roleOf(control)) ? control : element;
}

/** A styled list and the tiny <select> that it stands in for share their label, and are one control. */
function withoutTwins(elements: Element[]): Element[] {
  const hasStandIn = (list: Element): boolean =>
    (list.clientWidth <= 2 || list.clientHeight <= 2 || !isVisible(list)) &&
    elements.some((other) => other.localName !== "select" && list.nextElementSibling?.contains(other));
  return elements.filter((element) => element.localName !== "select" || !hasStandIn(element));
}
