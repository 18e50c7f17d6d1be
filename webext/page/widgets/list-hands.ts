// Opens, searches, scrolls and closes a custom list.

import { nextFrame } from "../../../extractors/next-frame.ts";
import { expose } from "../aim.ts";
import { awaitDrawing } from "../changes.ts";
import { closest, encloses, focusedElement } from "../dom.ts";
import { focus, refuse, selectContents } from "../fields.ts";
import { faceOf, inputOf, ownText, typedIn } from "../list-face.ts";
import { fold } from "../locate.ts";
import { Refusal } from "../refusal.ts";
import { seenIn } from "../sight.ts";
import { EFFECT_MS, poll, press } from "./hands.ts";
import { captionOf, isMarked, labelOf, optionsNamed, type Popup } from "./list-popup.ts";
import { noSuchOption } from "./options.ts";
import type { Work } from "./widget.ts";

const OPENING_MS = 400;
/** Longer than the pause in the typing that a search waits for. */
const SEARCH_MS = 1200;

export class ListHands {
  readonly popup: Popup;
  /** The label of every option that has been drawn. */
  readonly labels = new Set<string>();
  /** What was last typed to search. */
  query = "";
  readonly #deadline: number;

  constructor(popup: Popup, deadline: number) {
    this.popup = popup;
    this.#deadline = deadline;
  }

