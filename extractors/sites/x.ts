import { all, attribute, copyOf, href, html, integer, one, own, property, tag, text } from "../dom.ts";
import { merge } from "../merge.ts";
import { canScroll } from "../scroll.ts";
import {
  challenge,
  type Fact,
  facts,
  loginWall,
  missing,
  type Post,
  RATE_LIMIT,
  type Reading,
  type Site,
} from "../site.ts";

// X serves two front ends: the classic one marks parts with data-testid, the newer one with schema.org microdata.
const POST = 'article[data-testid="tweet"], article[data-tweet-id]';
const POST_OR_QUOTE = `${POST}, div[role="link"]:has([data-testid="User-Name"])`;
const BODY = '[data-testid="tweetText"], div[dir="auto"].whitespace-pre-wrap';
const CELL = '[data-testid="cellInnerDiv"]';
const ADVERT = '[data-testid="placementTracking"]';
const SIGN_IN = '[data-testid^="login"], a[href$="/login"], a[href*="/flow/login"], input[autocomplete~="username"]';
// A last hint, for when neither the requests nor the markup tell.
const ERROR_WORDS = /something went wrong|algo sali[oó] mal|etwas ist schiefgelaufen|une erreur s.est produite/i;
const SIGN_IN_WORDS = /\b(log|sign) in\b|iniciar sesi[oó]n|anmelden|se connecter/i;
const MAX_NOTICE = 600;

const STATUS = /^\/(\w+|i\/web)\/status(?:es)?\/(\d+)/;
const FEED = /^\/(search|home|hashtag\/[^/]+|i\/(bookmarks|(lists|communities)\/\d+))\/?$/;
const PROFILE = /^\/(\w{1,15})(\/(with_replies|highlights|likes))?\/?$/;
const NOT_HANDLES =
  /^(about|account|compose|explore|i|jobs|login|logout|messages|notifications|privacy|settings|signup|tos)$/;

export const x: Site = {
  name: "X",
  limit: 100,
  timeoutMs: 10_000,
  drawnByScript: true,
  contentRequests: /\/graphql\/.*(Timeline|Tweet|UserBy|Bookmarks|Likes)/,
  owns: (url) => /^((www|mobile|m)\.)?(x|twitter)\.com$/.test(url.hostname),
  claims: ({ pathname }) =>
    STATUS.test(pathname) || FEED.test(pathname) || !NOT_HANDLES.test(PROFILE.exec(pathname)?.[1] ?? "i"),

  read(url) {
    const id = STATUS.exec(url.pathname)?.[2];
    const posts = articles(id).map(readPost);
    if (posts.length === 0) return undefined;
    return id ? conversation(id, posts) : { listing: { ...heading(url), posts } };
  },

  obstacle(url, waited) {
    if (/^\/(login|i\/flow\/(login|signup)|i\/jf\/onboarding)/.test(url.pathname)) return loginWall();
    if (url.pathname.startsWith("/account/access")) return challenge("an account check");
    const error = one(document, '[data-testid="error-detail"]');
    if (error) return missing(text(error, "a"));
    const empty = one(document, '[data-testid="emptyState"]');
    if (empty) return { ...missing(text(empty)), listing: heading(url) };
    if (!waited) return undefined;
    // A signed-out visitor sees sign-in links beside any error, so the error is looked for first.
    const { innerText } = one(document, '[data-testid="primaryColumn"]', "main") ?? document.body;
    // In a longer text the words are somebody's post, in a layout that the reader can still take.
    const notice = innerText.length <= MAX_NOTICE ? innerText : "";
    if (ERROR_WORDS.test(notice) || offersRetry()) return challenge(RATE_LIMIT);
    return one(document, SIGN_IN) || SIGN_IN_WORDS.test(notice) ? loginWall() : undefined;
  },

  more({ thread, total }) {
    const signedOut = one(document, '[data-testid="login"]');
    if (thread && (total === 0 || (signedOut && !thread.replies?.length) || suggestions(thread.post?.id)))
      return undefined;
    const last = all(timeline(), `${CELL}, ${POST}`).at(-1);
    const loading = !!one(
      timeline(),
      '[role="progressbar"]:not(article *, [data-testid^="inline_reply"] *, :has([data-testid="progressBar-bar"]))',
    );
    return last && (loading || canScroll(last)) ? { scrollPast: last.closest(CELL) ?? last, loading } : undefined;
  },
};

/** A photo opens in a dialog with its own column of replies, over whatever page was there before. */
function timeline(): ParentNode {
  return one(document, `[role="dialog"]:has(${POST})`, '[data-testid="primaryColumn"]') ?? document;
}

function articles(focusId: string | undefined): HTMLElement[] {
  const end = suggestions(focusId);
  return all(timeline(), POST).filter(
    (article) =>
      !article.parentElement?.closest(POST) &&
      !article.closest(ADVERT) &&
      // Adverts are also the only posts with no time.
      (article.dataset.tweetId || own(article, POST_OR_QUOTE, "time").length > 0) &&
      !(end && end.compareDocumentPosition(article) & Node.DOCUMENT_POSITION_FOLLOWING),
  );
}

/** Finds the heading under a conversation after which X suggests unrelated posts. It has a subtitle; others do not. */
function suggestions(focusId: string | undefined): Element | undefined {
  return focusId ? one(timeline(), `${CELL} ~ ${CELL}:not(:has(article)) h2 + div`) : undefined;
}

