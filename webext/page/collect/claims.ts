// What the words around a list say of its extent, or of a failure to load it.
import { integer } from "../../../extractors/dom.ts";
import { isPlaceholder } from "../../../extractors/glance.ts";
import { closest, squeeze } from "../dom.ts";
import { isShown } from "./cells.ts";

export interface Claims {
  /** How many rows the list says that it has, or 0. */
  total: number;
  /** The current page and the highest that is named, or 0. */
  page: number;
  lastPage: number;
  hasEarlier: boolean;
}

const MAX_CLAIM = 120;
const NUMBER = String.raw`(\d{1,3}(?:[,.\s]\d{3})+|\d+)`;
const OF = String.raw`\s*(?:of|von|de|sur|di|van|из|/)\s*`;
const RANGE = new RegExp(`${NUMBER}\\s*(?:[-–—]|to|bis|à|a)\\s*${NUMBER}${OF}${NUMBER}(?![\\d/+])`, "i");
const SHOWING = new RegExp(`(?:showing|displaying|loaded|viewed)\\s+${NUMBER}${OF}${NUMBER}`, "i");
const COUNT = new RegExp(`^(?:total:? )?${NUMBER} (?:results|rows|records|entries)(?: found| in total)?\\.?$`, "i");
const PAGE_OF = new RegExp(`(?:page|seite|página|pagina)\\s*${NUMBER}${OF}${NUMBER}`, "i");
const MAY_CLAIM = /\d\s*(of|von|de|sur|di|van|из|\/|results|rows|records|entries)/i;
const TROUBLE =
  /(failed|unable) to (load|fetch)|(could ?n.?t|can.?t|cannot) (be )?load|error (loading|fetching)|loading failed|something went wrong|too many requests|rate.limit|session (has )?expired|(sign|log) ?(in|up) (again|to (see|view|load|read|continue))/i;

function wordsOf(element: Element): string {
  return element instanceof HTMLElement && element.textContent.length <= MAX_CLAIM * 4
    ? squeeze(element.innerText)
    : "";
}

export function claimsIn(elements: Element[]): Claims {
  const claims: Claims = { total: 0, page: 0, lastPage: 0, hasEarlier: false };
  let count = 0;
  for (const element of elements) {
    const text = MAY_CLAIM.test(element.textContent) ? wordsOf(element) : "";
    if (text === "" || text.length > MAX_CLAIM) continue;
    const numbers = (pattern: RegExp): number[] =>
      (pattern.exec(text) ?? []).slice(1).map((digits) => integer(digits) ?? 0);
    const [from = 0, to = 0, total = 0] = numbers(RANGE);
    if (from <= to && to <= total && total > 0 && !claims.total) Object.assign(claims, { total, hasEarlier: from > 1 });
    claims.total ||= numbers(SHOWING)[1] ?? 0;
    if (!closest(element, "a, button, nav, aside")) count ||= numbers(COUNT)[0] ?? 0;
    const [page = 0, lastPage = 0] = numbers(PAGE_OF);
    if (page > 0 && page <= lastPage) Object.assign(claims, { page, lastPage });
  }
  return { ...claims, total: claims.total || count };
}

/** The page's own words on why no more rows come. */
export function troubleIn(elements: Element[]): string | undefined {
  const isSaid = (at: Element): boolean =>
    TROUBLE.test(at.textContent) && isShown(at) && !closest(at, "nav, header, aside, body > footer");
  return elements
    .filter(isSaid)
    .map(wordsOf)
    .findLast((text) => text.length <= MAX_CLAIM && TROUBLE.test(text));
}

/** Whether a button says that it is at work. */
export function isWaiting(control: Element): boolean {
  if (!control.matches("button, [role=button]")) return false;
  const text = squeeze(control.textContent);
  return (control.ariaBusy === "true" || isPlaceholder(text) || /^loading$/i.test(text)) && isShown(control);
}
