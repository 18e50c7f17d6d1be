// Finds the options that belong to one list: those that it names as its own, or else those that came when it was opened.

import { closest, encloses, isRendered, lineage, parentOf } from "../dom.ts";
import { EDITABLE_SEARCH, faceOf, inputOf, ownText, POPUPS } from "../list-face.ts";
import { nameOf, textOf } from "../names.ts";
import { isReadOnly } from "../roles.ts";
import { seenIn, showsItself } from "../sight.ts";
import { named } from "./options.ts";

const OPTIONS = "[role=option],[role=treeitem],[role=menuitemradio],[role=menuitemcheckbox],[role=menuitem]";
const SEARCH_FIELDS = `textarea,input:not([type]),[type=text],[type=search],[type=email],${EDITABLE_SEARCH}`;
const MARKS = "[aria-selected=true],[aria-checked=true],[data-state=checked]";
const NOTICES = "[role=alert],[role=status],[role=tooltip],label[for],h1,h2,h3";
/** How far from its face a list may open, in pixels. */
const REACH = 48;

export function labelOf(option: Element): string {
  // A branch's text takes in all that is under it.
  if (option.querySelector(OPTIONS)) return option.ariaLabel ?? firstLine(option);
  return (option.role === "treeitem" ? textOf(option) : nameOf(option, "option")).replace(/^[✓✔]\s*|\s*[✓✔]$/g, "");
}

/** The element that holds the option's first words. */
export function captionOf(option: Element): Element {
  const first = [option, ...seenIn(option)].find((inner) => /[\p{L}\p{N}]/u.test(ownText(inner)));
  const isBlock = (at: Element): boolean => at === option || !/^(inline|contents)$/.test(getComputedStyle(at).display);
  return lineage(first ?? option).find(isBlock) ?? option;
}

export function firstLine(option: Element): string {
  const caption = captionOf(option);
  return caption.querySelector(OPTIONS) ? ownText(caption) : textOf(caption);
}

/** An option with a second line, such as an address under a name, is also known by its first. */
export function optionsNamed(options: Element[], wanted: string): Element[] {
  const byLabel = named(options, wanted, () => null, labelOf);
  if (byLabel.length > 0) return byLabel;
  return named(
    options,
    wanted,
    (option) => option.getAttribute("data-value") ?? option.getAttribute("value"),
    firstLine,
  );
}

export function isMarked(option: Element): boolean {
  return option.matches(MARKS) || (!option.querySelector(OPTIONS) && option.querySelector(":checked") !== null);
}

/** In a list with no roles, each line of text is an option. */
function rowsIn(popup: Element, inside: Element[]): Element[] {
  const height = (element: Element): number => element.getBoundingClientRect().height;
  const rows = inside
    .filter((element) => ownText(element) !== "" && !closest(element, NOTICES))
    .map((element) => {
      let row = element;
      for (const outer of lineage(parentOf(element))) {
        const isInline = /^(inline|contents)$/.test(getComputedStyle(row).display) && !row.matches("a");
        if (outer === popup || !(isInline || textOf(outer) === textOf(row)) || height(outer) > height(row) + 24) break;
        row = outer;
      }
      return row;
    });
  return [...new Set(rows)];
}

function isBeside(popup: Element, face: Element): boolean {
  const [a, b] = [popup.getBoundingClientRect(), face.getBoundingClientRect()];
  return (
    a.height > 0 &&
    a.left < b.right + REACH &&
    a.right > b.left - REACH &&
    a.top < b.bottom + REACH &&
    a.bottom > b.top - REACH
  );
}

export class Popup {
  readonly #find: () => Element;
  #before: Set<Element> | undefined;
  /** Where the options were last found, if the control does not say. */
  #found: Element | undefined;
  /** The words of the options that had a role. Without one, such words are a choice that is shown, and no list. */
  readonly #optionWords = new Set<string>();

  constructor(find: () => Element) {
    this.#find = find;
  }

  get control(): Element {
    return this.#find();
  }

  /** The control is the list itself, and always open. */
  get isInline(): boolean {
    return this.control.matches(POPUPS) && !this.control.hasAttribute("aria-expanded");
  }

  /** Undefined where the control does not say. */
  get isExpanded(): boolean | undefined {
    const state = this.#speakers().find((element) => element.ariaExpanded)?.ariaExpanded;
    return state ? state === "true" : undefined;
  }

  get isOpen(): boolean {
    return this.isExpanded ?? this.options().length > 0;
  }

  /** Call it before input that may open the list. */
  noteWhatShows(): void {
    this.#before = new Set(seenIn(document.body));
  }

