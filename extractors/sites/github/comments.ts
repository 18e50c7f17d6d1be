import { all, attribute, one, precedes, tag, text } from "../../dom.ts";
import { facts, type Post } from "../../site.ts";
import { written } from "./markdown.ts";

// Issues are drawn by React and marked with data-testid. Pull requests, and older issues, use classes.
const COMMENT = '[data-testid="issue-body"], .react-issue-comment, .timeline-comment, .review-comment';
const COMMENT_BODY =
  '[data-testid="markdown-body"], .comment-body:not(.js-preview-body), .markdown-body:not(.js-preview-body)';
const AUTHOR = '[data-testid="issue-body-header-author"], [data-testid="avatar-link"], a.author';
const REVIEW_THREAD = ".js-resolvable-timeline-thread-container, .review-thread-component";
// Whatever its marks, a comment has a time that links to it, and rendered Markdown after that.
const PERMALINK = 'a:is([href*="#issue-"], [href*="#issuecomment-"], [href*="#discussion_r"]):has(relative-time)';
const RENDERED = ':is(p, ul, ol, h1, h2, h3, h4)[dir="auto"], pre';
const PROFILE_PATH = /^(https:\/\/github\.com)?\/(apps\/)?[\w-]+$/;
const DIFF_LINES_SHOWN = 4;

/** Returns the opening post and the comments, in the page's order. */
export function findComments(): HTMLElement[] {
  const marked = all(document, COMMENT).filter((comment) => one(comment, AUTHOR, PERMALINK) && !one(comment, COMMENT));
  const unmarked = all(document, PERMALINK)
    .filter((link) => !marked.some((comment) => comment.contains(link)))
    .flatMap((link) => commentAround(link) ?? [])
    .filter((found) => !marked.some((comment) => found.contains(comment)));
  return [...new Set([...marked, ...unmarked])].sort((a, b) => (precedes(a, b) ? -1 : 1));
}

function commentAround(link: HTMLElement): HTMLElement | undefined {
  for (let around = link.parentElement; around; around = around.parentElement) {
    if (all(around, PERMALINK).some((other) => anchorOf(other) !== anchorOf(link))) return undefined;
    if (one(around, COMMENT_BODY, RENDERED)) return around;
  }
  return undefined;
}

function anchorOf(link: Element | undefined): string {
  return attribute(link, "href").split("#")[1] ?? "";
}

export function isReply(comment: HTMLElement): boolean {
  const name = anchorOf(one(comment, PERMALINK)) || idOf(comment);
  return (
    /^(issuecomment-|discussion_r|pullrequestreview-)/.test(name) ||
    comment.matches(".react-issue-comment, .review-comment")
  );
}

function idOf(comment: HTMLElement): string {
  return (
    comment.id ||
    one(comment, '[id^="issuecomment-"]')?.id ||
    anchorOf(one(comment, PERMALINK)) ||
    comment.closest("[id]")?.id ||
    ""
  );
}

function authorOf(comment: HTMLElement): string {
  const time = one(comment, PERMALINK);
  const named = all(comment, "a").filter(
    (link) => time && precedes(link, time) && PROFILE_PATH.test(attribute(link, "href")),
  );
  return [...all(comment, AUTHOR), ...named].map((link) => text(link)).find(Boolean) ?? "";
}

export function readComment(comment: HTMLElement): Post {
  const body =
    one(comment, COMMENT_BODY, "task-lists") ??
    one(comment, RENDERED)?.closest("div:not(:has(> pre:first-child))") ??
    undefined;
  const review = comment.closest(REVIEW_THREAD);
  const opensReview = one(review, COMMENT) === comment;
  const reactions = all(comment, 'button.js-reaction-group-button, [role="toolbar"] button[role="switch"]');
  return {
    id: idOf(comment),
    author: authorOf(comment),
    time: attribute(one(comment, "relative-time"), "datetime"),
    facts: facts({
      role: text(one(comment, '[data-testid="comment-author-association"]', ".tooltipped .Label")),
      file: text(one(review, "summary a", ".file-header a")),
      reactions: reactions.map((reaction) => text(reaction)).join(" "),
    }),
    bodyHtml: (opensReview ? diffExcerpt(review) : "") + written(body),
    // A comment that is open for editing has only its source.
    bodyMarkdown: body ? undefined : comment.querySelector("textarea")?.value,
  };
}

/** Returns the lines of code that a review comment is about. */
function diffExcerpt(review: Element | null): string {
  const lines = all(review, ".blob-code-inner:not(.comment-body *)").slice(-DIFF_LINES_SHOWN);
  const marked = lines.map((line) => (line.getAttribute("data-code-marker") ?? "") + line.textContent);
  return marked.length > 0 ? tag("pre", marked.join("\n")) : "";
}
