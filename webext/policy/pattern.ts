// The patterns of a flow's targets. host/internal/command/flow/template.go writes them.

import { escapeRegExp } from "./regexp.ts";

const WILDCARDS = new Map([
  ["*", ".*"],
  ["#", String.raw` ?(?:\d[\d.,]*[km]?\+?)? ?`],
]);
const MIN_CUT = 40;

/** Text as it reads, in any case and with any spacing. */
function plain(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\u00ad\u200b]/g, "")
    .replace(/\s+/g, " ")
    .toLowerCase();
}

/** The pattern that only this text fits. */
export function literally(text: string): string {
  return text.replace(/[\\*#]/g, "\\$&");
}

/** Returns the test of whole texts against a pattern: * is any text, # a number or none, and \ makes either plain. */
export function matcher(pattern: string): (text: string) => boolean {
  // The wildcards are found first, since making text plain turns a wide ＊ into *.
  const pieces = pattern.trim().match(/ ?# ?|\*|(?:\\.|[^\\*# ]| (?!#))+/gsu) ?? [];
  const textIn = (piece: string): string => plain(piece.replace(/\\(.)/gsu, "$1"));
  const source = pieces.map((piece) => WILDCARDS.get(piece.trim()) ?? escapeRegExp(textIn(piece))).join("");
  const whole = new RegExp(`^${source}$`);
  // Pages and snapshots cut long names short.
  const beginsWith = (text: string): boolean =>
    text.length >= MIN_CUT && text.endsWith("...") && textIn(pattern).startsWith(text.slice(0, -3));
  return (text) => whole.test(plain(text).trim()) || beginsWith(plain(text).trim());
}

export function fits(pattern: string, text: string): boolean {
  return matcher(pattern)(text);
}
