// Makes a custom list hold exactly the options asked for, and reads that back.

import { Fault } from "../../../bridge/wire/fault.ts";
import { requireEnabled } from "../aim.ts";
import { awaitDrawing } from "../changes.ts";
import { focusedElement, lineage } from "../dom.ts";
import { refuse } from "../fields.ts";
import { chipsOf, faceOf, inputOf, ownText, piecesOf, typedIn, wordsOf } from "../list-face.ts";
import { fold } from "../locate.ts";
import { describe } from "../names.ts";
import { Refusal } from "../refusal.ts";
import { isDisabled } from "../roles.ts";
import { isSecret } from "../secrets.ts";
import { seenIn } from "../sight.ts";
import { awaitSecondThoughts, EFFECT_MS, poll } from "./hands.ts";
import { ListHands } from "./list-hands.ts";
import { captionOf, firstLine, isMarked, labelOf, Popup } from "./list-popup.ts";
import type { Outcome, Work } from "./widget.ts";

export const LEFT = "The list left the page before its choice could be read back.";
const BESIDE = "The page shows the choice beside the list, where earlier choices may remain.";

const includes = (labels: string[], label: string): boolean => labels.some((other) => fold(other) === fold(label));
const areSame = (a: string[], b: string[]): boolean => a.every((x) => includes(b, x)) && b.every((x) => includes(a, x));
const quoted = (labels: string[]): string => labels.map((label) => JSON.stringify(label)).join(", ") || "nothing";

export class ListChoice {
  readonly #hands: ListHands;
  readonly #popup: Popup;
  /** The hidden select that the list stands in for. */
  readonly #native: HTMLSelectElement | undefined;
  readonly #wordsBefore: string[];
  readonly #aroundBefore: string[];
  readonly #typedBefore: string;
  /** The first line of each option that was found, to its whole label. */
  readonly #shortLabels = new Map<string, string>();
  #chosenBefore: string[] = [];
  #isMultiple: boolean;
  #hasPressed = false;
  /** An option that was pressed had a mark by which the list could be checked. */
  #mayMark = false;

  constructor(find: () => Element, deadline: number, native?: HTMLSelectElement) {
    this.#popup = new Popup(find);
    this.#hands = new ListHands(this.#popup, deadline);
    this.#native = native;
    this.#isMultiple = native?.multiple ?? false;
    this.#wordsBefore = this.#words();
    this.#aroundBefore = this.#wordsAround();
    this.#typedBefore = typedIn(inputOf(find()));
  }

