// Recognises a secret by its name. host/internal/address/secret.go reads the same list in the same way, and
// testdata/secret-addresses.json holds both to the same answers.
import list from "../../bridge/policy/secret-names.json" with { type: "json" };

export const HIDDEN = "[hidden]";

const endsWith = (phrases: string[]): RegExp => new RegExp(`(?:^| )(?:${phrases.join("|")})$`);
const holds = (phrases: string[]): RegExp => new RegExp(`(?:^| )(?:${phrases.join("|")})(?: |$)`);

/** A name's last words say what it holds: "Admin password" is one, and "Password length" is not. */
const SECRET = endsWith(list.secret);
const MENTIONS_SECRET = holds(list.secret);
/** Names of both secrets and plain things, such as `key` and `code`. */
const SECRET_IF_RANDOM = endsWith(list.secretIfRandom);
/** Names that only sound secret, such as `page_token`. */
const ORDINARY = endsWith(list.ordinary);
/** Last words that show that a name only describes a secret, whatever its value looks like. */
const ABOUT = endsWith(list.about);
/** Last words that add nothing, as in "Password again". */
const FILLER = new RegExp(`(?: (?:${list.filler.join("|")}))+$`);
/** A label's subject comes before these: "Password for Ada", but "Length of password". */
const PREPOSITION = new RegExp(` (?:${list.preposition.join("|")}) .*`);
/** Names of other numbers that can pass a card's checksum, by design or by chance. */
const OTHER_NUMBER = holds(list.otherNumber);
const RANDOM = new RegExp(list.random);
/** Characters of sentences and source code, as in a playground's `code`. */
const PROSE = new RegExp(list.prose);
/** Values that switch something on or off. */
const FLAG = new RegExp(list.flag, "i");
const MIN_RANDOM_LENGTH = 12;
const MAX_NAME_LENGTH = 200;

/** Reads "user[newPassword2]" and "X-APIKey" as words. */
function wordsOf(name: string): string {
  return name
    .slice(0, MAX_NAME_LENGTH)
    .replace(/%[\da-f]{2}/gi, " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/([A-Z]{2})([A-Z][a-z]{2})/g, "$1 $2")
    .toLowerCase()
    .replace(/\P{L}+/gu, " ")
    .trim();
}

function looksRandom(value: string): boolean {
  return value.length >= MIN_RANDOM_LENGTH && !PROSE.test(value) && RANDOM.test(value);
}

/** Whether the value of a parameter, a header or a field with this name is a secret. */
export function isSecretPair(name: string, value: string): boolean {
  const words = wordsOf(name).replace(FILLER, "");
  if (FLAG.test(value) || ORDINARY.test(words)) return false;
  if (SECRET.test(words)) return true;
  return looksRandom(value) && (SECRET_IF_RANDOM.test(words) || (MENTIONS_SECRET.test(words) && !ABOUT.test(words)));
}

/** The same for what a person reads beside a field, which may be a sentence. */
export function isSecretLabel(label: string, value: string): boolean {
  const [main = "", ...asides] = label.slice(0, MAX_NAME_LENGTH).split(/[(),:]|\. | [-–—] /);
  // "Security code (CVV)" and "Step 2: PIN" name it in a later part.
  const parts = [main, ...asides.filter((aside) => wordsOf(aside).split(" ").length <= 3)];
  return parts.some((part) => isSecretPair(wordsOf(part).replace(PREPOSITION, ""), value));
}

/**
 * Whether text has a big card network's prefix and length and a valid Luhn digit, and is not named as another number.
 */
export function isCardNumber(text: string, names: string[]): boolean {
  const digits = text.length <= 24 ? text.replace(/[ +-]/g, "") : "";
  if (!/^(3[47]\d{13}|3[068]\d{12}|(4\d|5[1-5]|2[2-7]|35|6[025])\d{14})$/.test(digits)) return false;
  const doubled = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 ? 2 : 1));
  const sum = doubled.reduce((total, value) => total + (value > 9 ? value - 9 : value), 0);
  const words = names.map(wordsOf);
  return sum % 10 === 0 && (words.some((name) => /card/.test(name)) || !words.some((name) => OTHER_NUMBER.test(name)));
}

/** What a frame's secret fields hold, and the origins of that frame and those around it. */
export interface Sighting {
  values: string[];
  origins: string[];
}
