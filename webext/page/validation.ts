// Notices a submit that the browser or the page stopped because of a field.

import type { InvalidFieldJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { clip, encloses, focusedElement, isVisible, knownRoots, squeeze } from "./dom.ts";
import { textOf } from "./names.ts";
import { list } from "./refs.ts";
import { queryAll } from "./roots.ts";

const MAX_FIELDS = 5;
const MARKED = "[aria-invalid=true]";

export interface Objection {
  fields: InvalidFieldJson[];
  /** The browser itself stopped the submit. A page that marks a field may have sent the form all the same. */
  isCertain: boolean;
}

/** The form that a click on the element submits. */
export function formSubmittedBy(element: EventTarget): HTMLFormElement | null {
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isButton && (element.type === "submit" || element.type === "image") ? element.form : null;
}

function complaintAbout(field: Element): string {
  const notes = field.ariaErrorMessageElements ?? field.ariaDescribedByElements ?? [];
  const written = notes.filter(isVisible).map((note) => textOf(note));
  return clip(squeeze((field as HTMLInputElement).validationMessage || written.join(" ")), 160);
}

export class Validation {
  readonly #markedBefore = new Set(queryAll(MARKED));
  readonly #rejected = new Set<Element>();
  #tried: HTMLFormElement | null = null;
  #submitted = false;

  constructor(signal: AbortSignal) {
    for (const root of knownRoots())
      for (const type of ["click", "keydown", "submit", "invalid"])
        root.addEventListener(type, (event) => this.#hear(event), { capture: true, signal });
  }

  #hear(event: Event): void {
    const path = event.composedPath();
    const [target] = path;
    if (event.type === "invalid" && target instanceof Element) this.#rejected.add(target);
    if (event.type === "click") this.#tried = path.map(formSubmittedBy).find(Boolean) ?? this.#tried;
    if (event instanceof KeyboardEvent && event.key === "Enter" && target instanceof HTMLInputElement)
      this.#tried = target.form;
    if (event.type === "submit" && target instanceof HTMLFormElement) {
      this.#tried = target;
      this.#submitted = true;
    }
  }

  /** Fields that the page has marked as invalid since the watch began. */
  get newlyMarked(): Element[] {
    return queryAll(MARKED).filter((field) => !this.#markedBefore.has(field) && isVisible(field));
  }

  get objection(): Objection | undefined {
    const form = this.#tried;
    const isInForm = (field: Element): boolean =>
      form !== null && ((field as HTMLInputElement).form === form || encloses(form, field));
    const rejected = [...this.#rejected].filter((field) => field.isConnected && field.matches(":invalid"));
    // checkValidity() raises the same event in silence. A report also gives the first field the focus.
    const isReported = rejected.some((field) => encloses(field, focusedElement()));
    const marked = this.#submitted ? queryAll(MARKED).filter(isVisible) : this.newlyMarked;
    const stopping = rejected.filter((field) => (form ? isInForm(field) : isReported));
    const fields = [...new Set([...stopping, ...marked.filter(isInForm)])].slice(0, MAX_FIELDS);
    if (fields.length === 0) return undefined;
    const nodes = list(fields);
    return {
      fields: fields.map((field, index) => ({ field: nodes[index], message: complaintAbout(field) })),
      isCertain: form !== null && stopping.length > 0 && !this.#submitted,
    };
  }
}
