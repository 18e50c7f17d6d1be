import { all, attribute, href, html, integer, one, parseHtml, sum, tag, text } from "../dom.ts";
import { parseJson, request } from "../request.ts";
import { facts, loginWall, type Post, type Reading, type Site } from "../site.ts";

const THREAD = /^\/[^/]+\/[^/]+\/(issues|pull)\/\d+\/?$/;
const FILE = /^\/([^/]+\/[^/]+)\/blob\/(.+)$/;
const REPOSITORY = /^\/([^/]+\/[^/]+)(\/tree\/.+|\/)?$/;
// GitHub's own pages look like owner/repository too.
const NOT_OWNERS =
  /^\/(about|account|advisories|apps|codespaces|collections|contact|copilot|customer-stories|education|enterprises?|events|features|issues|login|marketplace|new|notifications|orgs|pricing|pulls|readme|resources|security|sessions|settings|site|solutions|sponsors|stars|topics|trending|users)\//;

// Issues are drawn by React and marked with data-testid. Pull requests, and older issues, use classes.
const COMMENT = '[data-testid="issue-body"], .react-issue-comment, .timeline-comment, .review-comment';
const COMMENT_BODY =
  '[data-testid="markdown-body"], .comment-body:not(.js-preview-body), .markdown-body:not(.js-preview-body)';
const AUTHOR = '[data-testid="issue-body-header-author"], [data-testid="avatar-link"], a.author';
const COMMIT = '.TimelineItem code a.markdown-title[href*="/commits/"]';
const REVIEW_THREAD = ".js-resolvable-timeline-thread-container, .review-thread-component";
const LOAD_MORE = 'button[data-testid*="load-more"], button.ajax-pagination-btn';
const CLUTTER = "a.anchor, clipboard-copy, .zeroclipboard-container, .js-suggested-changes-template";
const DIFF_LINES_SHOWN = 4;

interface Writing {
  databaseId?: number;
  author?: { login: string } | null;
  createdAt?: string;
  bodyHTML?: string;
}

interface Timeline {
  edges?: { node?: Writing }[];
  pageInfo?: { hasNextPage?: boolean };
}

interface Issue extends Writing {
  frontTimelineItems: Timeline;
  backTimelineItems?: Timeline;
}

export const github: Site = {
  name: "GitHub",
  limit: 200,
  timeoutMs: 3000,
  drawnByScript: true,
  owns: (url) => /^(www\.)?github\.com$/.test(url.hostname),
  claims: ({ pathname, searchParams }) =>
    !NOT_OWNERS.test(pathname) &&
    !searchParams.has("raw") &&
    [THREAD, FILE, REPOSITORY].some((kind) => kind.test(pathname)),

  read({ pathname }) {
    if (THREAD.test(pathname)) return readThread();
    const [, repository, path] = FILE.exec(pathname) ?? [];
    return repository && path ? readFile(repository, path) : readRepository(pathname);
  },

  obstacle: (url) => (/^\/(login|session|orgs\/[^/]+\/sso)/.test(url.pathname) ? loginWall() : undefined),

  more({ thread }) {
    if (!thread) return undefined;
    const press = all(document, LOAD_MORE);
    const drawn = press.length > 0 || one(document, '.react-issue-comment, [data-testid^="timeline-row"]');
    const loading = !drawn && preloaded<Issue>("frontTimelineItems")?.frontTimelineItems.pageInfo?.hasNextPage;
    return press.length > 0 || loading ? { press, loading } : undefined;
  },
};

function readThread(): Reading | undefined {
  const title = text(one(document, '[data-testid="issue-title"]', ".js-issue-title", "h1 .markdown-title"));
  const comments = all(document, COMMENT).filter((comment) => one(comment, AUTHOR) && !one(comment, COMMENT));
  const [post, ...replies] = comments.length > 1 ? comments.map(readComment) : withPreloaded(comments.map(readComment));
  if (!title || !post) return undefined;
  const [base, head] = all(document, ".commit-ref").map((ref) => text(ref));
  const labels = all(document, '[data-testid="issue-labels"] a, .js-issue-labels a').map((label) =>
    text(label, ".sr-only"),
  );
  const commits = all(document, COMMIT).map((commit) => text(commit));
  const hidden = sum(
    all(document, LOAD_MORE).map((button) => integer(text(button.matches("form *") ? button.parentElement : button))),
  );
  return {
    thread: {
      title,
      facts: facts({
        State: text(one(document, '[data-testid="header-state"]', ".State", '[class*="StateLabel"]')),
        Branch: base && head && `${head} into ${base}`,
        Labels: [...new Set(labels)].join(", "),
        Commits: commits.join("; "),
      }),
      post,
      replies: replies
        .filter((reply) => reply.bodyHtml || reply.bodyMarkdown)
        .map((reply) => ({ ...reply, op: reply.author === post.author })),
    },
    remainder: { count: hidden, cutoff: one(document, LOAD_MORE) ? "CUTOFF_STALLED" : undefined },
  };
}

