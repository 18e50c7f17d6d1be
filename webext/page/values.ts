// Tells a field that dressed a value up from one that changed it.

export type Likeness = "same" | "reformatted" | "different";

/** As in 1,234.5 and as in 1.234,5. */
const AMOUNTS = [
  /^[^\p{L}\d.,-]*(-?)\p{Sc}?\s*(\d{1,3}(?:[, ']\d{3})+|\d*)(?:\.(\d+))?\s*[%\p{Sc}]?$/u,
  /^[^\p{L}\d.,-]*(-?)\p{Sc}?\s*(\d{1,3}(?:[. ']\d{3})+|\d*)(?:,(\d+))?\s*[%\p{Sc}]?$/u,
];

function spacedAlike(text: string): string {
  return text
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

function lettersAndDigits(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** The numbers that the text can be read as, the English reading first. */
function amountsOf(text: string): number[] {
  return AMOUNTS.flatMap((notation) => {
    const [, sign, whole = "", fraction = ""] = notation.exec(text) ?? [];
    // A leading zero marks a code, not a quantity.
    if (whole + fraction === "" || /^0\d/.test(whole)) return [];
    return Number(`${sign}${whole.replace(/\D/g, "")}.${fraction}`);
  });
}

/** Whether both name one day, with its parts in another order or its month in words. */
function isSameDate(want: string, have: string): boolean {
  const numbers = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);
  const [wanted, held] = [numbers(want), numbers(have)];
  if (!/^\d{4}-\d\d?-\d\d?$/.test(want))
    return wanted.length === 3 && /^[\d ./-]+$/.test(want + have) && `${wanted}` === `${held}`;
  if (/\p{L}{3}/u.test(have) && held.length === 2) return Date.parse(`${have} UTC`) === Date.parse(want);
  return held.length === 3 && `${wanted.toSorted()}` === `${held.toSorted()}` && !/^\d{4}/.test(have);
}

/** With `within`, the field may hold other text around what was wanted. */
export function compareValues(wanted: string, held: string, within = false): Likeness {
  const [want, have] = [spacedAlike(wanted), spacedAlike(held)];
  if (within ? have.includes(want) : have === want) return "same";
  const [wantCore, haveCore] = [lettersAndDigits(want), lettersAndDigits(have)];
  // An emptied mask still shows its punctuation.
  if (want === "") return haveCore === "" || /^\+\d{1,3}\D*$/.test(have) ? "reformatted" : "different";
  if (wantCore === "") return "different";
  if (!within && /\d{4}/.test(want) && isSameDate(want, have)) return "reformatted";

  const [wantAmount] = want.startsWith("+") ? [] : amountsOf(want);
  const haveAmounts = have.startsWith("+") ? [] : amountsOf(have);
  // Digits typed after others make another number, but a sign or a decimal mark must survive.
  const isComparable = !within || !/^\d+$/.test(want);
  if (wantAmount !== undefined && haveAmounts.length > 0 && isComparable) {
    return haveAmounts.includes(wantAmount) ? "reformatted" : "different";
  }
  if (within) return haveCore.includes(wantCore) ? "reformatted" : "different";

  const countryCode = /^\+(\d{1,3})/.exec(have)?.[1] ?? "";
  const added = haveCore.endsWith(wantCore) ? haveCore.slice(0, -wantCore.length) : undefined;
  if (added === undefined || !countryCode.startsWith(added)) return "different";
  // A mask adds or swaps separators in a number. Prose that lost its punctuation is another text.
  const isProse = /\p{L}/u.test(want);
  const marks = (text: string): number => text.replace(/[\p{L}\p{N}\s-]/gu, "").length;
  return isProse && marks(have) < marks(want) ? "different" : "reformatted";
}
