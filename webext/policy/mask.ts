// Replaces known secrets in text, in the spellings that pages and protocols give them.
import { escapeRegExp } from "./regexp.ts";
import { HIDDEN, isSecretPair } from "./secrecy.ts";

/** A shorter secret, such as a card's security code, would match any page. It is hidden only as a whole JSON string. */
const MIN_LENGTH = 6;
const MIN_START_LENGTH = 4;
const MIN_STRONG_LENGTH = 8;
const MIN_TOKEN_LENGTH = 12;
/** Guessable passwords of up to three words and a number: "postgres", "my-secret-pw", "Summer2024!". */
const GUESSABLE =
  /^(?:(?:\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|[Pp][a@]ssw[o0]rd)(?:[ ._@-]|(?![\p{L}]))){1,3}\d{0,6}!?$|^[\d /-]{0,12}$/u;
/** Text that ends inside a word. An escape such as %20 or \n ends in a digit or letter, but separates words. */
const WORD_BEFORE = /[\p{sc=Latin}\p{sc=Cyrillic}\d_](?<!%[\dA-F]{2}|\\[nrt])-?$/u;
const WORD_AFTER = /^-?[\p{sc=Latin}\p{sc=Cyrillic}\d_]/u;
/** A tag's name, an attribute that gives a page its structure, or a link before its query. */
const STRUCTURE_BEFORE =
  /(?:<\/?|\s(?:type|class|role|id|for|name)=(?:\\?["'][\w -]*)?|(?:\/\/|(?:href|src)=\\?["']?)[^\s?#"<>]*)$/;
/** What follows a parameter's or an attribute's name, or a scheme. */
const STRUCTURE_AFTER = /^(?:=|:\/\/)/;
const CONTEXT_LENGTH = 200;
/** What ends a text that was cut short. */
const CUT = "…";

/** The credentials in a request's headers, without their scheme. Cookies are skipped, as many hold mere preferences. */
export function tokensIn(headers: Record<string, string>): string[] {
  return Object.entries(headers)
    .filter(([name, value]) => !/^cookie$/i.test(name) && isSecretPair(name, value))
    .map(([, value]) => value.replace(/^(bearer|basic|token)\s+/i, ""))
    .filter(({ length }) => length >= MIN_TOKEN_LENGTH);
}

/** Whether a page could hold the same characters by chance. */
export function isWeak(secret: string): boolean {
  return secret.length < MIN_STRONG_LENGTH || GUESSABLE.test(secret);
}

/** A pattern for one character: literal, as an HTML entity, or as the UTF-8 bytes of a fetched body. */
function inHtml(character: string): string {
  if (/[\w -]/.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16);
  const entity = `&#0*${code};|&#x0*(?:${hex}|${hex.toUpperCase()});${code > 127 || `&<>"'`.includes(character) ? "|&[A-Za-z]{2,8};" : ""}`;
  const bytes = code > 127 ? `|${String.fromCharCode(...new TextEncoder().encode(character))}` : "";
  return `(?:${entity}${bytes}|${escapeRegExp(character)})`;
}

function spellings(secret: string): string[] {
  const whole = secret.toWellFormed();
  const inJson = JSON.stringify(whole).slice(1, -1);
  const escaped = [
    JSON.stringify(inJson).slice(1, -1),
    inJson,
    encodeURIComponent(whole),
    new URLSearchParams({ "": whole }).toString().slice(1),
    encodeURI(whole),
  ];
  return [...escaped.filter((text) => text !== whole).map(escapeRegExp), [...whole].map(inHtml).join("")];
}

function patternsOf(secret: string): string[] {
  // A card number is grouped differently in each place that shows it.
  const digits = /^[\d -]+$/.test(secret) ? secret.replace(/\D/g, "") : "";
  if (digits.length >= 13) return [`(?<!\\d(?<!%20))${[...digits].join("(?:[ +-]|%20)?")}(?!\\d)`];
  return spellings(secret);
}

function anyOf(secrets: string[]): RegExp | undefined {
  // Longest first, so that a secret which starts with another is hidden whole.
  const patterns = [...new Set(secrets.toSorted((a, b) => b.length - a.length).flatMap(patternsOf))];
  return patterns.length > 0 ? new RegExp(patterns.join("|"), "g") : undefined;
}

/** Whether a weak secret that was found here is a word of its own, and no part of the markup or of a link's path. */
function standsAlone(found: string, at: number, text: string): boolean {
  const before = text.slice(Math.max(0, at - CONTEXT_LENGTH), at);
  const after = text.slice(at + found.length, at + found.length + 3);
  if (WORD_BEFORE.test(before) || WORD_AFTER.test(after) || STRUCTURE_AFTER.test(after)) return false;
  return after.startsWith("@") || !STRUCTURE_BEFORE.test(before);
}

/** Reports cut long text before it is masked, which leaves the start of a secret at the cut. */
function coverAtCuts(text: string, secrets: string[], cover: (found: string) => string): string {
  if (secrets.length === 0 || !text.includes(CUT)) return text;
  const coverEnd = (piece: string): string => {
    let start = piece.length;
    for (const secret of secrets) {
      const head = secret.slice(0, MIN_TOKEN_LENGTH);
      let at = piece.indexOf(head, piece.length - secret.length);
      while (at >= 0 && !secret.startsWith(piece.slice(at))) at = piece.indexOf(head, at + 1);
      if (at >= 0) start = Math.min(start, at);
    }
    return start < piece.length ? piece.slice(0, start) + cover(piece.slice(start)) : piece;
  };
  return text
    .split(CUT)
    .map((piece, index, { length }) => (index < length - 1 ? coverEnd(piece) : piece))
    .join(CUT);
}

export class Mask {
  readonly isEmpty: boolean;
  readonly #whole: Set<string>;
  readonly #strong: RegExp | undefined;
  readonly #weak: RegExp | undefined;
  readonly #tokens: string[];

  constructor(secrets: string[]) {
    this.#whole = new Set(secrets.filter(({ length }) => length >= 3));
    this.isEmpty = this.#whole.size === 0;
    const long = secrets.filter((secret) => secret.trim().length >= MIN_LENGTH);
    this.#strong = anyOf(long.filter((secret) => !isWeak(secret)));
    this.#weak = anyOf(long.filter(isWeak));
    this.#tokens = long.filter((secret) => secret.length > MIN_TOKEN_LENGTH && !isWeak(secret));
  }

  text(text: string, cover = (_found: string): string => HIDDEN): string {
    const rest = coverAtCuts(this.#strong ? text.replace(this.#strong, cover) : text, this.#tokens, cover);
    if (!this.#weak) return rest;
    return rest.replace(this.#weak, (found, at: number) => (standsAlone(found, at, rest) ? cover(found) : found));
  }

  /** Whether the text is a secret that has been typed only in part. */
  begins(text: string): boolean {
    return text.length >= MIN_START_LENGTH && this.#whole.values().some((secret) => secret.startsWith(text));
  }

  /** Masks a value that stands alone, where even a secret too short to look for in text is hidden. */
  value(value: string): string {
    return this.#whole.has(value) ? HIDDEN : this.text(value);
  }

  /** Masks JSON text, or whole lines of it, and leaves it valid. */
  json(json: string): string {
    if (this.isEmpty) return json;
    const token = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/g;
    return json.replace(token, (found, offset: number) => {
      const isString = found.startsWith('"');
      if (!isString) return this.text(found) === found ? found : JSON.stringify(HIDDEN);
      const value: string = JSON.parse(found);
      const isKey = json[offset + found.length] === ":";
      const masked = isKey ? this.text(value) : this.value(value);
      return masked === value ? found : JSON.stringify(masked);
    });
  }
}
