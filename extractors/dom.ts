/** Small, forgiving DOM readers: a missing element gives an empty result. */

type Scope = ParentNode | null | undefined;

/** Returns a match of the earliest selector that has one. */
export function one(scope: Scope, ...selectors: string[]): HTMLElement | undefined {
  for (const selector of selectors) {
    const found = scope?.querySelector<HTMLElement>(selector);
    if (found) return found;
  }
  return undefined;
}

export function all(scope: Scope, selector: string): HTMLElement[] {
  return [...(scope?.querySelectorAll<HTMLElement>(selector) ?? [])];
}

/** Returns the matches in `item` that do not belong to another `kind` of item nested in it. */
export function own(item: Element, kind: string, selector: string): HTMLElement[] {
  return all(item, selector).filter((found) => found.closest(kind) === item);
}

export function precedes(first: Node, second: Node): boolean {
  return !!(first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING);
}

export function attribute(element: Element | null | undefined, name: string): string {
  return element?.getAttribute(name)?.trim() ?? "";
}

/** Collapses white space, and drops the direction marks that shops put around values. */
export function tidy(value: string): string {
  return value
    .replace(/[\u200e\u200f]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** Returns an element's text on one line, without the parts that match `omit`. */
export function text(element: Element | null | undefined, omit?: string): string {
  if (!element) return "";
  if (!element.firstElementChild) return tidy(element.textContent);
  const copy = without(element, omit ? `script, style, ${omit}` : "script, style");
  for (const block of all(copy, "br, p, li, div")) block.before(" ");
  return tidy(copy.textContent);
}

/** Returns an element's inner HTML, without the parts that match `omit`. */
export function html(element: Element | null | undefined, omit?: string): string {
  return (element && omit ? without(element, omit) : element)?.innerHTML ?? "";
}

// Copies live in a document with no window, where images do not load and custom elements do not start.
let inert: Document | undefined;

export function copyOf(element: Element): Element {
  inert ??= document.implementation.createHTMLDocument();
  return inert.importNode(element, true);
}

function without(element: Element, selector: string): Element {
  const copy = copyOf(element);
  for (const part of all(copy, selector)) part.remove();
  return copy;
}

export function parseHtml(markup: string): Document {
  return new DOMParser().parseFromString(markup, "text/html");
}

/** Returns the HTML of an element that holds only this text. */
export function tag(name: string, content: string): string {
  const element = document.createElement(name);
  element.textContent = content;
  return element.outerHTML;
}

/** Resolves a link against the page. Gives "" for anything but a web address. */
export function absolute(link: string): string {
  const url = link ? URL.parse(link, location.href) : null;
  return url && /^https?:$/.test(url.protocol) ? url.href : "";
}

export function href(element: Element | null | undefined): string {
  return absolute(attribute(element, "href"));
}

/** Returns a microdata property, whether it is shown or held in an attribute. */
export function property(element: Element | undefined): string {
  return attribute(element, "content") || attribute(element, "datetime") || text(element);
}

/** Reads the first whole number in a label, whatever the language's digits and thousands separator. */
export function integer(label: string): number | undefined {
  const found = /([-−])?(\p{Nd}+(?:[,.'\s٬]\p{Nd}{2,3}(?!\p{Nd}))*)/u.exec(label);
  if (!found?.[2]) return undefined;
  const value = Number((found[2].match(/\p{Nd}/gu) ?? []).map(digitValue).join(""));
  return found[1] ? -value : value;
}

/** Reads a count. One that the site has rounded, as in "53.5K", stays as it is shown. */
export function tally(label: string): number | string | undefined {
  const rounded = /^\P{Nd}*?([-−]?\p{Nd}+(?:[.,]\p{Nd}+)?\s?(?:[kKM](?!\p{L})|[千万萬億천만]))/u.exec(label);
  return rounded?.[1] ?? integer(label);
}

// Unicode lays out each script's digits as a run from zero to nine.
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return (code - zero) % 10;
}

export function sum(counts: (number | undefined)[]): number {
  return counts.reduce<number>((total, count) => total + (count ?? 0), 0);
}
