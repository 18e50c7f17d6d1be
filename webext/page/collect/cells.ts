// What one part of a row shows: its text, its link and its time.
import type { CollectedColumnJson, CollectFieldJson } from "../../../bridge/wire/gen/tabwire/v1/collect_pb.ts";
import { isLegible, sightOf } from "../../../extractors/capture-visibility.ts";
import { absolute } from "../../../extractors/dom.ts";
import { maskUrl } from "../../policy/secret-urls.ts";
import { allElements, childrenOf, isRendered, squeeze } from "../dom.ts";
import { displayValue, rawValue } from "../names.ts";
import { checkedState } from "../roles.ts";
import { isSecret, shown } from "../secrets.ts";

export interface Cell extends CollectedColumnJson {
  key: string;
  content: string;
}

/** A list as one document shows it. */
export interface Listing {
  root: Element;
  /** The rows that are drawn now, in the page's order. */
  rows(): Element[];
  /** The elements that make up a row. */
  parts(row: Element): Element[];
  /** How many headings and notes lie between the rows. */
  countDividers(): number;
  /** Rows must be read in order. It gives nothing for a heading or a note between them. */
  read(row: Element): Cell[] | undefined;
}

let sight: ReturnType<typeof sightOf> | undefined;

export function isShown(element: Element): boolean {
  sight ??= sightOf(document);
  if (!isRendered(element)) return false;
  const seen = sight(element);
  return seen === "shown" || seen === "verbatim";
}

export function elementsIn(parent: Element): Element[] {
  return [...childrenOf(parent)].flatMap((node) => {
    if (node instanceof HTMLSlotElement) return elementsIn(node);
    return node instanceof Element ? [node] : [];
  });
}

export function isInline(element: Element): boolean {
  return /^(inline|contents|ruby|math)/.test(getComputedStyle(element).display);
}

/** The text that a person sees, with what fields hold. `skips` leaves out children. */
export function shownText(element: Element, skips?: (child: Element) => boolean): string {
  return squeeze(rawText(element, skips));
}

function rawText(element: Element, skips?: (child: Element) => boolean): string {
  if (element.matches("input[type=checkbox], input[type=radio], svg")) return "";
  if (element instanceof HTMLSelectElement) return displayValue(element, "");
  if (element.matches("input, textarea") || isSecret(element)) return shown(element, rawValue(element) ?? "");
  let text = "";
  for (const node of childrenOf(element)) {
    if (node instanceof Text) text += node.data.trim() === "" || isLegible(element) ? node.data : "";
    else if (node instanceof Element && isShown(node)) {
      const gap = node.localName === "br" || !/^(inline|contents)$/.test(getComputedStyle(node).display) ? " " : "";
      text += skips?.(node) ? " " : gap + rawText(node, skips) + gap;
    }
  }
  return text;
}

/** What stands for the text of a cell that has only a tick or a picture. */
export function signIn(cell: Element): string {
  for (const element of [cell, ...allElements(cell)]) {
    const label =
      element === cell ? "" : (element.getAttribute("alt") ?? element.ariaLabel ?? element.getAttribute("title"));
    const sign = checkedState(element) ?? (element.localName === "title" ? element.textContent : label);
    if (sign) return squeeze(sign);
  }
  return "";
}

export function linkOf(element: Element): string {
  const href = element.matches("a") ? (element.getAttribute("href")?.trim() ?? "") : "";
  return /^(mailto|tel):/i.test(href) ? href : addressOf(href === "#" ? "" : href);
}

export function addressOf(link: string): string {
  return maskUrl(absolute(link && (URL.parse(link, document.baseURI)?.href ?? "")));
}

/** The columns that the caller has defined. Each takes the first match in the row. */
export function readFields(parts: Element[], fields: CollectFieldJson[]): Cell[] {
  return fields.map(({ name = "", css, attribute = "" }) => {
    const element = css ? firstMatch(parts, css) : parts[0];
    const content = element ? fieldValue(element, attribute) : "";
    return { key: name, name, content, isDeclared: true, isLink: attribute.toLowerCase() === "href" };
  });
}

export function firstMatch(parts: Element[], css: string): Element | undefined {
  for (const part of parts) {
    const found =
      part.querySelector(css) ?? (part.matches(css) ? part : allElements(part).find((at) => at.matches(css)));
    if (found) return found;
  }
  return undefined;
}

function fieldValue(element: Element, attribute: string): string {
  if (!attribute) return shownText(element) || signIn(element);
  const value = element.getAttribute(attribute)?.trim() ?? "";
  // HTML finds an attribute by its name in any case.
  const name = attribute.toLowerCase();
  if (name === "value") return shown(element, rawValue(element) ?? value);
  return name === "href" || name === "src" ? addressOf(value) || value : value;
}
