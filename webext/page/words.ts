// Where in an element the words of a text target stand.
import { escapeRegExp } from "../policy/regexp.ts";
import { childrenOf, isRendered } from "./dom.ts";
import { fold } from "./locate.ts";

interface Letter {
  node: Text;
  start: number;
  end: number;
}

const MAX_LETTERS = 20_000;

function* textsIn(element: Element): Generator<Text> {
  for (const node of childrenOf(element)) {
    if (node instanceof Text) yield node;
    else if (node instanceof Element && isRendered(node)) yield* textsIn(node);
  }
}

/** The first place where the element shows the words. Whole words beat a part of a longer one. */
export function rangeOfWords(element: Element, words: string): Range | undefined {
  const letters: Letter[] = [];
  let text = "";
  for (const node of textsIn(element)) {
    for (const { 0: letter, index } of node.data.slice(0, MAX_LETTERS - text.length).matchAll(/\s+|\S\p{M}*/gu)) {
      const folded = letter.trim() ? fold(letter) : " ";
      text += folded;
      letters.push(...Array<Letter>(folded.length).fill({ node, start: index, end: index + letter.length }));
    }
  }
  const pattern = escapeRegExp(fold(words)).replaceAll(" ", " *");
  const found =
    new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "u").exec(text) ??
    new RegExp(pattern, "u").exec(text);
  const [first, last] = found ? [letters[found.index], letters[found.index + found[0].length - 1]] : [];
  if (!first || !last) return undefined;
  const range = document.createRange();
  range.setStart(first.node, first.start);
  range.setEnd(last.node, last.end);
  return range;
}
