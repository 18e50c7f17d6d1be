// Finds the control that leads to more of a list, and what the pager says of the list's extent.
import { integer, precedes } from "../../../extractors/dom.ts";
import { allElements, closest, encloses, isRendered, lineage, parentOf, squeeze } from "../dom.ts";
import { iconName } from "../icons.ts";
import { isDisabled } from "../roles.ts";
import { isShown } from "./cells.ts";
import { type Claims, claimsIn, isWaiting, troubleIn } from "./claims.ts";
import { ALL, bare, MORE, NEXT, PREVIOUS, RETRY } from "./pager-words.ts";

export interface Pager extends Claims {
  next?: Element;
  /** The control adds rows, and does not turn the page. */
  adds: boolean;
  /** There is a pager, whether or not it leads on. */
  isThere: boolean;
  isWaiting: boolean;
  trouble?: string;
  /** The label of a control that suggests more rows, and is not ours to press unasked. */
  untried?: string;
  /** The label of the first button below a list that has no pager, whatever it says. */
  below?: string;
}

/** A list and the others on its page, which may have pagers of their own. */
export interface Surroundings {
  root: Element;
  rows: Element[];
  rivals: Element[];
  /** Which page this is, for a pager that does not mark it. */
  assumedPage: number;
}

const CONTROL = "a, button, [role=button], [role=link], input[type=button], input[type=submit], input[type=image]";
const ELSEWHERE =
  "[aria-roledescription=carousel], [class*=carousel i], [role=menu], [role=tablist], [role=listbox], select";
const PAGER =
  "[class*=pagin i], [class*=pager i], [class*=paging i], [id*=pagin i], [id*=pager i], [aria-label*=pagin i]";
const MAX_LABEL = 60;

export function labelsOf(control: Element): string[] {
  const text = control instanceof HTMLInputElement ? control.value || control.alt : control.textContent;
  const picture = control.querySelector("img[alt], [aria-label]");
  const others = [control.ariaLabel, control.getAttribute("title"), picture?.getAttribute("alt") ?? picture?.ariaLabel];
  return [text, ...others].map((label) => squeeze(label ?? "")).filter((label) => label && label.length <= MAX_LABEL);
}

export function isOff(control: Element): boolean {
  const isMarked = (at: Element): boolean =>
    /disabled|inactive/i.test((at.getAttribute("class") ?? "").replace(/\S*:\S*/g, ""));
  const wrapper = control.parentElement?.childElementCount === 1 ? [control.parentElement] : [];
  const isDimmed = [control, ...wrapper].some((at) => isMarked(at) || at.hasAttribute("disabled"));
  return isDisabled(control) || isDimmed || getComputedStyle(control).pointerEvents === "none";
}

/** Text with no link in a pager is the current page, or an end that has been reached. */
function isPressable(element: Element): boolean {
  if (element.matches(`${CONTROL}, [onclick], [tabindex]`) && !element.matches("a:not([href], [onclick], [tabindex])"))
    return true;
  return getComputedStyle(element).cursor === "pointer";
}

