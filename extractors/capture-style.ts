// Carries over the little of a page's style that has a meaning: boxes, white space, struck and raised text, and signs.
// It is written as an inline style, which the host also reads on pages that it gets without a tab.

/** What style adds to an element. */
export interface Styling {
  style: string;
  /** The element is a box that opens a new row of a flex or grid layout. */
  startsRow: boolean;
  /** Text that the style sheet puts before and after the content. */
  before: string;
  after: string;
  inner: Surroundings;
}

/** The host takes these for blocks already, or has no use for their layout. */
const OWN_LAYOUT = new Set(
  `address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption figure footer
  form h1 h2 h3 h4 h5 h6 head header hr html img input legend li main menu nav ol p pre section summary table tbody td
  tfoot th thead tr ul`.split(/\s+/),
);
const BLOCK = /^(block|flex|grid|flow-root|list-item|table|table-row)$/;
const MIN_GAP_PIXELS = 3;
const MONOSPACE = /mono|courier|consolas|menlo/i;
const COUNTER = /^(decimal|(lower|upper)-(alpha|latin|roman))$/;
const SCRIPT = /^(super|sub)$/;
const DIFF_SIGN = /^[-+− ] ?$/;
const NUMBER = /^\s*\d[\d.,]{0,20}\s*$/;
const SIGN = /^([-+−]|[-+−]?\p{Sc})\s?$/u;
const UNIT = /^\s?([%‰\p{Sc}]|°?\p{L}{1,4}|°)$/u;
/** Icon fonts draw their glyphs at private code points, which say nothing. */
const READABLE = /^[^\p{Co}\\]{1,40}$/u;
export const CELL = "td, th, [role=cell], [role=gridcell]";

/** What an element's children need to know of it. Each computed value is slow to read, so they are handed down. */
export interface Surroundings {
  spacing: string;
  flow: "text" | "row" | "rows" | "column";
  inCell: boolean;
}

export const OUTSIDE: Surroundings = { spacing: "normal", flow: "text", inCell: false };

export function stylingOf(element: Element, name: string, outer: Surroundings): Styling {
  const styling: Styling = { style: "", startsRow: false, before: "", after: "", inner: outer };
  if (!(element instanceof HTMLElement) || name === "html" || name === "slot") return styling;
  if (name === "form") return { ...styling, inner: { ...outer, flow: "text" } };
  const style = getComputedStyle(element);
  const { display } = style;
  const spacing = spacingOf(style);
  const isCell = name === "td" || name === "th" || element.role === "cell" || element.role === "gridcell";
  const inCell = outer.inCell || isCell;
  styling.inner = { spacing, flow: display === "contents" ? outer.flow : flowOf(display, style), inCell };

  const rules: string[] = [];
  const layout = OWN_LAYOUT.has(name) ? undefined : layoutOf(element, display, style, outer);
  if (layout) rules.push(`display:${layout}`);
  if (name !== "pre" && spacing !== outer.spacing) {
    rules.push(`white-space:${spacing}`);
    if (MONOSPACE.test(style.fontFamily)) rules.push("font-family:monospace");
  }
  if (style.textDecorationLine.includes("line-through")) rules.push("text-decoration:line-through");
  if (name === "ol" && COUNTER.test(style.listStyleType)) rules.push(`list-style-type:${style.listStyleType}`);
  const mayBeScript = name === "span" && element.previousSibling && !element.firstElementChild;
  if (mayBeScript && SCRIPT.test(style.verticalAlign)) rules.push(`vertical-align:${style.verticalAlign}`);
  styling.style = rules.join(";");
  styling.startsRow = layout === "table-cell" && outer.flow === "rows" && isBelowPrevious(element);

  const isBlank = !element.firstElementChild && !element.textContent?.trim();
  if (isBlank && inCell && element.closest(CELL)?.textContent?.trim() === "") {
    styling.before = generated(element, "::before");
    styling.after = generated(element, "::after");
  } else if (isStyledNumber(element) && spacing === "normal" && !MONOSPACE.test(style.fontFamily)) {
    styling.before = SIGN.exec(generated(element, "::before"))?.[0] ?? "";
    styling.after = UNIT.exec(generated(element, "::after"))?.[0] ?? "";
  } else if ((spacing !== "normal" || isBlank || isCell) && mayOpenCodeLine(element, display, style)) {
    styling.before = DIFF_SIGN.exec(generated(element, "::before"))?.[0] ?? "";
  }
  return styling;
}

/** Asking for a pseudo-element's style is slow, so a number with no class is taken to have no sign or unit there. */
function isStyledNumber(element: Element): boolean {
  const only = element.firstChild;
  return only instanceof Text && !only.nextSibling && NUMBER.test(only.data) && element.hasAttribute("class");
}

function flowOf(display: string, style: CSSStyleDeclaration): Surroundings["flow"] {
  if (display.endsWith("grid")) return "rows";
  if (!display.endsWith("flex")) return "text";
  if (style.flexDirection.startsWith("column")) return "column";
  return style.flexWrap === "nowrap" ? "row" : "rows";
}

function spacingOf(style: CSSStyleDeclaration): string {
  const collapse = style.getPropertyValue("white-space-collapse");
  if (collapse === "preserve-breaks") return "pre-line";
  return collapse === "preserve" || collapse === "break-spaces" ? "pre-wrap" : "normal";
}

/** "block" has lines of its own, and "table-cell" stands apart from its neighbours on a line. */
function layoutOf(
  element: Element,
  display: string,
  style: CSSStyleDeclaration,
  outer: Surroundings,
): "block" | "table-cell" | undefined {
  if (display === "table-cell") return display;
  if (BLOCK.test(display)) {
    const inRow = outer.flow === "row" || outer.flow === "rows";
    return inRow || style.float !== "none" || /absolute|fixed/.test(style.position) ? "table-cell" : "block";
  }
  const touches = element.previousSibling instanceof Element || element.nextSibling instanceof Element;
  if (!touches || outer.spacing !== "normal" || !display.startsWith("inline")) return undefined;
  if (display !== "inline") return "table-cell";
  // Unlike getComputedStyle, this gives a margin without laying the page out. Not every browser has it.
  const margins = element.computedStyleMap?.();
  const isWide = (side: string): boolean =>
    Number.parseFloat(String(margins?.get(side) ?? style.getPropertyValue(side))) >= MIN_GAP_PIXELS;
  return isWide("margin-left") || isWide("margin-right") ? "table-cell" : undefined;
}

function isBelowPrevious(element: Element): boolean {
  const previous = element.previousElementSibling;
  if (!previous || previous instanceof HTMLFormElement) return false;
  const above = previous.getBoundingClientRect();
  return above.height > 0 && element.getBoundingClientRect().top >= above.bottom;
}

/** Asking for a pseudo-element's style is slow, so it is done only where a diff could have its sign. */
function mayOpenCodeLine(element: Element, display: string, style: CSSStyleDeclaration): boolean {
  const previous = element.previousSibling;
  const opensLine = display !== "inline" || !previous || (previous instanceof Text && previous.data.endsWith("\n"));
  return opensLine && MONOSPACE.test(style.fontFamily);
}

function generated(element: Element, pseudo: string): string {
  const { content, display, visibility } = getComputedStyle(element, pseudo);
  // After a slash comes the text that stands for the content.
  const text = /(?:^|\/ )"([^"]*)"$/.exec(content)?.[1] ?? "";
  // A table or block with only a space in it clears floats.
  if (text.trim() === "" && !display.startsWith("inline")) return "";
  return display !== "none" && visibility === "visible" && READABLE.test(text) ? text : "";
}