/** The server sends an issue's comments as data, and the page draws them some time after it has loaded. */
function withPreloaded([drawn]: Post[]): Post[] {
  const issue = preloaded<Issue>("frontTimelineItems");
  const comments = [issue?.frontTimelineItems, issue?.backTimelineItems]
    .flatMap((timeline) => timeline?.edges ?? [])
    .flatMap(({ node }) => (node?.bodyHTML ? [fromData(node)] : []));
  const post = drawn ?? (issue && fromData(issue));
  return post ? [post, ...comments] : [];
}

function fromData({ databaseId, author, createdAt, bodyHTML = "" }: Writing): Post {
  const bodyHtml = html(parseHtml(bodyHTML).body, CLUTTER);
  return { id: `issuecomment-${databaseId}`, author: author?.login ?? "ghost", time: createdAt, bodyHtml };
}

function readComment(comment: HTMLElement): Post {
  const body = one(comment, COMMENT_BODY);
  const review = comment.closest(REVIEW_THREAD);
  const opensReview = one(review, COMMENT) === comment;
  const reactions = all(comment, 'button.js-reaction-group-button, [role="toolbar"] button[role="switch"]');
  return {
    id: comment.id || one(comment, '[id^="issuecomment-"]')?.id || comment.closest("[id]")?.id,
    author: text(one(comment, AUTHOR)),
    time: attribute(one(comment, "relative-time"), "datetime"),
    facts: facts({
      role: text(one(comment, '[data-testid="comment-author-association"]', ".tooltipped .Label")),
      file: text(one(review, "summary a", ".file-header a")),
      reactions: reactions.map((reaction) => text(reaction)).join(" "),
    }),
    bodyHtml: (opensReview ? diffExcerpt(review) : "") + html(body, CLUTTER),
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

function readRepository(pathname: string): Reading | undefined {
  const readme =
    one(document, "article.markdown-body", "#readme") ??
    one(parseHtml(preloaded<{ richText: string }>("richText")?.richText ?? ""), "article");
  const entries = all(document, '.react-directory-row a.Link--primary, .js-navigation-item [role="rowheader"] a');
  if (!readme && entries.length === 0) return undefined;
  const about = one(document, ".BorderGrid-cell");
  const counter = (id: string): number | undefined => integer(attribute(one(document, id), "title"));
  const names = entries.map((entry) => text(entry) + (href(entry).includes("/tree/") ? "/" : ""));
  return {
    article: {
      title: readable(pathname.replace(/^\/|\/$/g, "")),
      facts: facts({
        Description: text(one(about, "p.f4")),
        Website: href(one(about, 'a[role="link"]')),
        Topics: all(about, "a.topic-tag")
          .map((topic) => text(topic))
          .join(", "),
        License: text(one(about, "a:has(.octicon-law)")),
        Stars: counter("#repo-stars-counter-star"),
        Forks: counter("#repo-network-counter"),
        Files: [...new Set(names)].join(", "),
      }),
      bodyHtml: html(readme, CLUTTER),
    },
  };
}

async function readFile(repository: string, path: string): Promise<Reading | undefined> {
  const raw = `${location.origin}/${repository}/raw/${path}`;
  const title = readable(`${repository}/${path}`);
  const language = /\.(\w+)$/.exec(path)?.[1];
  const file = preloaded<{ rawLines: string[]; truncated?: boolean }>("rawLines");
  if (file && !file.truncated) return { article: { title, language, source: file.rawLines.join("\n") } };

  // The page holds no source for a file that it renders, such as Markdown, or for a long one.
  const reply = await request(raw);
  const type = reply?.headers.get("content-type") ?? "";
  if (reply && /^text\/|json|xml/.test(type)) return { article: { title, language, source: await reply.text() } };
  if (reply) return { article: { title, facts: facts({ Type: type, Raw: raw }) }, reason: "the file is not text" };
  const shown = document.querySelector<HTMLTextAreaElement>("#read-only-cursor-text-area")?.value;
  return shown ? { article: { title, language, source: shown } } : undefined;
}

/** Finds the object that has a key, in the data that the page's React apps start from. Its path there keeps changing. */
function preloaded<Shape>(key: keyof Shape & string): Shape | undefined {
  const find = (data: unknown): Shape | undefined => {
    if (typeof data !== "object" || data === null) return undefined;
    return Reflect.get(data, key) ? (data as Shape) : Object.values(data).values().map(find).find(Boolean);
  };
  const sources = all(document, 'script[data-target$=".embeddedData"]').map((script) => script.textContent);
  return find(sources.filter((source) => source.includes(`"${key}"`)).map(parseJson));
}

/** Decodes a path as far as it is valid, where decodeURIComponent would throw. */
function readable(path: string): string {
  return new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get("path") ?? path;
}
