// Masks credentials in headers and bodies by their names. It runs as a request is logged, so none is ever stored.
import { HIDDEN, isCardNumber, isSecretPair } from "./secrecy.ts";
import { maskParameters, maskUrl } from "./secret-urls.ts";

const URL_HEADER = /^(location|referer|content-location|refresh|link|:path)$/i;
const JSON_MEMBER = /"([^"\\]{1,100})"(\s*:\s*)(?:"([^"\\]*(?:\\.[^"\\]*)*)"?|(-?\d[\d.]*))/g;
/** The same in JSON that is itself a JSON string. */
const QUOTED_MEMBER = /(\\"([^"\\]{1,100})\\"\s*:\s*\\")((?:[^"\\]|\\\\\\"|\\[^"])*)/g;
const HEADER_LINE = /((?:^|\\n)([\w-]{1,100}): ?)((?:(?!\\n)[^\r\n\0])+)/gm;
const EVENT_STREAM = /^\s*(data|event|id|retry)?:/;
const EVENT_DATA = /^(data:)(.*)/gm;
const MULTIPART_FIELD = /(; name="([^"]*)"\r\n\r\n)(.*?)(?=\r\n--|$)/gs;
const XML_ELEMENT = /(<([\w:.-]{1,100})(?:\s[^<>]*)?>)([^<]+)(?=<\/)/g;
const CARD_LIKE = /(?<![\w.])[2-6]\d{3}(?:[ +-]?\d){10,12}(?![\w.])/g;
/** The name that a value follows in JSON, a form or XML. */
const NAME_BEFORE = /([\w.%[\]-]+)["\s:=>]*$/;

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  const mask = (name: string, value: string): string => {
    if (isSecretPair(name, value)) return HIDDEN;
    // A script can set no header on a WebSocket, so it passes its token as one of the protocols.
    if (/^sec-websocket-protocol$/i.test(name))
      return value.replace(/[^\s,]+/g, (protocol) => (isSecretPair("key", protocol) ? HIDDEN : protocol));
    return URL_HEADER.test(name) ? maskUrl(value) : value;
  };
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, mask(name, String(value))]));
}

/** Replaces a match whose groups are all that precedes a value, the value's name, and the value. */
function maskNamed(whole: string, start: string, name: string, value: string): string {
  return isSecretPair(name, value) ? start + HIDDEN : whole;
}

function maskMembers(json: string): string {
  return json.replace(JSON_MEMBER, (member, name, colon, text, number) =>
    isSecretPair(name, text ?? number) ? `"${name}"${colon}"${HIDDEN}"` : member,
  );
}

/** Goes by the text's own shape, since scripts often send JSON and forms as text/plain. */
export function maskBody(body: string): string {
  if (/^\s*[[{]/.test(body)) return maskMembers(body);
  if (EVENT_STREAM.test(body)) return body.replace(EVENT_DATA, (_, start, data) => start + maskMembers(data));
  if (body.startsWith("--")) return body.replace(MULTIPART_FIELD, maskNamed);
  if (/^\s*</.test(body)) return body.replace(XML_ELEMENT, maskNamed);
  return /^[^\s=]{1,100}=/.test(body) ? maskParameters(body) : body;
}

/** Also masks card numbers, whatever their field is called. */
export function maskRequestBody(body: string): string {
  return maskBody(body).replace(CARD_LIKE, (number, at: number, text: string) => {
    const before = text.slice(Math.max(0, at - 100), at);
    if (!isCardNumber(number, [NAME_BEFORE.exec(before)?.[1] ?? ""])) return number;
    return /":\s*$/.test(before) ? `"${HIDDEN}"` : HIDDEN;
  });
}

/**
 * Masks a message of a WebSocket or an event stream. Their protocols put JSON after a prefix or inside a string, or
 * send lines like headers.
 */
export function maskMessage(message: string, event: string): string {
  // Streams of generated text call each word a token, so an event's name counts only for a value that looks random.
  if (isSecretPair(event, message) && isSecretPair("key", message)) return HIDDEN;
  return maskMembers(maskRequestBody(message)).replace(QUOTED_MEMBER, maskNamed).replace(HEADER_LINE, maskNamed);
}
