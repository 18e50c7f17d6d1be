// Carries over the little of a page's style that has a meaning: boxes, kept white space, struck text and generated signs.
// It is written as an inline style, which the host also reads on pages that it gets without a tab.

/** What style adds to an element. */
export interface Styling {
  style: string;
  /** The element is a box that opens a new row of a flex or grid layout. */
  startsRow: boolean;
  /** Text that the style sheet puts before and after the content. */
  before: string;
  after: string;
}

/** The host takes these for blocks already, or has no use for their layout. */
const OWN_LAYOUT = new Set(
  `address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption figure footer
  form h1 h2 h3 h4 h5 h6 head header hr html img input legend li main menu nav ol p pre section summary table tbody td
  tfoot th thead tr ul`.split(/\s+/),
);
const BLOCK = /^(block|flex|grid|flow-root|list-item|table|table-row)$/;
const MONOSPACE = /mono|courier|consolas|menlo/i;
const DIFF_SIGN = /^[-+− ] ?$/;
/** Icon fonts draw their glyphs at private code points, which say nothing. */
const READABLE = /^[^\p{Co}\\]{1,40}$/u;
export const CELL = "td, th, [role=cell], [role=gridcell]";

export function stylingOf(element: Element, name: string): Styling | undefined {
  if (!(element instanceof HTMLElement) || name === "form") return undefined;
  const style = getComputedStyle(element);
  const parent = layoutParent(element);
  const outer = parent ? getComputedStyle(parent) : style;
  const rules: string[] = [];
  const layout = OWN_LAYOUT.has(name) ? undefined : layoutOf(element, style, outer);
  if (layout) rules.push(`display:${layout}`);
  const spacing = spacingOf(style);
  if (name !== "pre" && spacing !== (parent ? spacingOf(outer) : "normal")) {
    rules.push(`white-space:${spacing}`);
    if (MONOSPACE.test(style.fontFamily)) rules.push("font-family:monospace");
  }
  if (style.textDecorationLine.includes("line-through")) rules.push("text-decoration:line-through");

  const isBlank = !element.firstElementChild && !element.textContent?.trim();
  const fillsCell = isBlank && element.closest(CELL)?.textContent?.trim() === "";
  let before = "";
  if (fillsCell) before = generated(element, "::before");
  else if (mayOpenCodeLine(element, style, spacing !== "normal" || isBlank || name === "td"))
    before = DIFF_SIGN.exec(generated(element, "::before"))?.[0] ?? "";
  return {
    style: rules.join(";"),
    startsRow: layout === "table-cell" && isBelowPrevious(element),
    before,
    after: fillsCell ? generated(element, "::after") : "",
  };
}

/** The nearest box around an element. Nothing outside a frame's body is captured. */
function layoutParent(element: Element): Element | undefined {
  const root = element.parentNode;
  const parent = element.assignedSlot ?? (root instanceof ShadowRoot ? root.host : element.parentElement);
  if (!parent || parent instanceof HTMLHtmlElement) return undefined;
  if (parent instanceof HTMLFormElement) return parent;
  return getComputedStyle(parent).display === "contents" ? layoutParent(parent) : parent;
}

function spacingOf(style: CSSStyleDeclaration): string {
  const collapse = style.getPropertyValue("white-space-collapse");
  if (collapse === "preserve-breaks") return "pre-line";
  return collapse === "preserve" || collapse === "break-spaces" ? "pre-wrap" : "normal";
}

/** "block" has lines of its own, and "table-cell" stands apart from its neighbours on a line. */
function layoutOf(
  element: Element,
  style: CSSStyleDeclaration,
  outer: CSSStyleDeclaration,
): "block" | "table-cell" | undefined {
  const { display } = style;
  if (display === "table-cell") return display;
  if (BLOCK.test(display)) {
    const outOfFlow = style.float !== "none" || style.position === "absolute" || style.position === "fixed";
    if (outOfFlow) return "table-cell";
    const stacked = outer.display.endsWith("flex") && outer.flexDirection.startsWith("column");
    return /flex|grid/.test(outer.display) && !stacked ? "table-cell" : "block";
  }
  const touches = element.previousSibling instanceof Element || element.nextSibling instanceof Element;
  if (!touches || !display.startsWith("inline")) return undefined;
  const margin = Math.max(Number.parseFloat(style.marginLeft), Number.parseFloat(style.marginRight));
  return display !== "inline" || margin >= 3 ? "table-cell" : undefined;
}

function isBelowPrevious(element: Element): boolean {
  const previous = element.previousElementSibling;
  if (!previous || previous instanceof HTMLFormElement || !element.parentElement) return false;
  // Boxes among running text wrap with it, at places that mean nothing.
  if (!/flex|grid/.test(getComputedStyle(element.parentElement).display)) return false;
  const above = previous.getBoundingClientRect();
  return above.height > 0 && element.getBoundingClientRect().top >= above.bottom;
}

/** Asking for a pseudo-element's style is slow, so it is done only where a diff could have its sign. */
function mayOpenCodeLine(element: Element, style: CSSStyleDeclaration, isCandidate: boolean): boolean {
  if (!isCandidate || !MONOSPACE.test(style.fontFamily)) return false;
  const previous = element.previousSibling;
  return style.display !== "inline" || !previous || (previous instanceof Text && /\n\s*$/.test(previous.data));
}

function generated(element: Element, pseudo: string): string {
  const { content, display, visibility } = getComputedStyle(element, pseudo);
  // After a slash comes the text that stands for the content.
  const text = /(?:^|\/ )"([^"]*)"$/.exec(content)?.[1] ?? "";
  // A table or block with only a space in it clears floats.
  if (text.trim() === "" && !display.startsWith("inline")) return "";
  return display !== "none" && visibility === "visible" && READABLE.test(text) ? text : "";
}
