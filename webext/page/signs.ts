// Signs that input did something which changes no element: a value, the selection, the focus, a download.

import { closest, encloses, focusedElement, isVisible, knownRoots } from "./dom.ts";
import { queryAll } from "./roots.ts";
import { noteStirring } from "./stirrings.ts";

const EVENTS = "input change reset toggle close copy cut play pause seeking volumechange fullscreenchange";
const FIELDS = "input:not([type=button],[type=submit],[type=reset],[type=image]),textarea,select,[contenteditable]";
/** Anything smaller is an icon or a tracking pixel. */
const MIN_SURFACE = 40;

/** A part of the page whose changes we cannot see. */
export type BlindSpot = "canvas" | "frame";

/** A script can set these with no event and no mutation. */
function fieldStates(): Map<Element, string> {
  const fields = queryAll("input,textarea,select") as HTMLInputElement[];
  return new Map(fields.map((field) => [field, JSON.stringify([field.value, field.checked, field.indeterminate])]));
}

/** A caret counts only where one can type, since any click on text moves it. */
function selection(): unknown[] {
  const focused = focusedElement();
  if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement)
    return [focused.selectionStart, focused.selectionEnd];
  const range = getSelection();
  if (!range || (range.type !== "Range" && !closest(focused, FIELDS))) return [];
  return [range.anchorNode, range.anchorOffset, range.focusNode, range.focusOffset];
}

export class Signs {
  /** The addresses of files that links with `download` asked for. The debugger tells of them only once they come. */
  readonly downloads: string[] = [];
  readonly #fields = fieldStates();
  readonly #selection = selection();
  readonly #focused = focusedElement();
  #heardEvent = false;
  #pressed: Element | undefined;

  constructor(signal: AbortSignal) {
    const options = { capture: true, passive: true, signal };
    const hear = (): void => {
      this.#heardEvent = true;
    };
    const notePress = (event: Event): void => {
      const [target] = event.composedPath();
      if (target instanceof Element) this.#pressed = target;
    };
    for (const root of knownRoots()) {
      for (const type of EVENTS.split(" ")) root.addEventListener(type, hear, options);
      root.addEventListener("pointerdown", notePress, options);
    }
    const noteDownload = ({ downloadRequest, destination }: NavigateEvent): void => {
      if (downloadRequest !== null) this.downloads.push(destination.url.slice(0, 2000));
    };
    navigation.addEventListener("navigate", noteDownload, { signal });
  }

  get areSeen(): boolean {
    if (this.#heardEvent || this.downloads.length > 0 || this.#focusMoved) return true;
    const now = selection();
    const isSelectionNew = now.some((part, index) => part !== this.#selection[index]);
    // A press on anything takes the caret out of a field.
    const isSelectionLost = now.length < this.#selection.length && !(this.#pressed && closest(this.#focused, FIELDS));
    return isSelectionNew || isSelectionLost || this.#hasNewValues();
  }

  /** A field that only shows a value may be a clock, so its change is judged with the page's other stirrings. */
  #hasNewValues(): boolean {
    for (const [field, state] of fieldStates()) {
      if ((this.#fields.get(field) ?? state) === state) continue;
      if (!field.matches("[readonly],:disabled")) return true;
      this.#fields.set(field, state);
      noteStirring(field, "value");
    }
    return false;
  }

  /** A press gives any button the focus, so after a press only a field counts. */
  get #focusMoved(): boolean {
    const focused = focusedElement();
    if (!this.#pressed) return focused !== this.#focused;
    if (!focused?.matches(FIELDS)) return false;
    return focused !== this.#focused || encloses(focused, this.#pressed);
  }
}

export function blindSpot(): BlindSpot | undefined {
  const has = (selector: string): boolean =>
    queryAll(selector).some((part) => Math.min(part.clientWidth, part.clientHeight) >= MIN_SURFACE && isVisible(part));
  if (has("canvas")) return "canvas";
  return has("iframe,frame,embed,object") ? "frame" : undefined;
}
