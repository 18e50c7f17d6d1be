// X serves two front ends. The classic one marks parts with data-testid. The newer one keeps changing its marks, but
// in both a post is an article that links to its own address.
import { href, own } from "../../dom.ts";

export const POST = 'article:is([data-testid="tweet"], :not([data-testid]))';
export const POST_OR_QUOTE = `${POST}, div[role="link"]:has([data-testid="User-Name"], time):not(:has(article))`;
export const STATUS = /^\/(\w+|i\/web)\/status(?:es)?\/(\d+)/;

/** Finds a post's own parts, and not those of the post that it quotes. */
export type Parts = (selector: string) => HTMLElement[];

export function partsOf(article: HTMLElement): Parts {
  return (selector) => own(article, POST_OR_QUOTE, selector);
}

export function pathOf(link: Element): string {
  return URL.parse(href(link))?.pathname ?? "";
}

/** Whether a link leads to a post itself, and not to its photo or its statistics. */
export function isPermalink(link: Element): boolean {
  return /\/status\/\d+\/?$/.test(pathOf(link));
}
