import { all, attribute, integer, one, parseHtml, precedes, sum, text } from "../../dom.ts";
import { facts, type More, type Post, type Reading } from "../../site.ts";
import { findComments, isReply, readComment } from "./comments.ts";
import { preloaded } from "./embedded.ts";
import { written } from "./markdown.ts";

const STATE =
  '[data-testid="header-state"], .State, [data-status^="pull"], [data-status^="issue"], [data-status="draft"], [class*="StateLabel"]';
const COMMIT = 'code > a[href*="/pull/"][href*="/commits/"]';
const LOAD_MORE = 'button[data-testid*="load-more"], button.ajax-pagination-btn';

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

interface Subject {
  number?: number;
  title?: string;
  state?: string;
}

interface Issue extends Subject, Writing {
  frontTimelineItems: Timeline;
  backTimelineItems?: Timeline;
}

interface PullRequest extends Subject {
  baseBranch?: string;
  headBranch: string;
}

export function readThread(number: number): Reading | undefined {
  // The data stays behind when the page's scripts go on to another thread.
  const current = <T extends Subject>(data?: T): T | undefined =>
    (data?.number ?? number) === number ? data : undefined;
  const issue = current(preloaded<Issue>("frontTimelineItems"));
  const pull = current(preloaded<PullRequest>("headBranch"));
  const comments = findComments();
  const { post, replies } = conversation(comments, issue);
  if (!post && replies.length === 0) return undefined;

  // Further down, states and branches belong to events and to other threads.
  const inHeader = (selector: string): HTMLElement[] =>
    all(document, selector).filter((part) => !comments[0] || precedes(part, comments[0]));
  const heading = inHeader("h1:not(dialog *)").at(-1);
  const title = one(document, '[data-testid="issue-title"]', ".js-issue-title", "h1 .markdown-title");
  const refs = inHeader(".commit-ref");
  const branches =
    refs.length > 0 ? refs : inHeader('a[href*="/tree/"]').filter((link) => heading && precedes(heading, link));
  const [base = pull?.baseBranch, head = pull?.headBranch] =
    branches.length > 1 ? branches.map((ref) => text(ref)) : [];
  const labels = all(document, '[data-testid="issue-labels"] a, .js-issue-labels a').map((label) =>
    text(label, ".sr-only"),
  );
  const commits = all(document, COMMIT)
    .map((commit) => text(commit))
    .filter((label) => !/^[\da-f]{7,40}$|^$/.test(label));
  const hidden = sum(
    all(document, LOAD_MORE).map((button) => integer(text(button.matches("form *") ? button.parentElement : button))),
  );
  return {
    thread: {
      title: text(title) || (issue ?? pull)?.title || /^(.+?)\s*#\d+$/.exec(text(heading))?.[1],
      facts: facts({
        State: text(inHeader(STATE)[0]) || (issue ?? pull)?.state?.toLowerCase(),
        Branch: base && head && `${head} into ${base}`,
        Labels: [...new Set(labels)].join(", "),
        Commits: commits.join("; "),
      }),
      post,
      replies: replies.map((reply) => ({ ...reply, op: !!post?.author && reply.author === post.author })),
    },
    reason: foldedComments(),
    remainder: { count: hidden, cutoff: one(document, LOAD_MORE) ? "CUTOFF_STALLED" : undefined },
  };
}

/** A resolved review thread names its comments, and fetches them only when it is opened. */
function foldedComments(): string | undefined {
  const ids = all(document, "[data-hidden-comment-ids]")
    .filter((thread) => !one(thread, LOAD_MORE))
    .flatMap((thread) => attribute(thread, "data-hidden-comment-ids").match(/\d+/g) ?? []);
  const { size } = new Set(ids.filter((id) => !one(document, `#discussion_r${id}, #r${id}`)));
  if (size === 0) return undefined;
  return `${size} ${size === 1 ? "comment is" : "comments are"} not shown: open the folded review threads in the page to read them`;
}

export function moreComments(): More | undefined {
  const press = all(document, LOAD_MORE);
  const drawn = press.length > 0 || one(document, '.react-issue-comment, [data-testid^="timeline-row"]');
  const loading = !drawn && preloaded<Issue>("frontTimelineItems")?.frontTimelineItems.pageInfo?.hasNextPage;
  return press.length > 0 || loading ? { press, loading } : undefined;
}

/** The server sends an issue's comments as data, and the page draws them some time after it has loaded. */
function conversation(comments: HTMLElement[], issue: Issue | undefined): { post?: Post; replies: Post[] } {
  const opening = comments[0] && !isReply(comments[0]) ? comments[0] : undefined;
  // A review may have a verdict and no words. A comment always has some, so one without is kept to be reported.
  const drawn = comments
    .filter((comment) => comment !== opening)
    .map(readComment)
    .filter((reply) => reply.bodyHtml || reply.bodyMarkdown || reply.id?.startsWith("issuecomment-"));
  const sent = [issue?.frontTimelineItems, issue?.backTimelineItems]
    .flatMap((timeline) => timeline?.edges ?? [])
    .flatMap(({ node }) => (node?.bodyHTML ? [fromData(node)] : []));
  return { post: opening ? readComment(opening) : issue && fromData(issue), replies: drawn.length > 0 ? drawn : sent };
}

function fromData({ databaseId, author, createdAt, bodyHTML = "" }: Writing): Post {
  const bodyHtml = written(parseHtml(bodyHTML).body);
  return { id: `issuecomment-${databaseId}`, author: author?.login ?? "ghost", time: createdAt, bodyHtml };
}