/** The address that a plain link leads to, in another document. */
export function addressBehind(control: Element): string | undefined {
  if (!(control instanceof HTMLAnchorElement || control instanceof HTMLLinkElement)) return undefined;
  const acts = control.getAttributeNames().some((name) => /^download$|method$|^hx-(post|put|patch|delete)$/.test(name));
  const isSamePage = control.href.replace(/#.*/s, "") === location.href.replace(/#.*/s, "");
  return /^https?:/.test(control.href) && !isSamePage && !acts ? control.href : undefined;
}

/** The short things that could be a pager's controls or its words, outside the rows, by how near to the list they are. */
function ringsAround({ root, rows, rivals }: Surroundings): Element[][] {
  const skipped = new Set(rows);
  const own = new Set(lineage(root));
  // What is nearer to another list than to ours belongs to that one.
  for (const rival of rivals) for (const at of lineage(rival)) if (!own.has(at)) skipped.add(at);
  const rings: Element[][] = [];
  for (const around of own) {
    const ring: Element[] = [];
    const visit = (element: Element): void => {
      if (skipped.has(element) || element.matches(`${ELSEWHERE}, thead, svg`) || !isRendered(element)) return;
      const isShort = element.childElementCount < 20 && element.textContent.length <= MAX_LABEL * 8;
      if (isShort || element.matches(CONTROL)) ring.push(element);
      const children: Element[] = [...Reflect.get(Element.prototype, "children", element)];
      for (const child of [...children, ...(element.shadowRoot?.children ?? [])]) visit(child);
    };
    visit(around);
    skipped.add(around);
    // So does what comes after that one, with nothing else to part them.
    const near = rivals.filter((rival) => encloses(around, rival));
    const isTheirs = (at: Element): boolean =>
      near.some((rival) => precedes(rival, at) && (precedes(root, rival) || precedes(at, root)));
    rings.push(ring.filter((at) => !isTheirs(at)));
  }
  return rings;
}

function numberOn(element: Element): number {
  const text = element.textContent.trim();
  return /^(page )?\d[\d,]{0,6}$/i.test(text) ? (integer(text) ?? 0) : 0;
}

/** Page numbers: a rising run of them, side by side, of which one stands out as the current. */
function numbersIn(
  ring: Element[],
  assumedPage: number,
): { page: number; lastPage: number; next?: Element } | undefined {
  const leaves = ring.filter((at) => numberOn(at) > 0 && ![...at.children].some((child) => numberOn(child) > 0));
  const wrapperOf = (leaf: Element): Element =>
    [...lineage(leaf).take(4)].findLast((at) => numberOn(at) === numberOn(leaf)) ?? leaf;
  for (const [holder, group] of Map.groupBy(leaves, (leaf) => parentOf(wrapperOf(leaf)))) {
    const numbers = group.map(numberOn);
    const controlOf = (leaf: Element): Element => closest(leaf, CONTROL) ?? leaf;
    const chain = (leaf: Element): Element[] =>
      [...lineage(leaf).take(4)].filter((at) => encloses(wrapperOf(leaf), at));
    const isMarked = (at: Element): boolean =>
      (at.ariaCurrent ?? "false") !== "false" ||
      /(^|[\s_-])(active|current|selected)/i.test((at.getAttribute("class") ?? "").replace(/\S*:\S*/g, ""));
    const isInert = (leaf: Element): boolean => !isPressable(controlOf(leaf)) || isOff(controlOf(leaf));
    const isHere = (leaf: Element): boolean => (controlOf(leaf) as HTMLAnchorElement).href === location.href;
    const only = (test: (leaf: Element) => boolean): Element | undefined =>
      group.filter(test).length === 1 ? group.find(test) : undefined;
    const isOdd = (leaf: Element): boolean =>
      group.length > 2 &&
      group.filter((other) => controlOf(other).className === controlOf(leaf).className).length === 1;
    const current = only((leaf) => chain(leaf).some(isMarked)) ?? only(isInert) ?? only(isHere) ?? only(isOdd);
    const rises = numbers.every((number, at) => at === 0 || number > (numbers[at - 1] ?? 0));
    const isRun = numbers.some((number) => numbers.includes(number + 1));
    if (!rises || !isRun || group.filter(isInert).length > 1) continue;
    // Some pagers leave the current number as bare text, and some do not mark it at all.
    const bareText = [...(holder?.childNodes ?? [])]
      .filter((node) => node instanceof Text)
      .map((node) => integer(node.data));
    const page = current
      ? numberOn(current)
      : (bareText.find((number) => number && (numbers.includes(number + 1) || numbers.includes(number - 1))) ?? 0);
    const next = group.find((leaf) => numberOn(leaf) === (page || assumedPage) + 1);
    if (!page && !closest(holder, PAGER) && numbers[0] !== 1) continue;
    return { page, lastPage: Math.max(...numbers), next: next && controlOf(next) };
  }
  return undefined;
}

function codeNames(control: Element): string {
  const wrapper = control.parentElement?.childElementCount === 1 ? control.parentElement.getAttribute("class") : "";
  const icon = control.textContent.trim() === "" ? iconName(control) : "";
  return `${control.getAttribute("class")} ${control.id} ${wrapper} ${icon}`
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ");
}

/** A button that posts a form may be the next step of an order. */
function sendsForm(control: Element): boolean {
  const isButton = control instanceof HTMLButtonElement || control instanceof HTMLInputElement;
  return isButton && control.type !== "button" && control.form?.getAttribute("method")?.toLowerCase() === "post";
}

export function findPager(list: Surroundings): Pager {
  const pager: Pager = { ...claimsIn([]), adds: false, isThere: false, isWaiting: false };
  const first = list.rows[0] ?? list.root;
  for (const ring of ringsAround(list)) {
    const { total, page, lastPage, hasEarlier } = claimsIn(ring);
    if (!pager.total && total) Object.assign(pager, { total, hasEarlier: pager.hasEarlier || hasEarlier });
    if (!pager.page && page) Object.assign(pager, { page, lastPage });
    pager.trouble ??= troubleIn(ring);
    if (pager.isThere) continue;
    pager.isWaiting ||= ring.some((at) => isWaiting(at) && precedes(first, at));
    const isOwnSite = (at: Element): boolean =>
      !(at instanceof HTMLAnchorElement) || !addressBehind(at) || at.hostname === location.hostname;
    const isAlone = (at: Element): boolean =>
      at.childElementCount < 3 && !at.closest(CONTROL) && !at.querySelector(CONTROL);
    const controls = ring.filter((at) => (at.matches(CONTROL) || isAlone(at)) && isOwnSite(at));
    const labels = new Map(controls.map((at) => [at, labelsOf(at).flatMap((label) => [label, bare(label)])]));
    const called = (pattern: RegExp): Element[] =>
      controls.filter((at) => labels.get(at)?.some((text) => pattern.test(text)));
    const icons = controls
      .filter((at) => !/[\p{L}\d]/u.test(at.textContent) && isPressable(at))
      .map((at) => ({ at, names: codeNames(at) }));
    const coded = (pattern: RegExp): Element[] => icons.filter(({ names }) => pattern.test(names)).map(({ at }) => at);
    const marked = (pattern: RegExp): Element[] =>
      controls.filter((at) => at.matches(CONTROL) && at.closest(PAGER) && pattern.test(codeNames(at)));
    const numbers = numbersIn(ring, list.assumedPage);
    const earlier = [...controls.filter((at) => at.matches("[rel~=prev i]")), ...called(PREVIOUS)];
    const backwards = [...called(/^[‹<←◀❮«]$/), ...coded(/\b(prev|previous|left|before)\b/i)];
    // An arrow alone could be anything.
    const isPager = (at: Element): boolean =>
      Boolean(
        numbers ||
          closest(at, PAGER) ||
          backwards.some((back) =>
            lineage(back)
              .take(3)
              .some((near) => near.contains(at)),
          ),
      );
    const isBelow = (at: Element): boolean =>
      precedes(first, at) && !closest(at, "aside, body > footer, [role=contentinfo]");
    const adders = called(MORE).filter(
      (at) => !at.matches("[aria-haspopup], [aria-expanded]") && (isBelow(at) || /older|earlier/i.test(at.textContent)),
    );
    const ranks = [
      controls.filter((at) => at.matches("[rel~=next i]")),
      called(NEXT),
      numbers?.next ? [numbers.next] : [],
      adders,
      [...called(/^[›>→▶❯]$/), ...marked(/\bnext\b/i), ...coded(/\b(next|right|forward)\b/i)].filter(
        (at) => isPager(at) && !/last|double/i.test(codeNames(at) + labelsOf(at)),
      ),
      numbers ? [] : called(/^(»|>>)$/).filter(isPager),
      controls.filter(
        (at) => at.matches(CONTROL) && /(load|show)[\W_]?more/i.test(`${at.className} ${at.id}`) && isBelow(at),
      ),
    ];
    // A word that cannot be pressed is a pager's end only in a pager.
    const isMeant = (at: Element): boolean =>
      at.matches(CONTROL) || isPressable(at) || isPager(at) || earlier.length > 0;
    const named = ranks.map((rank) => rank.filter(isMeant)).find((rank) => rank.length > 0) ?? [];
    const isUsable = (at: Element): boolean => isPressable(at) && !isOff(at) && isShown(at);
    const next =
      named.find(isUsable) ??
      (named.some((at) => at.matches(CONTROL)) ? undefined : numbers?.next) ??
      adders.find(isUsable);
    const untried = [...called(RETRY), ...called(ALL).filter((at) => isBelow(at) && isUsable(at))].find(
      (at) => !closest(at, "nav, header"),
    );
    pager.untried ??= untried && labelsOf(untried)[0];
    pager.isThere = named.length > 0 || earlier.some((at) => at.matches(CONTROL)) || numbers !== undefined;
    pager.hasEarlier ||= numbers?.page
      ? numbers.page > 1
      : earlier.some((at) => isUsable(at) && (addressBehind(at) || !at.matches("a[href]")));
    pager.page ||= numbers?.page ?? 0;
    pager.lastPage = Math.max(pager.lastPage, numbers?.lastPage ?? 0);
    if (next && sendsForm(next) && !numbers && !closest(next, PAGER)) pager.untried = labelsOf(next)[0] ?? "Next";
    else pager.next = next;
    pager.adds = next !== undefined && (adders.includes(next) || named === ranks.at(-1));
    // A button by itself right under the list may be "load more" in other words.
    const holder = list.rows.at(-1)?.parentElement;
    const isLone = (at: Element): boolean =>
      at.matches("button, [role=button]") &&
      !sendsForm(at) &&
      !/download|upload|reload/i.test(`${labelsOf(at)}`) &&
      !at.matches("[aria-haspopup], [aria-expanded]") &&
      [...lineage(holder ?? null).take(3)].some((near) => near.contains(at));
    const suggestsMore = (at: Element): boolean =>
      /more|next|load|batch|continue|older|mehr|plus|más/i.test(
        labelsOf(at) + codeNames(at).replace(/download|upload/gi, ""),
      );
    const isInPager = (at: Element): boolean =>
      at.matches(CONTROL) && at.parentElement?.closest(PAGER)?.contains(list.root) === false;
    const unknown = pager.isThere
      ? []
      : controls.filter((at) => (isInPager(at) || isLone(at)) && isUsable(at) && isBelow(at));
    const likely = unknown.find((at) => isInPager(at) || suggestsMore(at));
    pager.untried ??= likely && (labelsOf(likely)[0] ?? "a pager");
    pager.below ??= unknown.flatMap(labelsOf)[0];
  }
  if (!pager.isThere) {
    pager.next = allElements(document.head).find((at) => at.matches("link[rel~=next i]") && addressBehind(at));
    pager.hasEarlier ||= document.head.querySelector("link[rel~=prev i]") !== null;
    pager.isThere = pager.next !== undefined;
  }
  pager.hasEarlier ||= pager.page > 1;
  return pager;
}
