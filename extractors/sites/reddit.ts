import { absolute, all, attribute, html, integer, one, own, sum, tally, text } from "../dom.ts";
import { challenge, type Fact, facts, loginWall, type Post, type Reading, type Site, unfound } from "../site.ts";

const POST = "shreddit-post";
const OLD_POST = "#siteTable .thing.link:not(.promoted)";
const COMMENT = "shreddit-comment";
const MORE = 'faceplate-partial[src*="more-comments"]';
const OLD_COMMENT = ".thing.comment";
const OLD_MORE = ".thing.morechildren";

export const reddit: Site = {
  name: "Reddit",
  limit: 200,
  timeoutMs: 4000,
  contentRequests: /\/(more-)?comments\/|\/api\/morechildren/,
  owns: (url) => /^((www|old|new|np|sh|m|[a-z]{2})\.)?reddit\.com$/.test(url.hostname),
  claims: (url) => /\/comments\/\w+|^\/r\/\w+\/s\/\w+/.test(url.pathname) && !/\.(json|rss|xml)\/?$/.test(url.pathname),
  always: () => ({ page: ["Subreddit"], post: ["author", "time"], items: ["author"] }),
  read: (url) => readNew(url) ?? readOld(url),

  obstacle(url, waited) {
    if (/^\/(login|account\/login)/.test(url.pathname)) return loginWall();
    if (url.pathname.startsWith("/over18")) return challenge("an age confirmation");
    // The verification page usually passes by itself.
    if (!waited) return undefined;
    if (one(document, 'input[name="js_challenge"]')) return challenge("a verification page");
    return postId(url.pathname) && one(document, POST, OLD_POST, COMMENT) ? unfound() : undefined;
  },

  more({ thread, total }) {
    const press = all(document, `${MORE} button:not([slot="loading"] *), ${OLD_MORE} a`);
    // The new layout fetches its first comments after the post, and its later ones when their place comes into sight.
    const lazy = one(document, `${MORE}[loading="lazy"]`);
    const awaited =
      total && !thread?.replies?.length ? one(document, 'faceplate-partial[src*="/comments/"]') : undefined;
    const scrollPast = lazy ?? awaited;
    return press.length > 0 || scrollPast ? { press, scrollPast, loading: !!awaited } : undefined;
  },
};

function postId(path: string): string | undefined {
  return /\/comments\/(\w+)/.exec(path)?.[1]?.toLowerCase();
}

/** A thread's page also shows other posts, as suggestions. */
function isAskedFor(post: HTMLElement, url: URL): boolean {
  const fullName = /^t3_(\w+)/.exec(attribute(post, "data-fullname") || post.id)?.[1];
  const [id, asked] = [fullName ?? postId(attribute(post, "permalink")), postId(url.pathname)];
  return !id || !asked || id === asked;
}

function readNew(url: URL): Reading | undefined {
  const posts = [...all(document, `${POST}[view-context="CommentsPage"]`), ...all(document, POST)];
  const post = posts.find((each) => isAskedFor(each, url));
  if (!post) return undefined;
  const author = attribute(post, "author");
  const body = one(post, '[slot="text-body"] .md', '[slot="text-body"]', ".md");
  const replies = all(document, COMMENT).map((comment) => readNewComment(comment, author));
  return {
    total: integer(attribute(post, "comment-count")),
    missing: wordless(replies),
    thread: {
      title: attribute(post, "post-title") || text(one(post, '[slot="title"]', "h1")),
      facts: facts({
        Subreddit: attribute(post, "subreddit-prefixed-name"),
        Flair: text(one(post, "shreddit-post-flair")),
        Link: attribute(post, "post-type") === "text" ? "" : absolute(attribute(post, "content-href")),
      }),
      post: {
        author: user(author),
        score: integer(attribute(post, "score")),
        time: attribute(post, "created-timestamp"),
        bodyHtml: html(body, "button"),
        media: gallery(post),
      },
      replyKind: "REPLY_KIND_TREE",
      replies,
    },
  };
}

/** A removed or folded comment has no text, so only a thread where none has any is suspect. */
function wordless(replies: Post[]): string[] {
  return replies.length > 0 && replies.every((reply) => !reply.bodyHtml) ? ["the text of the replies"] : [];
}

function gallery(post: Element): Fact[] {
  return all(post, "gallery-carousel li figure img").map((image) => ({
    name: "Image",
    value: attribute(image, "src") || attribute(image, "data-lazy-src"),
  }));
}

function readNewComment(comment: HTMLElement, op: string): Post {
  const parts = (selector: string): HTMLElement[] => own(comment, COMMENT, selector);
  const author = attribute(comment, "author");
  const stubs = parts(MORE).map((stub) => attribute(one(stub, "faceplate-number"), "number") || text(stub));
  return {
    id: attribute(comment, "thingid"),
    author: user(author),
    op: comment.hasAttribute("is-op") || (author === op && !["", "[deleted]"].includes(author)),
    score: integer(attribute(comment, "score")),
    depth: integer(attribute(comment, "depth")) ?? depthOf(comment, COMMENT),
    bodyHtml: html(parts('[slot="comment"]')[0] ?? parts(".md")[0]),
    unloaded: sum(stubs.map(integer)),
  };
}

function readOld(url: URL): Reading | undefined {
  const post = all(document, OLD_POST).find((each) => isAskedFor(each, url));
  if (!post) return undefined;
  const replies = all(document, `.commentarea ${OLD_COMMENT}`).map(readOldComment);
  return {
    missing: wordless(replies),
    total: integer(attribute(post, "data-comments-count") || text(one(post, "a.comments"))),
    thread: {
      title: text(one(post, "a.title")),
      facts: facts({
        Subreddit: attribute(post, "data-subreddit-prefixed"),
        Flair: text(one(post, ".linkflairlabel")),
        Link: post.matches(".self") ? "" : absolute(attribute(post, "data-url")),
      }),
      post: {
        author: user(attribute(post, "data-author") || oldAuthor(post)),
        score: integer(attribute(post, "data-score") || attribute(one(post, ".score.unvoted"), "title")),
        time: attribute(one(post, "time"), "datetime"),
        bodyHtml: html(one(post, ".usertext-body .md")),
      },
      replyKind: "REPLY_KIND_TREE",
      replies,
    },
  };
}

function readOldComment(comment: HTMLElement): Post {
  const entry = one(comment, ":scope > .entry");
  const label = one(entry, ".score.unvoted");
  const score = tally(attribute(label, "title") || text(label));
  return {
    id: attribute(comment, "data-fullname") || attribute(comment, "data-permalink"),
    author: user(oldAuthor(entry)),
    op: !!one(entry, ".author.submitter"),
    score: typeof score === "number" ? score : undefined,
    depth: depthOf(comment, OLD_COMMENT),
    bodyHtml: html(one(entry, ".usertext-body .md")),
    unloaded: sum(own(comment, OLD_COMMENT, OLD_MORE).map((stub) => integer(text(stub)))),
  };
}

function depthOf(comment: Element, kind: string): number {
  const parent = comment.parentElement?.closest(kind);
  return parent ? depthOf(parent, kind) + 1 : 0;
}

function oldAuthor(entry: Element | undefined): string {
  const tagline = one(entry, ".tagline");
  return text(one(tagline, ".author")) || (text(tagline).includes("[deleted]") ? "[deleted]" : "");
}

function user(name: string): string {
  return name && name !== "[deleted]" ? `u/${name}` : name;
}
