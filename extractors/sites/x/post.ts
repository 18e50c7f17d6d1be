import { all, attribute, copyOf, href, html, one, property, tag, text } from "../../dom.ts";
import { type Fact, facts, type Post } from "../../site.ts";
import { counts } from "./counts.ts";
import { isPermalink, type Parts, POST_OR_QUOTE, partsOf, pathOf, STATUS } from "./markup.ts";

export function readPost(article: HTMLElement): Post {
  const parts = partsOf(article);
  const body = bodyOf(article, parts);
  // Links in the text name other people and other posts.
  const frame: Parts = (selector) => parts(selector).filter((part) => !body?.contains(part));
  const shownHandle = handleOf(frame);
  const { id, handle: linkedHandle } = identify(article, frame, shownHandle);
  const handle = linkedHandle || shownHandle;
  const quote = one(article, POST_OR_QUOTE);
  const isCut = parts('[data-testid="tweet-text-show-more-link"]').length > 0 || one(body, "button");
  return {
    id,
    author: handle && `@${handle}`,
    displayName: nameOf(frame, handle),
    time: property(parts('time, [itemprop="datePublished"]')[0]) || timeOf(id),
    url: id && `https://x.com/${handle || "i"}/status/${id}`,
    bodyHtml: longForm(parts) || bodyHtml(body, property(parts('[itemprop="articleBody"]')[0])),
    facts: facts({
      ...counts(frame),
      context: text(parts('[data-testid="socialContext"]')[0]),
      "readers' note": text(parts('[data-testid="birdwatch-pivot"]')[0]),
      text: isCut ? "cut short, whole at its link" : "",
    }),
    media: media(parts),
    quoted: quote && readPost(quote),
  };
}

/** Reads the post from what the page's head tells link previews, if that is about the post with this id. */
export function previewedPost(id: string): Post | undefined {
  const meta = (name: string): string => attribute(one(document, `meta[property="og:${name}"]`), "content");
  const [, handle, previewed] = STATUS.exec(URL.parse(meta("url"))?.pathname ?? "") ?? [];
  if (previewed !== id || !meta("description")) return undefined;
  return {
    id,
    author: authorIn(handle) && `@${handle}`,
    time: timeOf(id),
    url: `https://x.com/${handle}/status/${id}`,
    bodyHtml: bodyHtml(undefined, meta("description")),
  };
}

/** X lets only what people wrote choose its own direction. In the classic front end a card's text does so too. */
function bodyOf(article: HTMLElement, parts: Parts): HTMLElement | undefined {
  const marked = parts('[data-testid="tweetText"], div[dir="auto"][lang]');
  const unmarked = one(article, '[data-testid="User-Name"]') ? [] : parts('div[dir="auto"]');
  return [...marked, ...unmarked].find((part) => !part.closest('a, button, [data-slot="hover-card-trigger"]'));
}

function identify(article: HTMLElement, frame: Parts, shownHandle: string): { id: string; handle: string } {
  const replyLink = frame('a[href*="in_reply_to="]')[0];
  const known = article.dataset.tweetId ?? URL.parse(href(replyLink))?.searchParams.get("in_reply_to");
  const statuses = (links: Element[]): RegExpExecArray[] =>
    links.map((link) => STATUS.exec(pathOf(link))).filter((match) => match !== null);
  // A post may link to others, such as the one that it answers. Its own link is on its time, or under its author's name.
  const isAuthors = ([, handle]: RegExpExecArray): boolean =>
    !shownHandle || !authorIn(handle) || handle?.toLowerCase() === shownHandle.toLowerCase();
  const status = known
    ? statuses(frame("a")).find((match) => match[2] === known)
    : (statuses(frame("a:has(time)"))[0] ?? statuses(frame("a").filter(isPermalink)).find(isAuthors));
  return { id: known ?? status?.[2] ?? "", handle: authorIn(status?.[1]) };
}

/** An address may have "i" or "i/web" in place of the handle. */
function authorIn(pathStart = ""): string {
  return pathStart.replace(/^i(\/web)?$/, "");
}

const NAME_PARTS = '[data-testid="User-Name"] :is(a, [dir]), div[role="link"]:not(:has(article)) [dir="ltr"]';

function handleOf(frame: Parts): string {
  const declared = property(frame('[itemprop="author"] [itemprop="alternateName"]')[0]);
  const labels = frame(`${NAME_PARTS}, a[href]`).map((part) => text(part));
  return (declared || labels.find((label) => /^@\w+$/.test(label)) || "").replace(/^@/, "");
}

function nameOf(frame: Parts, handle: string): string {
  const toProfile = frame("a[href]").filter((link) => pathOf(link).toLowerCase() === `/${handle.toLowerCase()}`);
  const labels = [...frame(NAME_PARTS), ...toProfile]
    .filter((part) => !part.matches('[href*="/status/"], :has(time, [data-testid="socialContext"])'))
    .map((part) => text(withEmoji(part)));
  const declared = property(frame('[itemprop="author"] [itemprop="name"]')[0]);
  return declared || labels.find((label) => label && !/^@\w+$/.test(label)) || "";
}

/** Emoji are images whose alternative text is the character. */
function withEmoji(element: Element): Element {
  const copy = copyOf(element);
  for (const image of all(copy, "img"))
    image.replaceWith(image.matches('[src*="/emoji/"]') ? attribute(image, "alt") : "");
  return copy;
}

function bodyHtml(body: Element | undefined, plain: string): string {
  const copy = body ? withEmoji(body) : document.createElement("div");
  if (!body) copy.textContent = plain;
  for (const button of all(copy, "button, script")) button.remove();
  // A link's text holds its whole target, in part hidden, while its href is a t.co redirect.
  for (const link of all(copy, "a")) {
    const label = link.textContent.replace(/…\s*$/, "").trim();
    if (/^https?:\/\/\S+$/.test(label)) link.setAttribute("href", label);
    if (/^[@#$]/.test(label)) link.replaceWith(link.textContent);
    else link.textContent = label;
  }
  // Mentions sit in inline divs, and line breaks are plain newlines that CSS preserves.
  for (const wrapper of all(copy, "div, span")) wrapper.replaceWith(...wrapper.childNodes);
  return copy.innerHTML.trim().replaceAll("\n", "<br>");
}

function longForm(parts: Parts): string {
  const [body] = parts('[data-testid="twitterArticleRichTextView"]');
  return body ? tag("h2", text(parts('[data-testid="twitter-article-title"]')[0])) + html(body) : "";
}

function media(parts: Parts): Fact[] {
  const images = parts('img[src*="/media/"], [data-testid="tweetPhoto"]:not(:has(video)) img').map((image) => ({
    name: "Image",
    value: `${attribute(image, "alt")} ${attribute(image, "src")}`.trim(),
  }));
  const videos = parts("video").map((video) => ({
    name: "Video",
    value: attribute(video, "aria-label") || attribute(video, "poster"),
  }));
  const cards = parts('[data-testid="card.wrapper"]').map((card) => ({
    name: "Card",
    value: `${text(card)} ${href(one(card, "a"))}`.trim(),
  }));
  return [...images, ...videos, ...cards];
}

/** An id's upper bits count milliseconds from X's epoch. Ids from before November 2010 are plain serial numbers. */
function timeOf(id: string): string {
  return /^\d{15,19}$/.test(id) ? new Date(Number(BigInt(id) >> 22n) + 1_288_834_974_657).toISOString() : "";
}
