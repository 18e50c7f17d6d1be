// The face of a custom list: the box that a person takes for the field, and the choice that is written in it.

import { childrenOf, closest, encloses, lineage, parentOf, squeeze } from "./dom.ts";
import { labelsOf } from "./labels.ts";
import { seenIn, showsItself } from "./sight.ts";

export const POPUPS = "[role=listbox],[role=tree],[role=menu],[role=grid]";
/** An editable element that stands where a list's input would. */
export const EDITABLE_SEARCH =
  "[contenteditable][aria-multiline=false]:is([aria-autocomplete=list],[aria-autocomplete=both])";
const INPUTS = `input,textarea,${EDITABLE_SEARCH}`;
const FIELDS = "input:not([type=hidden],[type=checkbox]),textarea,select,[role=combobox]";
const CROSS = /^[×✕✖✗⨯x]$/;
const SIGNS = /^[\s\u200b×✕✖✗⨯▼▾▲▴⌄⌃∨,*\p{Co}]*$/u;
const REMOVES = /remove|delete|close|clear|dismiss|deselect|cancel/i;
const MAX_LEVELS = 5;
const MAX_HEIGHT = 240;

/** A run of text on the face. */
export interface Piece {
  text: string;
  element: Element;
}

export function ownText(element: Element): string {
  return squeeze([...childrenOf(element)].map((node) => (node instanceof Text ? node.data : "")).join(""));
}

function isBoxed(element: Element): boolean {
  const { borderBottomWidth, boxShadow } = getComputedStyle(element);
  return Number.parseFloat(borderBottomWidth) > 0 || boxShadow !== "none";
}

/** A list's input is often a sliver inside the box that shows the choice. */
export function faceOf(control: Element): Element {
  if (!control.matches(INPUTS) || (isBoxed(control) && showsItself(control))) return control;
  const labels = [...labelsOf(control), ...(control.ariaLabelledByElements ?? [])];
  const isOther = (field: Element): boolean => !encloses(field, control) && showsItself(field);
  let face = control;
  for (const outer of lineage(parentOf(control)).take(MAX_LEVELS)) {
    const { height } = outer.getBoundingClientRect();
    const holdsMore = labels.some((label) => label !== control && encloses(outer, label));
    if (outer.matches("form,body,dialog") || height > MAX_HEIGHT) break;
    if ([...outer.querySelectorAll(FIELDS)].some(isOther)) break;
    if (isBoxed(outer) && showsItself(outer)) return outer;
    const grows = showsItself(face) && height > face.getBoundingClientRect().height + 32;
    if (holdsMore || (grows && getComputedStyle(outer).flexWrap !== "wrap")) break;
    face = outer;
  }
  return face;
}

/** The words on the face, without its label, its hints and a list that hangs from it. */
export function piecesOf(control: Element): Piece[] {
  const face = faceOf(control);
  const { top, bottom } = face.getBoundingClientRect();
  const hints = face === control ? [] : (control.ariaDescribedByElements ?? []);
  const isAside = (element: Element): boolean => {
    if (encloses(element, control)) return false;
    if (element.matches("label,legend,textarea,select,svg,[aria-live]")) return true;
    // A list that describes the field is its chips.
    if (hints.includes(element) && !element.matches("ul,[role=list],[role=listbox]")) return true;
    const box = element.getBoundingClientRect();
    if (box.height > 0 && (box.top >= bottom - 2 || box.bottom <= top + 2)) return true;
    return element.ariaHidden === "true" && /^[a-z_]+$/.test(element.textContent);
  };
  const pieces = [face, ...seenIn(face, isAside)]
    .map((element) => ({
      element,
      text: element.matches(INPUTS) ? "" : ownText(element).replace(/^×|×$/, "").trim(),
    }))
    .filter(({ text }) => !SIGNS.test(text) && text !== "x" && text !== control.getAttribute("placeholder"));
  // A label may float inside the box. Some lists, though, take the choice as their name.
  return pieces.filter(
    ({ element, text }) => text !== control.ariaLabel || (element.getRootNode() === document && pieces.length === 1),
  );
}

/** The text field on the face, if it has one. */
export function inputOf(control: Element): HTMLElement | undefined {
  if (control.matches(INPUTS)) return control as HTMLElement;
  return seenIn(control).find(
    (inner): inner is HTMLInputElement =>
      inner instanceof HTMLInputElement && /^(text|search)$/.test(inner.type) && !closest(inner, POPUPS),
  );
}

export function typedIn(input: Element | undefined): string {
  if (input?.matches(EDITABLE_SEARCH)) return squeeze(input.textContent);
  return (input as HTMLInputElement | undefined)?.value ?? "";
}

/** What the face says, piece by piece. */
export function wordsOf(control: Element): string[] {
  const typed = typedIn(inputOf(control));
  return [...new Set([...piecesOf(control).map(({ text }) => text), typed])].filter(Boolean);
}

/** The value of a list, for `get value` and snapshots. Beside typed text, only chips count as chosen. */
export function shownChoice(control: Element): string {
  if (control.ariaValueText) return control.ariaValueText;
  if (control instanceof HTMLElement && control.isContentEditable) return control.innerText;
  const typed = typedIn(inputOf(control));
  if (control.hasAttribute("list")) return typed;
  return (typed ? [...chipsOf(control).map(({ text }) => text), typed] : wordsOf(control)).join(", ");
}

/** The pieces that have a button of their own to take them away. */
export function chipsOf(control: Element): (Piece & { remover: Element })[] {
  const [face, pieces, input] = [faceOf(control), piecesOf(control), inputOf(control)];
  const removes = (element: Element): boolean =>
    CROSS.test(ownText(element)) ||
    ["aria-label", "title", "class", "part", "data-testid"].some((name) =>
      REMOVES.test(element.getAttribute(name) ?? ""),
    );
  return pieces.flatMap((piece) => {
    for (const chip of lineage(piece.element)) {
      const holdsOthers = pieces.some((other) => other !== piece && encloses(chip, other.element));
      if (chip === face || holdsOthers || encloses(chip, input ?? null)) break;
      const inside = seenIn(chip).filter((inner) => !encloses(inner, piece.element));
      const remover = inside.find(removes) ?? inside.find((inner) => inner.matches("button,[role=button]"));
      if (remover) return { ...piece, remover };
    }
    return [];
  });
}