  /** Work that has begun is finished or undone, even when the time is up. */
  press(find: () => Element): Work<void> {
    return press(Math.max(this.#deadline, Date.now() + 2 * EFFECT_MS), find);
  }

  options(): Element[] {
    const options = this.popup.options();
    // A search that finds nothing says so in a row of its own.
    const isNotice = (row: Element): boolean =>
      options.length === 1 && !row.role && !fold(labelOf(row)).includes(fold(this.query));
    for (const option of options) if (!isNotice(option)) this.labels.add(labelOf(option));
    return options;
  }

  /** A list that fills only once it is searched may still be empty afterwards. */
  async *open(): Work<void> {
    const { popup } = this;
    const hasOptions = (): boolean => popup.isExpanded !== false && this.options().length > 0;
    if (popup.isInline || hasOptions()) return;
    if (!popup.isExpanded) {
      popup.noteWhatShows();
      yield* this.press(() => this.#handle());
    }
    if ((await poll(OPENING_MS, hasOptions)) || this.options().length > 0) return;
    const hasFocus = encloses(faceOf(popup.control), focusedElement());
    // Without a text field, the plain key may step to the next option instead.
    const chord = popup.searchField() ? "ArrowDown" : "Alt+ArrowDown";
    if (popup.isExpanded === false && hasFocus) yield { kind: "chord", chord };
    if (await poll(popup.searchField() ? OPENING_MS / 2 : EFFECT_MS, hasOptions)) return;
    if (popup.isExpanded !== undefined || popup.searchField()) return;
    // It may have been open already, and closed by the press.
    if (popup.hasJustClosed()) {
      popup.noteWhatShows();
      yield* this.press(() => this.#handle());
      await poll(OPENING_MS, hasOptions);
    }
  }

  async *close(): Work<void> {
    const { popup } = this;
    const isClosed = (): boolean => !popup.isOpen;
    if (popup.isInline || (await poll(OPENING_MS, isClosed))) return;
    // An Escape that the list does not take would close the dialog around it.
    if (popup.isExpanded || !closest(popup.control, "dialog,[role=dialog]")) {
      yield { kind: "chord", chord: "Escape" };
      if (await poll(OPENING_MS, isClosed)) return;
    }
    (focusedElement() as HTMLElement | null)?.blur();
    if (!(await poll(OPENING_MS, isClosed)) && canPress(faceOf(popup.control))) yield* this.press(() => this.#handle());
  }

  /** Brings the option into the page, by searching or scrolling if need be. Without `insists`, it does not wait for long. */
  async *reveal(wanted: string, insists = true): Work<Element> {
    yield* this.open();
    const find = (): Element | undefined => this.optionNamed(wanted);
    const drawn = find();
    if (drawn) return drawn;
    const hasMore = this.popup.scroller() ?? this.#closedBranch();
    if (this.popup.searchField()) {
      // A search may know "Paris" and not "Paris, France".
      for (const query of new Set([wanted, insists ? wanted.split(/[,(–-]\s*|\s/)[0] || wanted : wanted])) {
        yield* this.type(query);
        const found = yield* this.#awaitResult(find);
        if (found) return found;
      }
      if (hasMore && insists) {
        yield* this.type("");
        yield* this.open();
      }
    }
    let found = await this.scan(find);
    if (insists) found ??= (yield* this.#unfold(find)) ?? (await poll(this.#deadline - Date.now(), find));
    if (found) return found;
    const refusal = noSuchOption(this.popup.control, wanted, [...this.labels]);
    if (!this.#closedBranch()) throw refusal;
    throw new Refusal(refusal.code, `${refusal.message} It may be in a closed branch: open that first.`);
  }

  optionNamed(wanted: string): Element | undefined {
    const found = optionsNamed(this.options(), wanted);
    const [first] = found;
    // A list may repeat an option, as under "Recent".
    const value = first?.getAttribute("data-value");
    if (found.length < 2 || (value && found.every((option) => option.getAttribute("data-value") === value)))
      return first;
    throw refuse(this.popup.control, `has several options named ${JSON.stringify(wanted)}. Click one by its ref.`);
  }

  /** Puts the text in place of what the search field holds. */
  async *type(text: string, field = this.popup.searchField()): Work<void> {
    this.query = text;
    if (!field || (text === "" && typedIn(field) === "")) return;
    if (!this.popup.root()) this.popup.noteWhatShows();
    focus(field);
    selectContents(field);
    const letters = [...text];
    const last = letters.pop();
    if (letters.length > 0) yield { kind: "insert", text: letters.join("") };
    // Some searches start only when a key comes up.
    yield last ? { kind: "type", text: last } : { kind: "chord", chord: "Backspace" };
    await awaitDrawing();
    // On a busy machine Chrome has been seen to drop the key, and a search for less than the name may not find it.
    if (last && letters.length > 0 && typedIn(field) === letters.join("")) {
      yield { kind: "insert", text: last };
      await awaitDrawing();
    }
  }

  /** Scrolls through the list until `look` finds something. A virtual list draws only the rows in view. */
  async scan<T>(look: () => T | undefined): Promise<T | undefined> {
    const pane = this.popup.scroller();
    let found = look();
    if (!pane || found) return found;
    const end = Math.max(this.#deadline, Date.now() + 2 * EFFECT_MS);
    for (let top = 0; !found && top < pane.scrollHeight; top += Math.max(pane.clientHeight - 16, 16)) {
      if (Date.now() > end)
        throw refuse(this.popup.control, "is too long to look through in the time. Raise --timeout.");
      pane.scrollTo({ top, behavior: "instant" });
      await nextFrame();
      await awaitDrawing();
      found = look();
      const drawnTo =
        (this.popup.options().at(-1)?.getBoundingClientRect().bottom ?? 0) - pane.getBoundingClientRect().bottom;
      top += Math.max(0, drawnTo - 16);
    }
    return found;
  }

  /** The labels of all the options that are marked as chosen. */
  async *marked(): Work<string[]> {
    yield* this.open();
    if (this.query) yield* this.type("");
    const marked = new Set<string>();
    await this.scan(() => {
      for (const option of this.options().filter(isMarked)) marked.add(labelOf(option));
    });
    return [...marked];
  }

  #closedBranch(): Element | undefined {
    return this.options().find((option) => option.role === "treeitem" && option.ariaExpanded === "false");
  }

  /** Opens a tree's branches by the arrow before each name, since a press on the name would choose the branch. */
  async *#unfold(find: () => Element | undefined): Work<Element | undefined> {
    for (let branch = this.#closedBranch(); branch && Date.now() < this.#deadline; ) {
      const [row, name] = [branch, captionOf(branch).getBoundingClientRect()];
      const arrow = seenIn(row).find((part) => {
        const { width, right } = part.getBoundingClientRect();
        const looksLikeOne = part.matches("svg,i,button,[role=button]") || /^[▶▸►›>+]$/.test(ownText(part));
        return looksLikeOne && width > 0 && right <= name.left + 1 && canPress(part);
      });
      if (!arrow) break;
      yield* this.press(() => arrow);
      if (!(await poll(EFFECT_MS, () => !row.isConnected || row.ariaExpanded === "true"))) break;
      const found = (await poll(OPENING_MS, find)) ?? (await this.scan(find));
      if (found) return found;
      branch = await this.scan(() => this.#closedBranch());
    }
    return undefined;
  }

  async *#awaitResult(find: () => Element | undefined): Work<Element | undefined> {
    let found = await poll(SEARCH_MS, find);
    while (!found && Date.now() < this.#deadline && (yield { kind: "script" }).awaitsData) {
      found = await poll(OPENING_MS, find);
    }
    if (!found) return undefined;
    // The rows of the search before may be about to go.
    await awaitDrawing();
    return poll(EFFECT_MS, find);
  }

  /** Where a press opens the list. The middle of the face may be a chip's button. */
  #handle(): Element {
    const { control } = this.popup;
    const input = inputOf(control);
    return input && input.getBoundingClientRect().width > 3 && canPress(input) ? input : faceOf(control);
  }
}

function canPress(element: Element): boolean {
  try {
    expose(element);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
