// One walk over the rendered DOM that yields a snapshot's lines for this frame.

import type { PageNodeJson, PageRegionJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { clickableBecause } from "./clickable.ts";
import { childrenOf, isLaidOut, isRendered, isVisible, squeeze, veilsOver } from "./dom.ts";
import { inSlices, type Look } from "./long-look.ts";
import { nameOf } from "./names.ts";
import { enrol, type Listed, lineFor } from "./refs.ts";
import { CONTROL_ROLES, CONTROLS, isEditingHost, roleOf } from "./roles.ts";
import { areasOf } from "./shapes.ts";
import { showsDespiteAria } from "./sight.ts";
import { keepsContent, veilOf } from "./veil.ts";

export interface SnapshotOptions {
  interactive?: boolean;
  urls?: boolean;
  only?: string;
}

/** What an element hands down to its children. */
interface Surroundings {
  depth: number;
  region: PageRegionJson | undefined;
  cursor: string;
  /** An ancestor's line already carries this text as its name. */
  named: boolean;
  inControl: boolean;
  /** An ancestor is transparent or clipped away, so each element must be asked whether it shows. */
  veiled: boolean;
}

/** An element whose children are being walked. */
interface Opened {
  children: readonly Node[];
  next: number;
  inner: Surroundings;
  wantsText: boolean;
  close: () => void;
}

const REGIONS: Record<string, PageRegionJson> = {
  main: "PAGE_REGION_MAIN",
  dialog: "PAGE_REGION_DIALOG",
  alertdialog: "PAGE_REGION_DIALOG",
  navigation: "PAGE_REGION_MARGIN",
  banner: "PAGE_REGION_MARGIN",
  contentinfo: "PAGE_REGION_MARGIN",
  complementary: "PAGE_REGION_MARGIN",
};
/** Roles that an interactive snapshot keeps although they are not controls. */
const SIGNPOSTS = new Set(["heading", "Iframe", "dialog", "alertdialog"]);
const CELLS = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const LEAVES = new Set(["input", "select", "textarea", "img", "iframe", "frame", "video", "audio", "option", "area"]);
/** Inside a control, only these can get a line of their own in an interactive snapshot. */
const NO_MERE_WORDS = ":not(span,b,i,em,strong,sup,sub,code,abbr,bdi,small,svg,path),[role],[contenteditable]";

class Walk {
  readonly lines: PageNodeJson[] = [];
  readonly targets: Listed[] = [];
  private readonly options: SnapshotOptions;
  private readonly textless: boolean;
  private readonly height = innerHeight;
  private text = "";

  constructor(options: SnapshotOptions) {
    this.options = options;
    this.textless = Boolean(options.interactive || options.only);
  }

  *through(root: Element, top: Surroundings): Look<void> {
    const path: Opened[] = [
      { children: [root], next: 0, inner: top, wantsText: false, close: () => this.endText(top) },
    ];
    for (let at = path.at(-1); at; at = path.at(-1)) {
      const child = at.children[at.next++];
      if (!child) path.pop()?.close();
      else if (child.nodeType === Node.ELEMENT_NODE) {
        const opened = this.open(child as Element, at.inner);
        if (opened) path.push(opened);
        yield;
      } else if (at.wantsText && child instanceof Text) this.text += child.data;
    }
  }

  private open(element: Element, outer: Surroundings): Opened | undefined {
    if (element.hasAttribute("inert") || !isRendered(element)) return undefined;
    if (element.ariaHidden === "true" && (outer.inControl || !showsDespiteAria(element))) return undefined;
    const style = getComputedStyle(element);
    const veiled = outer.veiled || !keepsContent(veilOf(element, style));
    const visible = style.visibility === "visible" && (!veiled || isVisible(element));
    const role = roleOf(element);
    const inner = { ...outer, cursor: style.cursor, veiled };
    if (outer.region !== "PAGE_REGION_DIALOG") inner.region = REGIONS[role] ?? outer.region;

    const breaksText = !this.textless && (element.localName === "br" || !/^(inline|contents)$/.test(style.display));
    if (breaksText) this.endText(outer);
    const line = visible ? this.lineOf(element, role, style, outer, inner) : undefined;
    if (line) {
      this.endText(outer);
      this.add(line, inner, element);
      inner.depth++;
    }

    const before = this.lines.length;
    if (element instanceof HTMLSelectElement) this.addOptions(element, inner);
    else if (element instanceof HTMLImageElement && element.useMap && visible) this.addAreas(element, inner);
    const folded = element instanceof HTMLDetailsElement && !element.open;
    const isLeaf = LEAVES.has(element.localName) || (inner.inControl && this.holdsMereWords(element));
    return {
      children: isLeaf ? [] : childrenOf(element),
      next: 0,
      inner,
      wantsText: visible && !folded && !inner.named && !this.textless,
      close: () => {
        if (line || breaksText) this.endText(inner);
        if (line && !line.name && CELLS.has(role)) this.foldCell(line, before);
      },
    };
  }

  private holdsMereWords(control: Element): boolean {
    if (!this.options.interactive || this.options.only || !control.matches("a,button")) return false;
    return control.querySelector(NO_MERE_WORDS) === null;
  }

  private endText(where: Surroundings): void {
    if (this.text === "") return;
    const name = squeeze(this.text);
    this.text = "";
    if (!name) return;
    // Text has no box of its own to ask, so it goes with the line before it.
    const inView = this.lines.at(-1)?.inView;
    this.lines.push({ depth: where.depth, role: "StaticText", name, region: where.region, inView });
  }

  /** Returns the element's line, if it gets one, and notes in `inner` what that means for its children. */
  private lineOf(
    element: Element,
    role: string,
    style: CSSStyleDeclaration,
    outer: Surroundings,
    inner: Surroundings,
  ): PageNodeJson | undefined {
    // An area is listed with its image.
    if (element instanceof HTMLAreaElement) return undefined;
    if (this.options.only) return element.matches(this.options.only) ? this.target(element) : undefined;
    if (element instanceof HTMLLabelElement && element.control) {
      // A styled checkbox or file picker hides its input and shows the label.
      const standsIn = element.control.matches("[type=checkbox],[type=radio],[type=file]") && !isShown(element.control);
      inner.named = true;
      inner.inControl = true;
      return standsIn ? this.target(element.control) : undefined;
    }
    if (CONTROL_ROLES.has(role)) {
      inner.named = role !== "listbox" || isEditingHost(element);
      inner.inControl = role !== "listbox";
      return this.target(element, role);
    }
    if (role === "Iframe")
      return element.clientWidth > 1 && element.clientHeight > 1 ? this.target(element) : undefined;

    const clickable = outer.inControl ? "" : clickableBecause(element, style, outer.cursor);
    if (clickable && isLaidOut(element) && !wrapsOneControl(element)) {
      const line = this.target(element, role || "generic");
      line.clickable = clickable;
      if (!line.name) line.value = nameOf(element, "generic");
      inner.named = !(line.name || line.value)?.endsWith("…");
      return line;
    }
    if (SIGNPOSTS.has(role)) {
      inner.named ||= role === "heading";
      return this.target(element, role);
    }
    if (this.textless) return scrolls(element, style) ? this.scroller(element, role) : undefined;
    if (scrolls(element, style)) return this.scroller(element, role);
    if (role === "" || outer.named) return undefined;
    const line = lineFor(element, role);
    return line.name || !/^(image|region|form)$/.test(role) ? line : undefined;
  }

  private target(element: Element, role?: string): PageNodeJson {
    const node = lineFor(element, role);
    if (this.options.urls && (element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement))
      node.url = element.href;
    this.targets.push({ element, node });
    return node;
  }

  /** A pane with more than it shows gets a ref, for `scroll --selector`. */
  private scroller(element: Element, role: string): PageNodeJson {
    const line = this.target(element, role || "group");
    line.states = ["scrollable"];
    return line;
  }

  private add(line: PageNodeJson, where: Surroundings, element: Element): void {
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom > 0 && top < this.height) line.inView = true;
    if (where.depth > 0) line.depth = where.depth;
    if (where.region) line.region = where.region;
    this.lines.push(line);
  }

  private addOptions(select: HTMLSelectElement, where: Surroundings): void {
    if (this.options.only) return;
    for (const option of select.options) if (!option.hidden) this.add(this.target(option), where, select);
  }

  private addAreas(image: HTMLImageElement, where: Surroundings): void {
    for (const area of areasOf(image)) {
      if (area.matches(this.options.only || "[href],[onclick]")) this.add(this.target(area, "link"), where, image);
    }
  }

  /** A cell that holds only text takes one line instead of two. */
  private foldCell(cell: PageNodeJson, firstChild: number): void {
    if (this.lines.length === firstChild + 1 && this.lines[firstChild]?.role === "StaticText") {
      cell.name = this.lines.pop()?.name;
    }
  }
}

function isShown(element: Element): boolean {
  return element.ariaHidden !== "true" && element.checkVisibility({ visibilityProperty: true });
}

function wrapsOneControl(element: Element): boolean {
  const control = element.querySelector(CONTROLS);
  return control !== null && isShown(control) && squeeze(control.textContent) === squeeze(element.textContent);
}

function scrolls(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.firstElementChild === null || element === document.body || element === document.documentElement)
    return false;
  const overflow = style.overflowY;
  return (overflow === "auto" || overflow === "scroll") && element.scrollHeight > element.clientHeight + 40;
}

function* linesUnder(root: Element, options: SnapshotOptions): Look<PageNodeJson[]> {
  const walk = new Walk(options);
  const top: Surroundings = {
    depth: 0,
    region: undefined,
    cursor: "",
    named: false,
    inControl: false,
    veiled: veilsOver(root).length > 0,
  };
  yield* walk.through(root, top);
  yield* enrol(walk.targets);
  return walk.lines;
}

/** `scope` finds the element to look inside. It is asked again if the page changes under the walk. */
export function snapshot(options: SnapshotOptions, scope: () => Element): Promise<PageNodeJson[]> {
  return inSlices(() => linesUnder(scope(), options));
}
