// Hides credentials in traffic by what they are called. It is done as a request is noted, so none is ever kept.
import { HIDDEN, passesLuhn } from "../../../secrecy.ts";

const SECRET_WORDS = [
  "pass(word|wd|code|phrase)?|pwd|pin|secret|token|jwt|credentials?|cookie|authorization|auth|signature|sig",
  "(api|access|private|secret|subscription) ?key|(session|sess) ?(id|key)|j?sessionid|phpsessid|[cx]srf",
  "(card|cc) ?(number|num|no)|credit ?card|cvv2?|cvc2?|csc|t?otp|(security|verification|one time) code",
];
const SECRET_NAME = new RegExp(`(^| )(${SECRET_WORDS.join("|")})( |$)|passw(or)?d|token$|secret$`);
const URL_HEADER = /^(location|referer|content-location|refresh|link|:path)$/i;
const JSON_MEMBER = /"([^"\\]{1,100})"(\s*:\s*)(?:"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.]*)/g;
const FORM_FIELD = /(^|[?&#;])([^=?&#;\s]{1,100})=([^&#\s]+)/g;
const MULTIPART_FIELD = /(; name="([^"]*)"\r\n\r\n).*?(?=\r\n--|$)/gs;
const XML_ELEMENT = /(<([\w:.-]{1,100})(?:\s[^<>]*)?>)[^<]+(?=<\/)/g;
const CARD_LIKE = /(?<![\w.])[3-6]\d{3}(?:[ +-]?\d){9,15}(?![\w.])/g;

/** Reads "user[newPassword]" and "X-Api-Key" as words. */
function isSecretName(name: string): boolean {
  const spaced = name.replace(/%[\da-f]{2}/gi, " ").replace(/([a-z\d])([A-Z])/g, "$1 $2");
  return SECRET_NAME.test(spaced.toLowerCase().replace(/[^a-z\d]+/g, " "));
}

function maskFields(text: string): string {
  return text.replace(FORM_FIELD, (field, lead, name) => (isSecretName(name) ? `${lead}${name}=${HIDDEN}` : field));
}

export function maskUrl(url: string): string {
  return maskFields(url.replace(/^(\w+:\/\/)[^/?#]*@/, `$1${HIDDEN}@`));
}

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  const mask = (name: string, value: string): string => {
    if (isSecretName(name) && !/^access-control-/i.test(name)) return HIDDEN;
    return URL_HEADER.test(name) ? maskUrl(value) : value;
  };
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, mask(name, String(value))]));
}

/** Goes by the text's own shape, since scripts often send JSON and forms as text/plain. */
export function maskBody(body: string): string {
  if (/^\s*[[{]/.test(body)) {
    return body.replace(JSON_MEMBER, (member, name, colon) =>
      isSecretName(name) ? `"${name}"${colon}"${HIDDEN}"` : member,
    );
  }
  const named = (whole: string, start: string, name: string): string => (isSecretName(name) ? start + HIDDEN : whole);
  if (body.startsWith("--")) return body.replace(MULTIPART_FIELD, named);
  if (/^\s*</.test(body)) return body.replace(XML_ELEMENT, named);
  return /^[^\s=]{1,100}=/.test(body) ? maskFields(body) : body;
}

/** What a user sends may also hold a card's number under any name. */
export function maskRequestBody(body: string): string {
  return maskBody(body).replace(CARD_LIKE, (number) => (passesLuhn(number) ? HIDDEN : number));
}
