// Which declaration wins a property. Chrome lists the rules that match from weakest to strongest, !important aside.
import type { Protocol } from "devtools-protocol";

type Matched = Protocol.CSS.GetMatchedStylesForNodeResponse;
type Level = Pick<Matched, "inlineStyle" | "attributesStyle" | "matchedCSSRules">;

/** A rule, a style attribute, or what attributes such as `width` stand for. */
export interface Block {
  kind: "rule" | "inline" | "attribute" | "browser";
  style: Protocol.CSS.CSSStyle;
  rule?: Protocol.CSS.CSSRule;
  /** 0 for the element itself, 1 for its parent, and so on. */
  depth: number;
  /** Blocks of one origin, tree and layer share it. */
  tier: string;
  /** Its !important outranks that of the style attribute. */
  isAboveInline: boolean;
}

export interface Declared {
  block: Block;
  property: Protocol.CSS.CSSProperty;
}

/** The longhands that an element takes from its parent when nothing sets them. */
const INHERITED =
  /^(--|font-|list-style-|text-(align|indent|transform|shadow|wrap)|(color|visibility|cursor|direction|line-height|letter-spacing|word-spacing|word-break|overflow-wrap|white-space-collapse|writing-mode|pointer-events|fill|stroke)$)/;

/** The last compound of each selector that matched, without what is in brackets. */
function subjectsOf({ rule, matchingSelectors }: Protocol.CSS.RuleMatch): string {
  let text = matchingSelectors.map((index) => rule.selectorList.selectors[index]?.text).join(",");
  while (/\([^()]*\)/.test(text)) text = text.replace(/\([^()]*\)/g, "");
  return text.replace(/[^,]*[\s>+~]/g, "");
}

function blocksAt({ inlineStyle, attributesStyle, matchedCSSRules = [] }: Level, depth: number): Block[] {
  const [browser, rules, parts]: [Block[], Block[], Block[]] = [[], [], []];
  for (const match of matchedCSSRules) {
    const { rule } = match;
    if (rule.startingStyles?.length) continue;
    const subjects = subjectsOf(match);
    const layers = rule.layers?.map(({ text, styleSheetId, range }) => text || [styleSheetId, range]);
    const isBrowsers = rule.origin === "user-agent";
    (isBrowsers ? browser : subjects.includes("::part") ? parts : rules).push({
      kind: isBrowsers ? "browser" : "rule",
      style: rule.style,
      rule,
      depth,
      tier: JSON.stringify([rule.origin, rule.originTreeScopeNodeId, layers]),
      isAboveInline: rule.origin !== "regular" || /:host|::slotted/.test(subjects),
    });
  }
  const own = (kind: Block["kind"], style: Block["style"] | undefined): Block[] =>
    style ? [{ kind, style, depth, tier: kind, isAboveInline: false }] : [];
  // A ::part rule is of an outer tree, which outranks even the style attribute.
  return [...browser, ...own("attribute", attributesStyle), ...rules, ...own("inline", inlineStyle), ...parts];
}

/** What was written, if Chrome has the text. It also lists the longhands that it made of that, with no range. */
export function declarationsOf({ style }: Block): Protocol.CSS.CSSProperty[] {
  const written = style.cssProperties.filter(({ range }) => range);
  return (written.length > 0 ? written : style.cssProperties).filter(
    ({ disabled, parsedOk }) => !disabled && parsedOk !== false,
  );
}

/** The blocks of the element and then of each ancestor, each from weakest to strongest. */
export function levelsOf(matched: Matched): Block[][] {
  return [matched, ...(matched.inherited ?? [])].map(blocksAt);
}

function strongest(rivals: Declared[]): Declared | undefined {
  const important = rivals.filter(({ property }) => property.important);
  const [first] = important;
  if (!first) return rivals.at(-1);
  // !important reverses the order of origins, trees and layers, but not the order within one.
  const inline = first.block.isAboveInline ? undefined : important.findLast(({ block }) => block.kind === "inline");
  return inline ?? important.findLast(({ block }) => block.tier === first.block.tier);
}

/** Undefined if the longhand has its initial value. `sets` gives the physical longhands that a name sets. */
export function winnerOf(levels: Block[][], longhand: string, sets: (name: string) => string[]): Declared | undefined {
  const isSetBy = (name: string): boolean =>
    name === "all" ? !/^(--|direction$|unicode-bidi$)/.test(longhand) : sets(name).includes(longhand);
  for (const blocks of INHERITED.test(longhand) ? levels : levels.slice(0, 1)) {
    const rivals = blocks.flatMap((block) =>
      declarationsOf(block).flatMap((property) => (isSetBy(property.name) ? { block, property } : [])),
    );
    if (rivals.length > 0) return strongest(rivals);
  }
  return undefined;
}
