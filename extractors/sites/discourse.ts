import { all, attribute, href, html, integer, one, parseHtml, property, text } from "../dom.ts";
import { requestJson } from "../request.ts";
import { facts, loginWall, type Post, type Reading, type Site } from "../site.ts";

// A forum may live in a subfolder. The slug is optional, and a post number may follow the topic's id.
const TOPIC = /^(.*?)\/t\/(?:(?!\d+(?:\/|$))[^/]+\/)?(\d+)(?:\/(?:\d+|last))?\/?$/;
const POSTS_PER_REQUEST = 50;
const LOADING_MS = 10_000;
const SMALL_ACTION = 3;
const LIKE = 2;
const CLUTTER = ".lightbox .meta, a.anchor, img.avatar, .codeblock-button-wrapper, .quote-controls";

interface ApiPost {
  id: number;
  username: string;
  created_at: string;
  cooked: string;
  post_number: number;
  post_type: number;
  reply_to_post_number: number | null;
  accepted_answer?: boolean;
  actions_summary?: { id: number; count?: number }[];
}

interface ApiTopic {
  title: string;
  tags?: (string | { name: string })[];
  posts_count?: number;
  /** A topic of 10,000 posts or more has no stream. */
  post_stream?: { posts: ApiPost[]; stream?: number[] };
}

export const discourse: Site = {
  name: "Discourse",
  limit: 200,
  timeoutMs: 3000,
  drawnByScript: true,
  owns: (url) => TOPIC.test(url.pathname),
  claims: () => true,
  recognises: () =>
    !!one(
      document,
      'meta[name="generator"][content^="Discourse"], #data-discourse-setup, meta[name="discourse_theme_id"]',
    ),
  always: () => ({ post: ["author", "time", "text"], items: ["author", "time"] }),
  // The page shows twenty posts at a time, so its own API is quicker and surer than scrolling.
  read: async (url, limit) => (await readApi(url, limit)) ?? readPage(document) ?? readNoscript(),
  obstacle: (_, waited) => (waited && one(document, "body.login-page, .login-welcome") ? loginWall() : undefined),
};

let apiFailed = false;

async function readApi(url: URL, limit: number): Promise<Reading | undefined> {
  if (apiFailed) return undefined;
  const [, folder, id] = TOPIC.exec(url.pathname) ?? [];
  const base = `${url.origin}${folder}/t/${id}`;
  const topic = await requestJson<ApiTopic>(`${base}.json`);
  apiFailed = !topic?.post_stream;
  if (!topic?.post_stream) return undefined;

  const { posts, stream } = topic.post_stream;
  const wanted = stream?.slice(posts.length, limit + 1) ?? [];
  const deadline = Date.now() + LOADING_MS;
  while (wanted.length > 0 && Date.now() < deadline) {
    const query = wanted.slice(0, POSTS_PER_REQUEST).map((post) => `post_ids[]=${post}`);
    const batch = await requestJson<ApiTopic>(`${base}/posts.json?${query.join("&")}`);
    if (!batch?.post_stream) break;
    posts.push(...batch.post_stream.posts);
    wanted.splice(0, POSTS_PER_REQUEST);
  }

  const [post, ...replies] = posts.filter((each) => each.post_type !== SMALL_ACTION).map(fromApi);
  const tags = topic.tags?.map((tag) => (typeof tag === "string" ? tag : tag.name));
  const count = (stream?.length ?? topic.posts_count ?? 0) - posts.length;
  const cutoff = wanted.length > 0 ? "CUTOFF_STALLED" : "CUTOFF_ITEM_LIMIT";
  return {
    thread: { title: topic.title, facts: facts({ Tags: tags?.join(", ") }), post, replies: markOp(post, replies) },
    remainder: count > 0 ? { count, cutoff: stream && cutoff } : undefined,
  };
}

function fromApi(post: ApiPost): Post {
  return {
    id: String(post.id),
    author: post.username,
    time: post.created_at,
    accepted: post.accepted_answer,
    facts: facts({
      post: post.post_number,
      "reply to": post.reply_to_post_number ?? undefined,
      likes: post.actions_summary?.find((action) => action.id === LIKE)?.count,
    }),
    bodyHtml: cooked(parseHtml(post.cooked).body),
  };
}

/** Reads the posts that the app has drawn, or the plain version that Discourse gives to crawlers. */
function readPage(page: Document): Reading | undefined {
  const posts = all(page, ".topic-post:has(.cooked), .crawler-post:has(.post)").map(fromPage);
  if (posts.length === 0) return undefined;
  // A page that opens in the middle of a topic starts with a reply.
  const post = /^post_(?!1$)\d+$/.test(posts[0]?.id ?? "") ? undefined : posts[0];
  const replies = posts.filter((each) => each !== post);
  const title = text(one(page, "#topic-title .fancy-title", "#topic-title h1", "h1")) || document.title;
  const position = text(one(page, ".timeline-replies")).split("/")[1];
  return {
    thread: { title, post, replies: markOp(post, replies) },
    total: position ? (integer(position) ?? 1) - 1 : undefined,
    remainder: { nextUrl: href(one(page, 'a[rel="next"]')) },
  };
}

function readNoscript(): Reading | undefined {
  return readPage(
    parseHtml(
      all(document, "noscript")
        .map((fallback) => fallback.textContent)
        .join(""),
    ),
  );
}

function fromPage(post: HTMLElement): Post {
  const millis = integer(attribute(one(post, ".post-date [data-time]"), "data-time"));
  const likes = one(post, '[itemprop="userInteractionCount"]', ".like-count", ".reactions-counter");
  return {
    id: post.id || attribute(one(post, "article"), "id"),
    author:
      attribute(one(post, ".names [data-user-card]"), "data-user-card") ||
      text(one(post, '.creator [itemprop="name"]', ".username")),
    time: millis ? new Date(millis).toISOString() : property(one(post, "time")),
    accepted: post.matches('[itemprop="acceptedAnswer"]') || !!one(post, ".accepted-text"),
    facts: facts({ likes: integer(property(likes)) || undefined }),
    bodyHtml: cooked(one(post, ".cooked", ".post")),
  };
}

function cooked(body: Element | undefined): string {
  const copy = parseHtml(html(body, CLUTTER)).body;
  for (const emoji of all(copy, "img.emoji")) emoji.replaceWith(attribute(emoji, "alt"));
  return copy.innerHTML;
}

function markOp(first: Post | undefined, replies: Post[]): Post[] {
  return replies.map((reply) => ({ ...reply, op: !!first?.author && reply.author === first.author }));
}
