import { all, integer, one, precedes, property, text } from "../dom.ts";
import { merge } from "../merge.ts";
import { canScroll } from "../scroll.ts";
import {
  challenge,
  type Fact,
  facts,
  loginWall,
  missing,
  type Post,
  type Reading,
  type Site,
  unfound,
} from "../site.ts";
import { lostCounts } from "./x/counts.ts";
import { POST, partsOf, pathOf, STATUS } from "./x/markup.ts";
import { previewedPost, readPost } from "./x/post.ts";

const CELL = '[data-testid="cellInnerDiv"]';
const ADVERT = '[data-testid="placementTracking"]';
const SIGN_IN = '[data-testid^="login"], a[href$="/login"], a[href*="/flow/login"]';
const USERNAME_FIELD = 'input[autocomplete~="username"]';
// A last hint, for when neither the requests nor the markup tell.
const ERROR_WORDS = /something went wrong|algo sali[oó] mal|etwas ist schiefgelaufen|une erreur s.est produite/i;
const SIGN_IN_WORDS = /\b(log|sign) in\b|iniciar sesi[oó]n|anmelden|se connecter/i;
const MAX_NOTICE = 600;
const PREVIEW_LACKS = ["the replies", "the counts", "any text or media that the post's link preview leaves out"];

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

  always: (url) => ({
    page: isProfile(url) ? ["Followers", "Following"] : [],
    post: ["author", "time", "text"],
    items: ["author", "time", "text"],
  }),

  read(url) {
    const id = STATUS.exec(url.pathname)?.[2];
    const found = articles(id);
    // Adverts are the only posts with neither a time nor an address.
    const posts = found.map(readPost).filter((post) => post.id || post.time);
    if (posts.length === 0) return undefined;
    const reading = id ? conversation(id, posts) : { listing: { ...heading(url), posts } };
    return reading && { ...reading, missing: lostCounts(found.map(partsOf)) };
  },

  obstacle(url, waited) {
    if (/^\/(login|i\/flow\/(login|signup)|i\/jf\/onboarding)/.test(url.pathname)) return loginWall();
    if (url.pathname.startsWith("/account/access")) return challenge("an account check");
    const error = one(document, '[data-testid="error-detail"]');
    if (error) return missing(text(error, "a"));
    const empty = one(document, '[data-testid="emptyState"]');
    if (empty) return { ...missing(text(empty)), listing: heading(url) };
    if (!waited) return undefined;
    const id = STATUS.exec(url.pathname)?.[2];
    const post = id && previewedPost(id);
    if (post) return { thread: { title: titleOf(post), post }, missing: PREVIEW_LACKS };
    // With posts on the page, nothing stands in their place: the layout is new.
    const linked = all(document, 'a[href*="/status/"]').flatMap((link) => STATUS.exec(pathOf(link))?.[2] ?? []);
    if (id && linked.some((other) => other !== id)) return unfound();
    return linked.length > 0 ? undefined : notice();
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

function notice(): Reading | undefined {
  const { innerText } = one(document, '[data-testid="primaryColumn"]', "main") ?? document.body;
  // In a longer text the words are somebody's post, in a layout that the reader can still take.
  if (innerText.length > MAX_NOTICE) return one(document, USERNAME_FIELD) && loginWall();
  // A signed-out visitor sees sign-in links beside any error, so the error is looked for first.
  if (ERROR_WORDS.test(innerText) || offersRetry()) return challenge("an error notice");
  return one(document, SIGN_IN, USERNAME_FIELD) || SIGN_IN_WORDS.test(innerText) ? loginWall() : undefined;
}

function articles(focusId: string | undefined): HTMLElement[] {
  const end = suggestions(focusId);
  return all(timeline(), POST).filter(
    (article) =>
      !article.parentElement?.closest(POST) && !article.closest(`${ADVERT}, aside`) && !(end && precedes(end, article)),
  );
}

/** Finds the heading under a conversation after which X suggests unrelated posts. It has a subtitle; others do not. */
function suggestions(focusId: string | undefined): Element | undefined {
  return focusId ? one(timeline(), `${CELL} ~ ${CELL}:not(:has(article)) h2 + div`) : undefined;
}

// The post that a conversation is about leaves the DOM once its replies are scrolled.
let focus: { post: Post; context: Post[] } | undefined;

function conversation(id: string, posts: Post[]): Reading | undefined {
  if (focus?.post.id !== id) focus = undefined;
  const index = posts.findIndex((post) => post.id === id);
  const shown = posts[index];
  if (shown) focus = { post: shown, context: merge(focus?.context ?? [], posts.slice(0, index)) };
  if (!focus) return undefined;
  const { post, context } = focus;
  const replies = posts
    .slice(index + 1)
    .filter((reply) => reply.id !== id)
    .map((reply) => ({ ...reply, op: !!post.author && reply.author === post.author }));
  const thread = { title: titleOf(post), context, post, replies };
  const count = post.facts?.find((fact) => fact.name === "replies")?.value ?? "";
  // X rounds a count from a thousand up, which is more than a read collects.
  return /\p{L}/u.test(count)
    ? { thread, reason: `not all of the ${count} replies are shown` }
    : { thread, total: integer(count) };
}

function titleOf({ author }: Post): string {
  return author ? `Post by ${author}` : "Post on X";
}

function isProfile({ pathname }: URL): boolean {
  return !FEED.test(pathname) && PROFILE.test(pathname);
}

function heading(url: URL): { title: string; facts: Fact[] } {
  const query = url.searchParams.get("q");
  const title = query ? `Search on X: ${query}` : text(one(document, '[data-testid="UserName"]')) || document.title;
  return { title, facts: isProfile(url) ? profile() : [] };
}

function profile(): Fact[] {
  const marked = (id: string): string => text(one(document, `[data-testid="${id}"]`));
  const declared = (selector: string): string => property(one(document, `[itemprop="mainEntity"] > ${selector}`));
  const inHeader = (selector: string): HTMLElement | undefined =>
    one(timeline(), `${selector}:not(article *, aside *)`);
  const besideIcon = (icon: string): string => text(inHeader(`[data-icon^="icon-${icon}"] + *`));
  const follows = (kind: string): string =>
    all(inHeader(`a[href$="${kind}"]`), "*:not(:has(*))")
      .map((part) => text(part))
      .find((label) => /\p{Nd}/u.test(label)) ?? "";
  // In the classic front end, a profile with no bio has other text that would be taken for one.
  const unmarkedBio = marked("UserName") ? "" : text(inHeader('main div[dir="auto"]'));
  return facts({
    Bio: marked("UserDescription") || declared('[itemprop="description"]') || unmarkedBio,
    Location: marked("UserLocation") || besideIcon("location"),
    Website: marked("UserUrl") || declared('[itemprop="sameAs"]') || besideIcon("link"),
    Followers: follows("followers"),
    Following: follows("/following"),
  });
}

/** The classic error notice has no marker: it is a line of text followed by a lone button with an icon and a label. */
function offersRetry(): boolean {
  const buttons = all(
    one(document, '[data-testid="primaryColumn"]'),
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
