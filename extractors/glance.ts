// Cheap looks at a page that is still loading, and the scrolling that brings in what loads on sight.
// The host judges finished pages by the same signs, which bridge/policy/thin_page.go describes.
import signs from "../bridge/policy/thin-page.json" with { type: "json" };
import { nextPaint, pageScroller, scrollerOf } from "./scroll.ts";

export interface Glance {
  /** The caller's selector matches. */
  ready: boolean;
  /** Only for telling whether the page still changes. */
  textLength: number;
  /** The page has scripts or frames, so its content can still change. */
  scripted: boolean;
  /** Its content seems yet to come: there is next to no text, or a spinner. */
  expectant: boolean;
  /** Nothing suggests that waiting or scrolling would add to it. */
  complete: boolean;
}

const FURNITURE = [...signs.furnitureTags, ...signs.furnitureRoles.map((role) => `[role=${role}]`)].join();
const SPINNER = [
  "[aria-busy=true]",
  ...signs.spinnerNameParts.map((part) => `[class*='${part}' i], [id*='${part}' i]`),
  ...signs.spinnerNames.map((name) => `[class~='${name}' i], [id='${name}' i]`),
].join();
const EXECUTABLE = new RegExp(signs.executableScriptType, "i");
const WAITING = new RegExp(signs.waitingText, "i");
const MAX_PLACEHOLDER = 60;
/** In these, "Loading" is the subject and no placeholder. */
const LITERAL = "h1, h2, h3, h4, h5, h6, a, pre, code, kbd, samp, label";
const LAZY_MARK =
  ":is([id*='sentinel' i], [class*='sentinel' i], [class*='infinite' i], [class*='lazy' i], [id*='lazy' i])";
const LAZY_CODE = /IntersectionObserver|["'`]scroll["'`]|onscroll/;

/** Whether the page has so much text of its own that it is no challenge. */
export function isAmple(document: Document): boolean {
  const { body } = document;
  const links = [...document.links].reduce((length, link) => length + link.textContent.trim().length, 0);
  return (body?.innerText.length ?? 0) - furnitureLength(body) - links >= signs.ample;
}

export function glance(document: Document, readySelector: string): Glance {
  const main = document.querySelector<HTMLElement>("main, [role=main]") ?? document.body;
  const mainLength = main?.innerText.length ?? 0;
  const contentLength = mainLength - furnitureLength(main);
  const scripts = [...document.scripts].filter(({ type }) => EXECUTABLE.test(type));
  const scripted = scripts.length > 0 || document.querySelector("iframe, frame, meta[http-equiv=refresh i]") !== null;
  const shows = (selector: string): boolean =>
    [...(main?.querySelectorAll(selector) ?? [])].some((element) => element.checkVisibility());
  const expectant = scripted && (contentLength < signs.stillDrawing || shows(SPINNER) || showsPlaceholder(main));
  const lazy = (): boolean =>
    shows(`${LAZY_MARK}:not(img, picture, video, :has(img))`) || scripts.some(({ text }) => LAZY_CODE.test(text));
  const complete =
    !scripted || (contentLength >= signs.ample && !expectant && !readySelector && !hasEmptyTable(main) && !lazy());
  return {
    ready: readySelector !== "" && document.querySelector(readySelector) !== null,
    textLength: complete || main === document.body ? mainLength : (document.body?.innerText.length ?? 0),
    scripted,
    expectant,
    complete,
  };
}

/** Whether the text only asks to wait. A bare "Loading" may be a ship's state. */
export function isPlaceholder(text: string): boolean {
  return text.length <= MAX_PLACEHOLDER && /(…|\.\.\.)$/.test(text) && WAITING.test(text);
}

/** Whether something in the content says that it has yet to load. */
export function showsPlaceholder(root: Element | null): boolean {
  if (!root) return false;
  const shows = (element: Element): boolean => {
    if (element.closest(FURNITURE) || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
      return false;
    const { width, height } = element.getBoundingClientRect();
    return Math.min(width, height) > 1;
  };
  const isBlank = (element: Element): boolean =>
    element.ariaBusy === "true" ||
    (element.textContent.trim() === "" && !element.matches("img, input, :has(img, input)"));
  if ([...root.querySelectorAll(SPINNER)].some((element) => isBlank(element) && shows(element))) return true;
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const [text, holder] = [node.nodeValue?.trim() ?? "", node.parentElement];
    if (!holder || text.length > MAX_PLACEHOLDER || !WAITING.test(text) || holder.closest(LITERAL)) continue;
    const isAlone = holder.matches("div, p") && holder.textContent.trim() === text;
    if ((isAlone || isPlaceholder(text)) && shows(holder)) return true;
  }
  return false;
}

/** Whether a table in the content has its headings and no rows. */
export function hasEmptyTable(root: Element | null): boolean {
  return [...(root?.querySelectorAll("table, [role=table], [role=grid], [role=treegrid]") ?? [])].some(
    (table) =>
      table.querySelector("th, [role=columnheader]") &&
      !table.querySelector("td:not([colspan]), [role=cell], [role=gridcell]") &&
      !table.closest(FURNITURE) &&
      table.checkVisibility(),
  );
}

/** A server may render a frame of menus in full, and leave the content to a script. */
function furnitureLength(root: HTMLElement | null): number {
  let length = 0;
  let outer: HTMLElement | undefined;
  for (const element of root?.querySelectorAll<HTMLElement>(FURNITURE) ?? []) {
    if (outer?.contains(element)) continue;
    outer = element;
    if (element.checkVisibility()) length += element.innerText?.length ?? 0;
  }
  return length;
}

/** Scrolls down a screen at a time, and says whether there was anywhere to go. The tab must be awake. */
export async function scrollToEnd(document: Document, timeoutMs: number, stops: () => boolean): Promise<boolean> {
  // An app that fixes its frame scrolls the pane at the centre of the window.
  const page = pageScroller();
  const scroller =
    page.scrollHeight > innerHeight + 1 ? page : scrollerOf(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
  const end = Date.now() + timeoutMs;
  const start = scroller.scrollTop;
  for (let last = -1; scroller.scrollTop > last && Date.now() < end && !stops(); ) {
    last = scroller.scrollTop;
    scroller.scrollBy({ top: Math.min(scroller.clientHeight, innerHeight), behavior: "instant" });
    await nextPaint();
  }
  return scroller.scrollTop > start;
}
