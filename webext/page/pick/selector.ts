// A CSS selector for one element, made of what is least likely to change between builds and visits.

import { authorsSelector } from "../described/describe.ts";
import { byCss } from "../locate.ts";

const NAMING = ["data-test", "data-cy", "aria-label", "placeholder", "alt", "title", "for", "href", "type", "role"];
const MAX_CLASSES = 4;
/** Tools put digits, or capitals in odd places, into the names that they make up. Utilities have colons and brackets. */
const WRITTEN_CLASS = /^[a-zA-Z][a-z]+(?:(?:[-_]{1,2}[a-zA-Z]|[A-Z])[a-z]{2,})*$/;
const STATE_CLASS = /(^|[-_])(active|selected|open|focus(ed)?|hover(ed)?|current|checked|disabled|loading)$/i;

/** The ways to name the element alone, best first. */
function namesOf(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const classes = [...element.classList]
    .filter((name) => WRITTEN_CLASS.test(name) && !STATE_CLASS.test(name))
    .slice(0, MAX_CLASSES)
    .map((name) => `.${name}`);
  const attributes = NAMING.flatMap((name) => {
    const value = element.getAttribute(name) ?? "";
    // A query may hold a token, and a number is often a count.
    return /^[^?\d\n]{1,60}$/.test(value) ? `[${name}=${JSON.stringify(value)}]` : [];
  });
  const authors = authorsSelector(element)?.replace(/^\[id="([a-zA-Z][\w-]*)"\]$/, "#$1");
  const marks = [...classes, ...attributes, classes.join(""), ""].filter(
    (mark, at, all) => mark || at === all.length - 1,
  );
  return [...(authors ? [authors] : []), ...marks.map((mark) => tag + mark)];
}

function placeOf(element: Element): string {
  const same = [...(element.parentNode?.children ?? [])].filter(({ localName }) => localName === element.localName);
  return same.length > 1 ? `:nth-of-type(${same.indexOf(element) + 1})` : "";
}

function isOnly(element: Element, css: string): boolean {
  const found = byCss(css);
  return found.length === 1 && found[0] === element;
}

function hostOf(element: Element): Element | undefined {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? root.host : undefined;
}

/** By its own names, or by those within an ancestor's. */
function byNames(element: Element): string | undefined {
  const names = namesOf(element);
  // A bare tag is alone on the page only by chance, so it comes after an ancestor's name.
  const [tag = ""] = names.slice(-1);
  const own = names.slice(0, -1).find((css) => isOnly(element, css));
  if (own) return own;
  const up = (at: Element): Element | undefined => at.parentElement ?? hostOf(at);
  for (let outer = up(element); outer && outer !== document.body; outer = up(outer)) {
    const anchor = outer;
    const scope = namesOf(anchor).find((css) => !/^(div|span)$/.test(css) && isOnly(anchor, css));
    const found = scope && names.map((css) => `${scope} ${css}`).find((css) => isOnly(element, css));
    if (found) return found;
    if (scope) break;
  }
  return isOnly(element, tag) ? tag : undefined;
}

function byPath(element: Element): string {
  const named = byNames(element);
  if (named) return named;
  const names = namesOf(element);
  const siblings = [...(element.parentNode?.children ?? [])];
  const distinct = names.find((css) => siblings.every((other) => other === element || !other.matches(css)));
  const step = distinct ?? names[0] + placeOf(element);
  const host = hostOf(element);
  if (element.parentElement) return `${byPath(element.parentElement)} > ${step}`;
  return host ? `${byPath(host)} ${step}` : step;
}

/** The selector is empty if none finds this element and no other. */
export function lastingSelector(element: Element): { selector: string; byPosition: boolean } {
  const selector = byPath(element);
  if (!isOnly(element, selector)) return { selector: "", byPosition: false };
  return { selector, byPosition: selector.includes(":nth-of-type(") };
}
