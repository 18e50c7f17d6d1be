import { all, attribute, href, html, integer, one, property, text } from "../dom.ts";
import { challenge, facts, type Post, type Site, under } from "../site.ts";

const DOMAINS = [
  "stackoverflow.com",
  "stackexchange.com",
  "serverfault.com",
  "superuser.com",
  "askubuntu.com",
  "mathoverflow.net",
  "stackapps.com",
];
const COMMENT = 'li.comment, [itemprop="comment"]';

export const stackexchange: Site = {
  name: "Stack Exchange",
  owns: (url) => under(url, ...DOMAINS) && !/^(api|chat|data)\./.test(url.hostname),
  claims: (url) => /^\/(questions|q|a)\/\d+/.test(url.pathname),
  always: () => ({ page: ["Tags"], post: ["author", "score", "text"], items: ["author", "score", "text"] }),

  read() {
    const question = one(document, "#question", ".question[data-questionid]");
    if (!question || !body(question)) return undefined;
    const post = readPost(question);
    const tags = new Set(all(question, ".post-taglist .post-tag, .post-taglist .s-tag").map((tag) => text(tag)));
    const notice = one(question, ".js-post-notice");
    return {
      total: integer(attribute(one(document, "[data-answercount]"), "data-answercount")),
      thread: {
        title: text(one(document, "#question-header h1", "h1")),
        facts: facts({ Tags: [...tags].join(", "), Notice: text(notice, "hr ~ *, .s-btn") }),
        post,
        replyKind: "REPLY_KIND_ANSWERS",
        replies: all(document, ".answer").map((answer) => {
          const id = attribute(answer, "data-answerid");
          const accepted = answer.matches('.accepted-answer, [itemprop="acceptedAnswer"]');
          const reply = readPost(answer);
          return {
            ...reply,
            id,
            accepted,
            op: !!one(answer, ".post-signature.owner"),
            url: id && `${location.origin}/a/${id}`,
          };
        }),
      },
      remainder: { nextUrl: href(one(document, '#answers a[rel="next"]')) },
    };
  },

  obstacle: (url) => (url.pathname.startsWith("/nocaptcha") ? challenge("a captcha") : undefined),
};

function body(post: Element): Element | undefined {
  return one(post, ".js-post-body", ".post-text", '[itemprop="text"]');
}

function readPost(post: HTMLElement): Post {
  // An editor's signature comes before the author's.
  const signature = all(post, ".post-signature").at(-1);
  const details = all(signature, ".user-details, .s-user-card--info").at(-1);
  const votes = one(post, ".js-vote-count", '[itemprop="upvoteCount"]');
  return {
    author: text(one(details, '[itemprop="name"]', 'a[href*="/users/"]') ?? details, ".-flair"),
    score: integer(attribute(votes, "data-value") || attribute(post, "data-score") || text(votes)),
    time: attribute(one(signature, ".relativetime"), "title") || property(one(post, '[itemprop="dateCreated"]')),
    bodyHtml: html(body(post), ".js-post-notice, .snippet-result, .snippet-ctas, .js-copy-button"),
    comments: all(post, COMMENT)
      .filter((comment) => !comment.parentElement?.closest("li.comment"))
      .map(readComment),
    unloaded: integer(attribute(one(post, "[data-remaining-comments-count]"), "data-remaining-comments-count")),
  };
}

function readComment(comment: HTMLElement): Post {
  const author = one(
    comment,
    ".comment-user",
    '[itemprop="author"] [itemprop="name"]',
    'a[href*="/users/"]:not(:has(img))',
  );
  return {
    author: property(author),
    op: author?.matches(".owner"),
    score: integer(attribute(comment, "data-comment-score") || text(one(comment, ".comment-score"))) || undefined,
    bodyHtml: html(one(comment, ".comment-copy", '[itemprop="text"]')),
  };
}
