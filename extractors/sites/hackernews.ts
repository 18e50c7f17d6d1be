import { all, attribute, href, html, integer, one, text } from "../dom.ts";
import { facts, missing, type Post, type Site } from "../site.ts";

const PIXELS_PER_LEVEL = 40;

export const hackernews: Site = {
  name: "Hacker News",
  owns: (url) => url.hostname === "news.ycombinator.com",
  claims: (url) => url.pathname === "/item",
  always: () => ({ post: one(document, ".fatitem .score") ? ["author", "time"] : ["time"], items: ["author", "text"] }),

  read(url) {
    const item = one(document, ".fatitem");
    const id = one(item, ".athing[id]")?.id;
    if (!item || (id && id !== url.searchParams.get("id"))) return undefined;
    const replies = all(document, "tr.comtr");
    const counted = all(item, '.subtext a[href^="item"]')
      .map((link) => text(link))
      .find((label) => /comment/.test(label));
    const story = one(item, ".titleline > a", "a.titlelink", "a.storylink");
    const author = text(one(item, ".hnuser"));
    // A comment has a page of its own, which names the story that it is on.
    const parent = one(item, ".onstory a", ".storyon a");
    const link = href(story ?? parent);
    return {
      missing: replies.length === 0 && integer(counted ?? "") ? ["the comments"] : [],
      thread: {
        title: story ? text(story) : parent && `Comment on: ${text(parent)}`,
        facts: facts({ Link: link === url.href ? "" : link }),
        post: {
          author,
          score: integer(text(one(item, ".subtext .score"))),
          time: attribute(one(item, ".age"), "title").split(" ")[0],
          bodyHtml: html(one(item, ".toptext", ".commtext"), ".reply") + pollOptions(item),
        },
        replyKind: "REPLY_KIND_TREE",
        replies: replies.map((row) => readComment(row, author)),
      },
      remainder: { nextUrl: href(one(document, "a.morelink")) },
    };
  },

  // An unknown id is answered with one bare sentence, under status 200.
  obstacle: (url) =>
    url.pathname === "/item" && !one(document.body, ":not(pre)") ? missing(text(document.body)) : undefined,
};

function pollOptions(item: Element): string {
  const options = all(item, "tr.athing:has(> td.comment)");
  return options
    .map((row) => `<p>${html(one(row, "td.comment font"))} (${html(one(row.nextElementSibling, ".score"))})</p>`)
    .join("");
}

function readComment(row: HTMLElement, op: string): Post {
  const author = text(one(row, ".hnuser"));
  const indent = one(row, ".ind");
  return {
    id: row.id,
    author: author || (text(row).includes("[deleted]") ? "[deleted]" : ""),
    op: author !== "" && author === op,
    depth:
      integer(attribute(indent, "indent")) ??
      Math.round(Number(attribute(one(indent, "img"), "width")) / PIXELS_PER_LEVEL),
    bodyHtml: html(one(row, ".commtext", ".comment"), ".reply"),
  };
}
