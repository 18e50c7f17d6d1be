import { absolute, all, attribute, html, integer, one, own, sum, text } from "../dom.ts";
import { challenge, type Fact, facts, loginWall, type Post, type Reading, type Site } from "../site.ts";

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
  read: () => readNew() ?? readOld(),

  obstacle(url, waited) {
    if (/^\/(login|account\/login)/.test(url.pathname)) return loginWall();
    if (url.pathname.startsWith("/over18")) return challenge("an age confirmation");
    // The verification page usually passes by itself.
    return waited && one(document, 'input[name="js_challenge"]') ? challenge("a verification page") : undefined;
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

function readNew(): Reading | undefined {
  const post = one(document, 'shreddit-post[view-context="CommentsPage"]', "shreddit-post");
  if (!post) return undefined;
  const author = attribute(post, "author");
  const body = one(post, '[slot="text-body"] .md', '[slot="text-body"]', ".md");
  return {
    total: integer(attribute(post, "comment-count")),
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
      replies: all(document, COMMENT).map((comment) => readNewComment(comment, author)),
    },
  };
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
    op: comment.hasAttribute("is-op") || (author === op && author !== "[deleted]"),
    score: integer(attribute(comment, "score")),
    depth: integer(attribute(comment, "depth")) ?? depthOf(comment, COMMENT),
    bodyHtml: html(parts('[slot="comment"]')[0] ?? parts(".md")[0]),
    unloaded: sum(stubs.map(integer)),
  };
}

function readOld(): Reading | undefined {
  const post = one(document, "#siteTable .thing.link:not(.promoted)");
  if (!post) return undefined;
  return {
    total: integer(attribute(post, "data-comments-count") || text(one(post, "a.comments"))),
    thread: {
      title: text(one(post, "a.title")),
      facts: facts({
        Subreddit: attribute(post, "data-subreddit-prefixed"),
        Flair: text(one(post, ".linkflairlabel")),
        Link: post.matches(".self") ? "" : absolute(attribute(post, "data-url")),
      }),
      post: {
        author: user(attribute(post, "data-author") || text(one(post, ".tagline .author"))),
        score: integer(attribute(post, "data-score") || attribute(one(post, ".score.unvoted"), "title")),
        time: attribute(one(post, "time"), "datetime"),
        bodyHtml: html(one(post, ".usertext-body .md")),
      },
      replyKind: "REPLY_KIND_TREE",
      replies: all(document, `.commentarea ${OLD_COMMENT}`).map(readOldComment),
    },
  };
}

function readOldComment(comment: HTMLElement): Post {
  const entry = one(comment, ":scope > .entry");
  const score = one(entry, ".score.unvoted");
  return {
    id: attribute(comment, "data-fullname") || attribute(comment, "data-permalink"),
    author: user(text(one(entry, ".tagline .author"))),
    op: !!one(entry, ".author.submitter"),
    score: integer(attribute(score, "title") || text(score)),
    depth: depthOf(comment, OLD_COMMENT),
    bodyHtml: html(one(entry, ".usertext-body .md")),
    unloaded: sum(own(comment, OLD_COMMENT, OLD_MORE).map((stub) => integer(text(stub)))),
  };
}

function depthOf(comment: Element, kind: string): number {
  const parent = comment.parentElement?.closest(kind);
  return parent ? depthOf(parent, kind) + 1 : 0;
}

function user(name: string): string {
  return name && name !== "[deleted]" ? `u/${name}` : "[deleted]";
}