// The post that a conversation is about leaves the DOM once its replies are scrolled.
let focus: { post: Post; context: Post[] } | undefined;

function conversation(id: string, posts: Post[]): Reading | undefined {
  const index = posts.findIndex((post) => post.id === id);
  const shown = posts[index];
  if (shown) focus = { post: shown, context: merge(focus?.context ?? [], posts.slice(0, index)) };
  if (!focus) return undefined;
  const { post, context } = focus;
  const replies = posts.slice(index + 1).map((reply) => ({ ...reply, op: reply.author === post.author }));
  const total = integer(post.facts?.find((fact) => fact.name === "replies")?.value ?? "");
  return { thread: { title: `Post by ${post.author}`, context, post, replies }, total };
}

function heading(url: URL): { title: string; facts: Fact[] } {
  const query = url.searchParams.get("q");
  const part = (id: string): string => text(one(document, `[data-testid="${id}"]`));
  const follows = (kind: string): string => text(one(timeline(), `a[href$="${kind}"]:not(article *) span`));
  return {
    title: query ? `Search on X: ${query}` : part("UserName") || document.title,
    facts: facts({
      Bio: part("UserDescription"),
      Location: part("UserLocation"),
      Website: part("UserUrl"),
      Followers: follows("followers"),
      Following: follows("/following"),
    }),
  };
}

function readPost(article: HTMLElement): Post {
  const parts = (selector: string): HTMLElement[] => own(article, POST_OR_QUOTE, selector);
  const { id, handle: linkedHandle } = identify(article, parts);
  const { handle: shownHandle, name } = author(parts);
  const handle = linkedHandle || shownHandle;
  const body = parts(BODY).find((part) => !part.closest('a, [data-slot="hover-card-trigger"]'));
  const quote = one(article, POST_OR_QUOTE);
  return {
    id,
    author: handle && `@${handle}`,
    displayName: name,
    time: property(parts('time, [itemprop="datePublished"]')[0]) || timeOf(id),
    url: id && `https://x.com/${handle || "i"}/status/${id}`,
    bodyHtml: longForm(parts) || bodyHtml(body, property(parts('[itemprop="articleBody"]')[0])),
    facts: facts({
      ...counts(parts),
      context: text(parts('[data-testid="socialContext"]')[0]),
      "readers' note": text(parts('[data-testid="birdwatch-pivot"]')[0]),
      text: parts('[data-testid="tweet-text-show-more-link"]').length > 0 ? "cut short, whole at its link" : "",
    }),
    media: media(parts),
    quoted: quote && readPost(quote),
  };
}

type Parts = (selector: string) => HTMLElement[];

function identify(article: HTMLElement, parts: Parts): { id: string; handle: string } {
  const links = [...parts("a:has(time)"), ...parts('a[href*="/status/"]').filter((link) => !link.closest(BODY))];
  const statuses = links.map((link) => STATUS.exec(URL.parse(href(link))?.pathname ?? ""));
  const known = article.dataset.tweetId;
  const status = statuses.find((match) => match && (!known || match[2] === known));
  return { id: known ?? status?.[2] ?? "", handle: status?.[1]?.replace(/^i(\/web)?$/, "") ?? "" };
}

function author(parts: Parts): { handle?: string; name: string } {
  const labels = [
    ...parts('[itemprop="author"] [itemprop="name"]').map(property),
    ...parts('[itemprop="author"] [itemprop="alternateName"]').map((meta) => property(meta).replace(/^@?/, "@")),
    ...parts('[data-testid="User-Name"] :is(a, [dir]), a[href]')
      .filter((part) => !part.closest(BODY) && !part.matches('[href*="/status/"], :has([data-testid="socialContext"])'))
      .map((part) => text(withEmoji(part))),
  ].filter(Boolean);
  const isHandle = (label: string): boolean => /^@\w+$/.test(label);
  return { handle: labels.find(isHandle)?.slice(1), name: labels.find((label) => !isHandle(label)) ?? "" };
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

function counts(parts: Parts): Record<string, number | undefined> {
  const count = (button: string, ...actions: string[]): number | undefined => {
    const [labelled] = parts(button);
    if (labelled) return integer(attribute(labelled, "aria-label")) ?? integer(text(labelled));
    const counter = parts('[itemprop="interactionStatistic"]').find((item) =>
      actions.some((action) => one(item, `[content$="${action}"], [href$="${action}"]`)),
    );
    return integer(property(one(counter, '[itemprop="userInteractionCount"]')));
  };
  return {
    replies: count('[data-testid="reply"]', "ReplyAction", "CommentAction"),
    reposts: count('[data-testid="retweet"], [data-testid="unretweet"]', "ShareAction"),
    likes: count('[data-testid="like"], [data-testid="unlike"]', "LikeAction"),
    views: count('a[href$="/analytics"][aria-label]', "ViewAction"),
  };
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

/** X's error notice has no marker of its own: it is a line of text followed by a lone button with an icon and a label. */
function offersRetry(): boolean {
  const buttons = all(
    one(document, '[data-testid="primaryColumn"]', "main") ?? document,
    ':is(button, [role="button"]):not([data-testid])',
  );
  return buttons.some(
    (button) =>
      text(button) &&
      text(button.previousElementSibling) &&
      !button.nextElementSibling &&
      !button.closest('form, nav, header, [role="dialog"]') &&
      !one(button.parentElement, `a, input`),
  );
}
