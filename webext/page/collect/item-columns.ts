// Splits a card or a list item into columns, by where each text lies in it, and names them.
import { childrenOf, squeeze } from "../dom.ts";
import { addressOf, type Cell, elementsIn, isInline, isShown, linkOf, shownText } from "./cells.ts";
import { classesOf, stepOf } from "./likeness.ts";

const CONTROL = "button, [role=button]:not(a), [role=menu], input[type=checkbox], input[type=radio], svg";
const FIELD = "input, textarea, select, [contenteditable]";
const NAMING = ["itemprop", "data-field", "data-label", "data-column", "data-testid"];
const MIN_PICTURE = 32;
/** Words of class names that tell of looks and layout, and not of content. */
const STYLING = new Set(
  `flex grid col cols row cell item items card list inner outer wrap wrapper container content body main box block inline
  text font bold semibold medium light muted small large left right top bottom center start end middle primary secondary
  truncate ellipsis hidden link root gap space justify align rounded border shadow relative absolute leading trailing
  tracking gray grey red green blue black white default full auto nowrap base css typography span div group`.split(
    /\s+/,
  ),
);

/** A name from the markup's own words, such as "price" from "product-card__price". */
function nameIn(element: Element): string {
  const declared = NAMING.map((name) => element.getAttribute(name)).find(Boolean);
  if (declared) return squeeze(declared);
  const before = element.previousElementSibling;
  if (
    element.localName === "dd" &&
    before?.localName === "dt" &&
    element.parentElement?.closest("li, article, div > dl")
  )
    return shownText(before).replace(/\s*:$/, "");
  if (/^h[1-6]$/.test(element.localName) || element.role === "heading") return "title";
  for (const name of classesOf(element)) {
    const words = name.replace(/--.*/, "").split(/[-_]+/);
    // Generated names hold digits, and utility classes begin with an abbreviation or a word for a style.
    const isUtility = words.length > 1 && /^([a-z]{1,2}|text|font|flex|items|justify|border|css)$/.test(words[0] ?? "");
    const word = words.findLast((each) => /^[a-z]{3,}([A-Z][a-z]{2,})*$|^id$/.test(each));
    if (word && !STYLING.has(word) && (!isUtility || /^(title|name|price|date)$/.test(word))) return word;
  }
  return "";
}

function hasOwnWords(element: Element): boolean {
  return [...childrenOf(element)].some(
    (node) => node instanceof Text && /[\p{L}\p{N}\p{S}]/u.test(node.data.replaceAll("|", "")),
  );
}

/** Repeated parts that may be one column of several values, as tags are. */
function mayBeSeveral(element: Element): boolean {
  const texts = [element, ...element.querySelectorAll("*")].filter(hasOwnWords);
  return texts.length <= 1 && (element.matches("a, li") || classesOf(element).length > 0);
}

/** The places of parts that every item repeats equally often, as a row does its cells. Each is a column of its own. */
export function fixedRepeats(items: Element[][]): string[] {
  const counts = items.map((parts) => {
    const found = new Map<string, number>();
    const visit = (element: Element, path: string): void => {
      for (const child of elementsIn(element).slice(0, 100)) {
        const place = `${path}/${stepOf(child)}`;
        found.set(place, (found.get(place) ?? 0) + 1);
        if (child.localName !== "svg") visit(child, place);
      }
    };
    for (const [at, part] of parts.entries()) visit(part, `${at}`);
    return found;
  });
  const isFixed = ([place, count]: [string, number]): boolean =>
    count > 1 && counts.filter((other) => other.get(place) === count).length >= counts.length * 0.9;
  return [...new Set(counts.slice(0, 3).flatMap((found) => [...found].filter(isFixed).map(([place]) => place)))];
}

export function readItem(parts: Element[], fixed: string[]): Cell[] {
  const cells = new Map<string, Cell>();
  const links = new Set<string>();
  const add = (cell: Cell): void => {
    const known = cells.get(cell.key);
    if (known && cell.content) known.content += (cell.isLink ? " " : ", ") + cell.content;
    else if (cell.content) cells.set(cell.key, cell);
  };

  /** `isQuoted` says that the element's text is in a column already, as part of a sentence. */
  function visit(element: Element, key: string, path: string, inherited: string, isQuoted: boolean): void {
    const isRoot = parts.includes(element);
    const own = isRoot ? "" : nameIn(element);
    const time = element.getAttribute("datetime");
    const name = own || (time ? "date" : inherited);
    const link = linkOf(element);
    const isText = hasOwnWords(element) || element.matches(FIELD);
    const isApart = (child: Element): boolean => !isInline(child) || child.matches(CONTROL);
    const text = isText ? shownText(element, isApart) : "";
    if (isText && (!isQuoted || own || link || time))
      add({ key, name: name || (link ? "link" : "text"), content: text });
    if (time && time !== text) add({ key: `${key} time`, name: `${name}_time`, content: time });
    if (
      element instanceof HTMLImageElement &&
      (element.width >= MIN_PICTURE || !element.complete || !element.naturalWidth)
    ) {
      const source = addressOf(element.dataset.src ?? element.getAttribute("src") ?? "");
      add({ key: `${key} picture`, name: "image", content: source });
    }
    const namesOne =
      new Set(
        elementsIn(element)
          .filter((child) => child.textContent.trim())
          .map(stepOf),
      ).size <= 1 || name === "title";
    const ordinals = new Map<string, number>();
    for (const child of element.matches(FIELD) ? [] : elementsIn(element)) {
      const step = stepOf(child);
      const place = `${path}/${step}`;
      const ordinal = ordinals.get(step) ?? 0;
      ordinals.set(step, ordinal + 1);
      const isControl = child.matches(CONTROL) && !child.querySelector("div, p, h1, h2, h3, h4");
      if (isControl || !isShown(child) || (child.localName === "dt" && child.nextElementSibling?.localName === "dd"))
        continue;
      const isOwnColumn = fixed.includes(place) || !mayBeSeveral(child);
      const label = child.localName === "dd" ? nameIn(child) : "";
      const childKey = `${key}/${step}${label || (isOwnColumn && ordinal > 0 ? ordinal : "")}`;
      visit(child, childKey, place, namesOne ? name : "", (isText || isQuoted) && isInline(child));
    }
    // A picture often leads to the same page as the title.
    const isWordless = link !== "" && element.textContent.trim() === "";
    const hasTwin = (): boolean =>
      parts.some((part) => [...part.querySelectorAll("a")].some((a) => a.textContent.trim() && linkOf(a) === link));
    if (link && !links.has(link) && !(isWordless && hasTwin())) {
      add({
        key: `${key} link`,
        name: links.size === 0 ? "url" : `${name || "link"}_url`,
        isLink: true,
        content: link,
      });
      links.add(link);
    }
  }

  for (const [at, part] of parts.entries()) {
    visit(part, `${at}`, `${at}`, /^(h[1-6]|dt)$/.test(part.localName) ? "title" : at > 0 ? nameIn(part) : "", false);
  }
  return [...cells.values()];
}
