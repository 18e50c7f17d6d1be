// Ends an entry as a person's next move would: the page hears keyup and change, and gets its chance to clamp on blur.

import { awaitDrawing } from "../changes.ts";
import { closest, elementAt, encloses, focusedElement, lineage } from "../dom.ts";
import { isTextField } from "../fields.ts";

const SEARCHES = "[aria-autocomplete]:not([aria-autocomplete=none]),[list],[type=search]";
const IN_CELL = "[role=gridcell],[role=cell][tabindex]";

/** Fields that have been left once, and were still there afterwards. */
const lasting = new WeakSet<Element>();

/** Call it before the field gets the focus. Such a field, as for renaming in place, ends its edit when it is left. */
export function isInlineEditor(field: Element): boolean {
  if (!isTextField(field) || focusedElement() !== field || lasting.has(field)) return false;
  return closest(field, IN_CELL) !== undefined || (!field.form && !field.labels?.length && field.type !== "number");
}

function hasPopup(field: Element): boolean {
  const { left, top, bottom } = field.getBoundingClientRect();
  const floats = (at: Element): boolean =>
    /absolute|fixed/.test(getComputedStyle(at).position) && !encloses(at, field) && at.clientHeight > 24;
  return [bottom + 16, top - 16].some((y) => lineage(elementAt(left + 16, y)).some(floats));
}

/** A field whose popup is a calendar, and is shut, has no suggestions to lose. It reads its text when it is left. */
function maySuggest(field: Element): boolean {
  const hasShutPicker = field.ariaExpanded === "false" && /^(dialog|grid)$/.test(field.ariaHasPopup ?? "");
  return field.matches(hasShutPicker ? SEARCHES : `${SEARCHES},[role=combobox],[aria-haspopup]`);
}

function releaseKey(field: Element, text: string): void {
  const key = [...text].at(-1) ?? "Backspace";
  const keyCode = text === "" ? 8 : /^[a-z\d ]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : 229;
  field.dispatchEvent(
    new KeyboardEvent("keyup", { key: key === "\n" ? "Unidentified" : key, keyCode, bubbles: true, composed: true }),
  );
}

/** The browser's own change follows when the field is left, and a handler that saves must not run twice. */
function announceOnce(field: HTMLInputElement | HTMLTextAreaElement): void {
  const { value } = field;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  const listening = new AbortController();
  const swallow = (event: Event): void => {
    if (event.composedPath()[0] !== field || !event.isTrusted) return;
    if (field.value === value) event.stopImmediatePropagation();
    listening.abort();
  };
  field.getRootNode().addEventListener("change", swallow, { capture: true, signal: listening.signal });
  field.addEventListener("input", () => listening.abort(), { once: true });
}

/** The field keeps the focus, for a `press Enter`. It is not left at all if that would close its list or end its edit. */
export async function commit(field: Element, text: string, isInline: boolean): Promise<void> {
  if (focusedElement() !== field) return;
  releaseKey(field, text);
  if (!isTextField(field)) return;
  if (maySuggest(field) || hasPopup(field)) {
    // To these, a change means that the user has finished choosing.
    if (field.matches("[type=search],[list]")) announceOnce(field);
    return;
  }
  if (isInline) return announceOnce(field);
  field.blur();
  await awaitDrawing();
  if (!field.isConnected || focusedElement() !== document.body) return;
  lasting.add(field);
  field.focus({ preventScroll: true });
  // Suggestions that were waiting for a pause in the typing were called off by the blur.
  if (field.autocomplete === "off") {
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    releaseKey(field, text);
  }
}
