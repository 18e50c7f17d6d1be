// Replaces known secrets in text, in the spellings that pages and protocols give them.
import { HIDDEN } from "../../secrecy.ts";

/** A shorter secret, such as a card's security code, would be found in any page. It is hidden only where it stands alone. */
const MIN_LENGTH = 6;
const MIN_TOKEN_LENGTH = 12;
const AUTH_HEADER =
  /^(proxy-)?authorization$|(^|-)(api-?key|(auth|access|session|security|private|[cx]srf)-?token|secret)$/i;
/** Fields that hold no page text, and in which a secret turns up by chance: base64, ARIA's words, a download's place. */
const VERBATIM = new Set(["pieces", "role", "states", "download.path"]);
const HTML_ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** The credentials in a request's headers, without their scheme. */
export function tokensIn(headers: Record<string, string>): string[] {
  const values = Object.entries(headers).flatMap(([name, value]) => (AUTH_HEADER.test(name) ? value : []));
  return values
    .map((value) => value.replace(/^(bearer|basic|token)\s+/i, ""))
    .filter(({ length }) => length >= MIN_TOKEN_LENGTH);
}

function spellings(secret: string): string[] {
  const whole = secret.toWellFormed();
  const inJson = JSON.stringify(whole).slice(1, -1);
  return [
    whole,
    inJson,
    JSON.stringify(inJson).slice(1, -1),
    encodeURI(whole),
    encodeURIComponent(whole),
    new URLSearchParams({ "": whole }).toString().slice(1),
    whole.replace(/[&<>"]/g, (character) => HTML_ESCAPES[character] ?? character),
    whole.replace(/[&<>]/g, (character) => HTML_ESCAPES[character] ?? character),
  ];
}

function patternsOf(secret: string): string[] {
  // A card number is grouped differently in each place that shows it.
  const digits = /^[\d -]+$/.test(secret) ? secret.replace(/\D/g, "") : "";
  if (digits.length >= 13) return [[...digits].join("(?:[ +-]|%20)?")];
  const escaped = spellings(secret).map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return digits ? escaped.map((text) => `(?<!\\d)${text}(?!\\d)`) : escaped;
}

export class Mask {
  readonly #whole: Set<string>;
  readonly #pattern: RegExp | undefined;

  constructor(secrets: string[]) {
    this.#whole = new Set(secrets.filter(({ length }) => length >= 3));
    const long = secrets.filter((secret) => secret.trim().length >= MIN_LENGTH);
    // Longest first, so that a secret which starts with another is hidden whole.
    const patterns = [...new Set(long.flatMap(patternsOf))].sort((a, b) => b.length - a.length);
    this.#pattern = patterns.length > 0 ? new RegExp(patterns.join("|"), "g") : undefined;
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, HIDDEN) : text;
  }

  /** Masks every string of a step's result. A field named "json" holds JSON text, and stays valid. */
  deep<T>(result: T): T {
    if (this.#whole.size === 0) return result;
    return mapStrings(result, (text, key) => (key === "json" ? this.json(text) : this.text(text))) as T;
  }

  /** Masks JSON text, or whole lines of it, and leaves it valid. */
  json(json: string): string {
    const token = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/g;
    return json.replace(token, (found, offset: number) => {
      const isString = found.startsWith('"');
      if (!isString) return this.text(found) === found ? found : JSON.stringify(HIDDEN);
      const value: string = JSON.parse(found);
      const isKey = json[offset + found.length] === ":";
      const masked = !isKey && this.#whole.has(value) ? HIDDEN : this.text(value);
      return masked === value ? found : JSON.stringify(masked);
    });
  }
}

function mapStrings(value: unknown, map: (text: string, key: string) => string, key = ""): unknown {
  if (typeof value === "string") return map(value, key);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, map, key));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      name,
      VERBATIM.has(name) || VERBATIM.has(`${key}.${name}`) ? item : mapStrings(item, map, name),
    ]),
  );
}
