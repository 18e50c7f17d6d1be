// What the page scripts and the worker both know of secrets.

export const HIDDEN = "[hidden]";

/** Whether the digits in the text end with a card number's check digit. */
export function passesLuhn(text: string): boolean {
  const digits = [...text.replace(/\D/g, "")].reverse().map(Number);
  const sum = digits.reduce((total, digit, at) => total + (at % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit), 0);
  return sum % 10 === 0;
}
