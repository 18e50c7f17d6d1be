// Hides the secrets in a URL's user info, query and fragment, and leaves every other character as it is.
import { HIDDEN, isSecretPair } from "./secrecy.ts";

/** A parameter's name. The escaped separators match inside a URL that is itself a parameter's value. */
const NAME = /(?:^|[?&#;]|%3F|%26|%23)((?:[\w.[\]-]|%5[BD]){1,100})(=|%3D)/gi;
const VALUE = /[^&#\s"<>]*/y;
const PATH_VALUE = /[^?&#\s"<>]*/y;
const ESCAPED_VALUE = /(?:(?!%26|%23)[^&#\s"<>])*/y;
/** Enough of a value to judge it by. */
const SAMPLE_LENGTH = 200;
const LOGIN = /^(\w+:\/\/)[^/?#\s]*@/;
const URL_IN_TEXT = /\b(?:https?|wss?):\/\/[^\s"<>]*[^\s"<>.,:;!?)'`]/gi;

function valueAt(text: string, start: number, pattern: RegExp): string {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0] ?? "";
}

/** The values of the secret parameters in a URL or a form's body, as they are spelt there. */
export function secretParameters(text: string): { name: string; start: number; value: string }[] {
  const found = [];
  let end = 0;
  for (const { 0: lead, 1: name = "", 2: equals, index } of text.matchAll(NAME)) {
    const start = index + lead.length;
    const pattern = equals !== "=" ? ESCAPED_VALUE : lead.startsWith(";") ? PATH_VALUE : VALUE;
    const sample = valueAt(text.slice(start, start + SAMPLE_LENGTH), 0, pattern);
    if (start < end || !isSecretPair(name, sample)) continue;
    const value = valueAt(text, start, pattern);
    found.push({ name, start, value });
    end = start + value.length;
  }
  return found;
}

export function maskParameters(text: string): string {
  let masked = "";
  let end = 0;
  for (const { start, value } of secretParameters(text)) {
    masked += text.slice(end, start) + HIDDEN;
    end = start + value.length;
  }
  return masked + text.slice(end);
}

export function maskUrl(url: string): string {
  // Brackets before the @ would make the URL unreadable to a parser.
  return maskParameters(url.replace(LOGIN, "$1***@"));
}

/** Masks each URL in a message or a log. */
export function maskUrlsIn(text: string): string {
  return text.replace(URL_IN_TEXT, maskUrl);
}

/** Masks the URLs in the strings of JSON text, and leaves it valid. */
export function maskUrlsInJson(json: string): string {
  return json.replace(/\bhttps?:\/\/[^\s"<>\\]+/g, maskUrl);
}