  /** Without `insists`, an option that is not there gives undefined, and soon. */
  async *set(values: string[], insists = true): Work<Outcome | undefined> {
    requireEnabled(this.#popup.control);
    const subject = describe(this.#popup.control);
    try {
      yield* this.#hands.open();
      this.#isMultiple ||= this.#popup.saysMultiple();
      this.#chosenBefore = this.#chosen();
      const labels = yield* this.#apply(values, insists);
      return yield* this.#verdict(subject, labels);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      if (this.#isGone()) {
        if (!this.#hasPressed) throw error;
        return { unconfirmed: true, note: LEFT };
      }
      if (!insists && error.code === "not_found" && !this.#hasPressed) return undefined;
      const message = `${error.message} ${yield* this.#undo()}`;
      throw error instanceof Refusal
        ? new Refusal(error.code, message, { ...error.details, final: true })
        : new Fault(error.code, message);
    }
  }

  /** Leaves the field, which makes a list drop text that is no choice. Says whether the text stayed. */
  async *keepsText(text: string): Work<boolean> {
    const input = inputOf(this.#popup.control);
    input?.blur();
    await awaitDrawing();
    yield* awaitSecondThoughts(() => typedIn(input) === text);
    return typedIn(input) === text;
  }

  /** Puts back the choice and the text that were there, and says how that went. */
  async *#undo(): Work<string> {
    try {
      const isChanged = this.#hasPressed && !areSame(this.#chosen(), this.#chosenBefore);
      if (isChanged) yield* this.#apply(this.#chosenBefore, false);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    }
    return yield* this.tidy();
  }

  async *tidy(): Work<string> {
    const input = inputOf(this.#popup.control);
    if (this.#hands.query) {
      const isOnFace = this.#popup.searchField() === input;
      if (!isOnFace || typedIn(input) !== this.#typedBefore) yield* this.#hands.type(isOnFace ? this.#typedBefore : "");
    }
    yield* this.#hands.close();
    await awaitDrawing();
    if (areSame(this.#words(), this.#wordsBefore)) return "It is as it was.";
    return input && isSecret(input) ? "It has changed." : `It now shows ${quoted(this.#words())}.`;
  }

  get labels(): string[] {
    return [...this.#hands.labels];
  }

  async *#apply(values: string[], insists: boolean): Work<string[]> {
    const labels: string[] = [];
    for (const value of values) labels.push(yield* this.#add(value, insists));
    const extras = (chosen: string[]): string[] => chosen.filter((label) => !includes(labels, label));
    // A list of one choice has dropped the old one by itself, though it may take a moment to show that.
    const stayed = (): string[] => extras(this.#chosen()).filter((label) => includes(this.#chosenBefore, label));
    this.#isMultiple ||= chipsOf(this.#popup.control).length > 1;
    if (!this.#isMultiple) await poll(EFFECT_MS, () => this.#isGone() || stayed().length === 0);
    if (extras(this.#bareChips()).length > 0) {
      this.#isMultiple = true;
      yield* this.#backspaceOver(() => extras(this.#bareChips()).length > 0);
      for (const value of values) yield* this.#add(value, insists);
    }
    this.#isMultiple ||=
      stayed().length > 0 && labels.every((label) => includes(this.#chosen(), label)) && this.#hasChips();
    if (!this.#isMultiple) return labels;
    for (const label of extras(this.#chosen())) yield* this.#remove(label);
    if (!areSame(this.#written(), labels) && this.#trustsMarks()) {
      for (const label of extras(yield* this.#hands.marked())) yield* this.#remove(label);
    }
    return labels;
  }

  async *#add(value: string, insists: boolean): Work<string> {
    // Some lists stop offering what is chosen.
    const held = piecesOf(this.#popup.control).length > 0 && !this.#popup.isInline ? this.#written(false) : [];
    const chip = held.find((label) => fold(label) === fold(value));
    if (chip && (this.#hands.labels.has(chip) || this.#hasChips() || this.#bareChips().includes(chip))) return chip;
    const option = yield* this.#hands.reveal(value, insists);
    const label = labelOf(option);
    this.#shortLabels.set(firstLine(option), label);
    this.#isMultiple ||= this.#popup.saysMultiple();
    // A press would take back an option that is chosen.
    const countsMark =
      this.#popup.isInline ||
      (this.#isMultiple ? this.#trustsMarks() : this.#typedBefore === label && !this.#hands.query);
    if (includes(held, label) || (isMarked(option) && countsMark)) return label;
    if (isDisabled(option))
      throw refuse(this.#popup.control, `has the option ${quoted([label])} disabled. Choose another.`);
    this.#mayMark ||= canBeMarked(option);
    yield* this.#pressOption(value);
    await poll(EFFECT_MS, () => this.#isGone() || includes(this.#chosen(), label) || !this.#popup.isOpen);
    return label;
  }

  /** Chips that have no button of their own are taken off from the end, with Backspace. */
  async *#backspaceOver(hasExtras: () => boolean): Work<void> {
    const input = inputOf(this.#popup.control);
    if (!input) return;
    yield* this.#hands.type("", input);
    input.focus({ preventScroll: true });
    const count = (): number => piecesOf(this.#popup.control).length;
    // The first press may only highlight the last chip.
    for (let idle = 0; idle < 2 && count() > 0 && (count() === 1 || hasExtras()); ) {
      const before = count();
      yield { kind: "chord", chord: "Backspace" };
      idle = (await poll(EFFECT_MS / 4, () => count() < before)) ? 0 : idle + 1;
    }
  }

  /** Texts with no button that stand side by side, drawn just as a known option is. Each is a choice, offered or not. */
  #bareChips(): string[] {
    const { control } = this.#popup;
    if (!inputOf(control) || this.#hasChips()) return [];
    const pieces = piecesOf(control);
    const model = pieces.find(({ text }) => includes(this.labels, text))?.element;
    const isAlike = ({ localName, classList, parentElement }: Element): boolean =>
      localName === model?.localName && classList[0] === model.classList[0] && parentElement === model.parentElement;
    const alike = pieces.filter(
      ({ element, text }) => isAlike(element) && (this.#wordsBefore.includes(text) || includes(this.labels, text)),
    );
    return alike.length > 1 ? alike.map(({ text }) => text) : [];
  }

  async *#remove(label: string): Work<void> {
    const remover = (): Element | undefined => chipsOf(this.#popup.control).find(({ text }) => text === label)?.remover;
    const option = this.#popup.isOpen ? this.#hands.optionNamed(label) : undefined;
    const isGone = (): boolean => !includes(this.#chosen(), label);
    if (option ? isMarked(option) : !remover()) {
      yield* this.#hands.reveal(label, false);
      yield* this.#pressOption(label);
      if (await poll(EFFECT_MS, isGone)) return;
    }
    const button = remover();
    if (!button) return;
    this.#hasPressed = true;
    yield* this.#hands.press(() => remover() ?? button);
    await poll(EFFECT_MS, isGone);
  }

  async *#pressOption(name: string): Work<void> {
    yield* this.#hands.press(() => {
      const option = this.#hands.optionNamed(name);
      if (!option) throw new Refusal("not_found", `stopped offering ${quoted([name])} before it could be clicked.`);
      // The rest of a tree's row may fold the branch, or do nothing.
      return option.role === "treeitem" ? captionOf(option) : option;
    });
    this.#hasPressed = true;
    await awaitDrawing();
  }

  async *#verdict(subject: string, labels: string[]): Work {
    const confirmed = { chosen: labels };
    const isWritten = (): boolean => areSame(this.#popup.isInline ? this.#chosen() : this.#written(), labels);
    yield* this.#hands.close();
    const input = inputOf(this.#popup.control);
    // Our own typing proves nothing until the field has been left.
    const showsQuery = this.#hands.query !== "" && typedIn(input) === this.#hands.query && focusedElement() === input;
    if (showsQuery) input?.blur();
    const isShown = (): boolean => isWritten() || (!this.#native && !this.#popup.isOpen && this.#isHandedOn(labels));
    await poll(EFFECT_MS, isShown);
    yield* awaitSecondThoughts(isShown);
    const refuted = (chosen: string[]): Fault => {
      const isOneOfMany = labels.length > 1 && chosen.length === 1 && !this.#isMultiple;
      const why = isOneOfMany ? `takes one option, not ${labels.length}` : `did not keep ${quoted(labels)}`;
      return new Fault("not_actionable", `${subject} ${why}: the page set it to ${quoted(chosen)}.`);
    };
    if (isWritten()) return confirmed;
    const [written, words] = [this.#written(), this.#words()];
    const hasChanged = !areSame(words, this.#wordsBefore);
    const isHandedOn = this.#isHandedOn(labels);
    const isWhole = this.#isMultiple
      ? !this.#trustsMarks()
      : written.length > 0 || (input !== undefined && !isHandedOn && (words.length === 0 || !hasChanged));
    if (this.#popup.isInline) {
      if (this.#popup.options().some(canBeMarked)) throw refuted(this.#chosen());
    } else if (this.#native || isWhole) throw refuted(written);

    // The face says it in words of its own, such as "3 chosen", or says nothing.
    const shows = words.length > 0 ? `It shows ${quoted(words)}.` : "";
    if (hasChanged && labels.length === 1 && !this.#isMultiple && this.#mentions(words, labels))
      return { ...confirmed, note: shows };
    if (isHandedOn && !this.#mayMark && !this.#popup.isOpen) return { ...confirmed, note: BESIDE };
    const marked = yield* this.#hands.marked();
    const hasMarks = marked.length > 0 || this.#popup.options().some(canBeMarked);
    yield* this.#hands.close();
    if (hasMarks && !areSame(marked, labels)) throw refuted(marked);
    // In a combobox, a mark alone may only be the highlight.
    const isDoubtful = !hasChanged && this.#hasPressed && !this.#isMultiple && this.#popup.control.role === "combobox";
    if (hasMarks && !isDoubtful) return { ...confirmed, note: hasChanged ? shows : undefined };
    const lost = this.#missingAround(labels).filter((label) => includes(this.#aroundBefore, label));
    // It is not pressed again to put that back, since the option may be an action.
    const sight =
      lost.length > 0 ? `${quoted(lost)} no longer shows beside it, so the click may have taken a choice off.` : shows;
    return {
      ...confirmed,
      unconfirmed: true,
      note: `It was clicked, but the list does not say what is chosen. ${sight}`.trim(),
    };
  }

  #missingAround(labels: string[]): string[] {
    const around = this.#wordsAround();
    return labels.filter((label) => !includes(around, label));
  }

  /** Some lists hand the choice on to a list of their own beside them, and name none themselves. */
  #isHandedOn(labels: string[]): boolean {
    const areNew = !labels.some((label) => includes(this.#aroundBefore, label));
    return areNew && this.#written().length === 0 && this.#missingAround(labels).length === 0;
  }

  /** Whether the words hold the label, as "Sort by Price" does, or are a part of it; and fit no other option as well. */
  #mentions(words: string[], [label = ""]: string[]): boolean {
    const spaced = (text: string): string =>
      ` ${fold(text)
        .replace(/[^\p{L}\p{N}]+/gu, " ")
        .trim()} `;
    const face = spaced(words.join(" "));
    const fits = (other: string): boolean => face.includes(spaced(other)) || spaced(other).includes(face);
    return fits(label) && !this.labels.some((other) => fits(other) && !spaced(label).includes(spaced(other)));
  }

  #words(): string[] {
    const { control, isInline } = this.#popup;
    return isInline ? this.#popup.options().filter(isMarked).map(labelOf) : wordsOf(control);
  }

  /** The options that the face names. */
  #written(withTyped = true): string[] {
    const { control } = this.#popup;
    if (this.#native)
      return [...this.#native.selectedOptions]
        .filter(({ value }) => value)
        .map(({ label }) => this.#shortLabels.get(label) ?? label);
    const chips = [...chipsOf(control).map(({ text }) => text), ...this.#bareChips()];
    const words = withTyped ? wordsOf(control) : piecesOf(control).map(({ text }) => text);
    const known = this.labels;
    if (words.length > 1 && includes(known, words.join(" "))) return [words.join(" ")];
    const labels = words.flatMap((word) => {
      if (includes(known, word)) return word;
      const whole = this.#shortLabels.get(word);
      if (whole) return whole;
      if (chips.includes(word) && (this.#isMultiple || chips.length > 1 || this.#wordsBefore.includes(word)))
        return word;
      const parts = word.split(/\s*[,;]\s+|,/).filter(Boolean);
      return parts.every((part) => includes(known, part)) ? parts : [];
    });
    // "Tea and 2 more" names only a part of the choice, so it must not pass for all of it.
    const more =
      this.#isMultiple && withTyped
        ? words.filter((word) => /^\W*\+\s*\d|\d+ (more|other)/.test(word) && !includes(labels, word))
        : [];
    return [...labels, ...more];
  }

  /** What is known to be chosen, without opening or scrolling anything. */
  #chosen(): string[] {
    if (this.#popup.isInline) return this.#words();
    const marked = this.#isMultiple && this.#trustsMarks() ? this.#hands.options().filter(isMarked).map(labelOf) : [];
    const written = this.#written(!this.#isMultiple && !this.#hands.query);
    return [...new Set([...written, ...marked])];
  }

  /** A box of chips shows its whole choice, and there a mark may only be the highlight. */
  #trustsMarks(): boolean {
    const { control } = this.#popup;
    const input = inputOf(control);
    if (this.#native) return false;
    if (!input || input.matches("[readonly]") || faceOf(control) === input) return true;
    return piecesOf(control).some(({ text }) => /\d/.test(text) && !includes(this.labels, text));
  }

  #wordsAround(): string[] {
    const outer = lineage(faceOf(this.#popup.control)).take(4).toArray().at(-1);
    return outer ? seenIn(outer).map(ownText).filter(Boolean) : [];
  }

  #hasChips(): boolean {
    return chipsOf(this.#popup.control).length > 0;
  }

  #isGone(): boolean {
    try {
      return !this.#popup.control.checkVisibility() && !faceOf(this.#popup.control).checkVisibility();
    } catch (error) {
      if (error instanceof Refusal) return true;
      throw error;
    }
  }
}

function canBeMarked(option: Element): boolean {
  return option.matches("[aria-selected],[aria-checked],:has([type=checkbox],[type=radio])");
}
