// A date field is not left while its calendar is open, so only the calendar tells whether the page has read the text.

import { encloses } from "../dom.ts";
import { ownText } from "../list-face.ts";
import { seenIn } from "../sight.ts";

const DAYS = ` ${Array.from({ length: 28 }, (_, index) => index + 1).join(" ")} `;

const DATE = /^(\d{4}\D{1,2}\d\d?\D{1,2}\d\d?|\D{0,20}(\d\d?\D{1,12}){1,2}\d{4})(\D.{0,12})?$/;
/** How far from its field a calendar may open, in pixels. */
const REACH = 48;
/** A range has two ends, and one may show in the month beside it too. A weekday's mark is on at least four days. */
const FEW_DAYS = 3;

const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);

/** What floats just below or above the field. One that is still sliding in is not yet under any given point. */
function popupsAt(field: Element): Element[] {
  const own = field.getBoundingClientRect();
  const popups = seenIn(document.body).filter((element) => {
    if (!/absolute|fixed/.test(getComputedStyle(element).position) || encloses(element, field)) return false;
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const gap = Math.min(Math.abs(top - own.bottom), Math.abs(own.top - bottom));
    return left < own.right && right > own.left && gap < REACH;
  });
  return popups.filter((popup) => !popups.some((outer) => outer !== popup && encloses(outer, popup)));
}

/** The classes and attributes of a day's number and of its wrappers. Other values than true and false name the date. */
function marksOf(day: Element): string[] {
  const marks = [...day.classList];
  for (const { name, value } of day.attributes) marks.push(/^(true|false)$/.test(value) ? `${name}=${value}` : name);
  const wrapper = day.parentElement;
  return wrapper?.textContent.trim() === day.textContent.trim() ? [...marks, ...marksOf(wrapper)] : marks;
}

/** The days that may be the chosen one: those that ARIA names or, without it, those that are marked as few others are. */
function markedDays(parts: Element[]): Element[] {
  if (parts.some((part) => part.ariaSelected !== null)) return parts.filter((part) => part.ariaSelected === "true");
  const days = parts.filter((part) => /^\s*\d\d?\s*$/.test(ownText(part)));
  const marks = days.map((day) => new Set(marksOf(day)));
  const isRare = (mark: string): boolean => marks.filter((others) => others.has(mark)).length <= FEW_DAYS;
  return days.filter((_, index) => [...(marks[index] ?? [])].some(isRare));
}

/** Whether a calendar is open at the field, and shows another year than the text, or marks none of its days. */
export function calendarDisagrees(field: Element, text: string): boolean {
  if (!DATE.test(text)) return false;
  const year = Number(/\d{4}/.exec(text));
  return popupsAt(field).some((popup) => {
    const parts = [popup, ...seenIn(popup)];
    const words = parts.map((part) =>
      part.matches("input,select") ? (part as HTMLInputElement).value : ownText(part),
    );
    const shown = numbersIn(words.join(" "));
    if (!` ${shown.join(" ")} `.includes(DAYS)) return false;
    const isTyped = (day: Element): boolean => numbersIn(text).includes(Number.parseInt(day.textContent, 10));
    return !shown.includes(year) || !markedDays(parts).some(isTyped);
  });
}