  /** Whether several rows beside the face have been hidden since `noteWhatShows`. */
  hasJustClosed(): boolean {
    const outer = parentOf(faceOf(this.control));
    const isRow = (element: Element): boolean =>
      element.matches(OPTIONS) || (outer?.contains(element) === true && ownText(element) !== "");
    return [...(this.#before ?? [])].filter((element) => isRow(element) && !showsItself(element)).length > 1;
  }

  options(): Element[] {
    const root = this.root();
    if (!root) return [];
    const inside = seenIn(root);
    const withRole = inside.filter((element) => element.matches(OPTIONS));
    for (const option of withRole) this.#optionWords.add(option.textContent.trim());
    return withRole.length > 0 ? withRole : rowsIn(root, inside);
  }

  root(): Element | undefined {
    if (this.control.matches("[role=listbox],[role=tree]")) return this.control;
    const owned = this.#owned();
    if (owned) return owned;
    const last = this.#found && showsItself(this.#found) && textOf(this.#found) !== "" ? this.#found : undefined;
    const isSure = last && (last.matches(POPUPS) || seenIn(last).filter(ownText).length > 1);
    this.#found = isSure ? last : (this.#arrived() ?? last);
    return this.#found;
  }

  saysMultiple(): boolean {
    const root = this.root();
    const selector = "[aria-multiselectable=true],[role=menuitemcheckbox],[type=checkbox]";
    return [this.control, root].some((at) => at?.matches(selector)) || Boolean(root?.querySelector(selector));
  }

  /** The field that narrows the list: on the face, or in what opened. */
  searchField(): HTMLElement | undefined {
    const around = lineage(this.root() ?? null)
      .take(4)
      .toArray();
    const opened = around
      .filter((at, level) => level === 0 || (this.#before?.has(at) === false && !encloses(at, this.control)))
      .at(-1);
    const fields = [inputOf(this.control), ...(opened ? seenIn(opened) : [])];
    return fields.find(
      (field): field is HTMLElement =>
        field?.matches(SEARCH_FIELDS) === true && !isReadOnly(field) && field.getAttribute("inputmode") !== "none",
    );
  }

  /** The pane that scrolls the options, if they are more than it shows. */
  scroller(): Element | undefined {
    const [first] = this.options();
    return lineage(first ? parentOf(first) : null)
      .filter((at) => at !== document.body && (at === this.control || !encloses(at, this.control)))
      .find((at) => at.scrollHeight > at.clientHeight + 8 && getComputedStyle(at).overflowY !== "visible");
  }

  /** The elements that may carry the list's ARIA attributes. */
  #speakers(): Element[] {
    const { control } = this;
    return [control, inputOf(control), closest(parentOf(control), "[role=combobox]")].filter((at) => at !== undefined);
  }

  #owned(): Element | undefined {
    for (const speaker of this.#speakers()) {
      const ids = `${speaker.getAttribute("aria-controls") ?? ""} ${speaker.getAttribute("aria-owns") ?? ""}`.split(
        " ",
      );
      const scope = speaker.getRootNode() as Document | ShadowRoot;
      for (const list of [...(speaker.ariaControlsElements ?? []), ...ids.map((id) => scope.getElementById(id))]) {
        if (!list || encloses(list, speaker) || !isRendered(list)) continue;
        // A control may also name what it changes, such as a table that it sorts.
        if (!list.matches(POPUPS) && !list.querySelector(OPTIONS)) continue;
        if (showsItself(list)) return list;
        // A virtual list may keep a few options for screen readers, beside the rows that it draws.
        const outer = list.parentElement;
        if (outer && showsItself(outer) && !encloses(outer, speaker) && isBeside(outer, faceOf(this.control)))
          return outer;
      }
    }
    return undefined;
  }

  #arrived(): Element | undefined {
    const before = this.#before;
    if (!before && !this.isExpanded) return undefined;
    const face = faceOf(this.control);
    const { top, bottom } = face.getBoundingClientRect();
    const isOnFace = (element: Element): boolean => {
      const box = element.getBoundingClientRect();
      return encloses(face, element) && box.top >= top - 2 && box.bottom <= bottom + 2;
    };
    const shown = seenIn(document.body).filter((element) => !encloses(element, face) && !isOnFace(element));
    const fresh = before ? shown.filter((element) => !before.has(element)) : [];
    const option = fresh.find((element) => element.matches(OPTIONS));
    if (option) return closest(option, POPUPS) ?? parentOf(option) ?? undefined;
    // A hint may show up beside the face too, but the list has more lines.
    const lines = (element: Element): number => [element, ...seenIn(element)].filter(ownText).length;
    const isChoice = (element: Element): boolean =>
      [element, ...seenIn(element)].map(ownText).every((words) => words === "" || this.#optionWords.has(words));
    const [near] = fresh
      .filter((element) => isBeside(element, face) && textOf(element) !== "" && !element.matches(NOTICES))
      .filter((element) => !isChoice(element))
      .sort((a, b) => lines(b) - lines(a));
    if (near) {
      // Rows may have come into a holder that was there, empty, all along.
      const outer = parentOf(near);
      const isHolder = outer && !encloses(outer, face) && seenIn(outer).every((inner) => !before?.has(inner));
      return isHolder ? outer : near;
    }
    if (!this.isExpanded) return undefined;
    const open = shown.filter((element) => element.matches(POPUPS) && isBeside(element, face));
    const floats = (list: Element): boolean =>
      lineage(list).some((at) => !encloses(at, face) && /absolute|fixed/.test(getComputedStyle(at).position));
    return open.find(floats);
  }
}
