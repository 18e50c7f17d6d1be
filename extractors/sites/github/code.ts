import { all, attribute, href, integer, one, parseHtml, text } from "../../dom.ts";
import { request } from "../../request.ts";
import { type Fact, facts, type Reading } from "../../site.ts";
import { preloaded } from "./embedded.ts";
import { written } from "./markdown.ts";

const ENTRY = `.react-directory-row a.Link--primary, .js-navigation-item [role="rowheader"] a,
  td a[title][aria-label]:is([href*="/tree/"], [href*="/blob/"]):not(article *)`;

interface About {
  description?: string;
  stargazerCount?: number;
  topics?: { name?: string }[];
}

interface TreeItem {
  name: string;
  contentType: string;
}

interface Tree {
  items?: TreeItem[];
  totalCount?: number;
}

export function readRepository(pathname: string): Reading | undefined {
  const readme =
    one(document, "article.markdown-body", "#readme", 'article[itemprop="text"]', 'article:has([dir="auto"])') ??
    one(parseHtml(preloaded<{ richText: string }>("richText")?.richText ?? ""), "article");
  // GitHub lists a thousand entries at most.
  const { items = [], totalCount = 0 } = preloaded<{ tree: Tree }>("tree")?.tree ?? {};
  const names = fileNames(items);
  if (!readme && names.length === 0) return undefined;
  const hasReadme = names.some((name) => /^readme\.(md|markdown|rst)$/i.test(name));
  return {
    article: {
      title: readable(pathname.replace(/^\/|\/$/g, "")),
      facts: [...about(), ...facts({ Files: names.join(", ") })],
      bodyHtml: written(readme),
    },
    missing: hasReadme && !readme ? ["the README"] : [],
    reason:
      totalCount > names.length ? `only ${names.length} of the folder's ${totalCount} entries are listed` : undefined,
  };
}

function fileNames(items: TreeItem[]): string[] {
  const drawn = all(document, ENTRY).map((entry) => text(entry) + (href(entry).includes("/tree/") ? "/" : ""));
  const distinct = [...new Set(drawn)];
  if (distinct.length >= items.length) return distinct;
  return items.map(({ name, contentType }) => name + (contentType === "directory" ? "/" : ""));
}

/** The sidebar's class names are generated, so it is found by its heading, which GitHub does not translate. */
function about(): Fact[] {
  const heading = all(document, "h2:not(article *)").findLast((each) => text(each) === "About");
  const sidebar = heading?.parentElement ?? one(document, ".BorderGrid-cell");
  const data = preloaded<{ sidebarAbout: About }>("sidebarAbout")?.sidebarAbout;
  const exact = (id: string): number | undefined => integer(attribute(one(document, id), "title"));
  const rounded = (unit: RegExp): string =>
    text(all(sidebar, "strong").find((number) => unit.test(text(number.parentElement))));
  const topics = all(sidebar, 'a.topic-tag, a[href^="/topics/"]').map((topic) => text(topic));
  const links = all(sidebar, "a:not(p *)");
  const license = links.find((link) => /#.+-\d+-ov-file$|\/(licen[cs]e|copying)[^/]*$/i.test(href(link)));
  return facts({
    Description: text(one(sidebar, ":scope > p", "p.f4")) || data?.description || undefined,
    Website:
      links.map(href).find((link) => link && !link.startsWith(`${location.origin}/`)) ??
      href(one(sidebar, 'a[role="link"]')),
    Topics: topics.join(", ") || data?.topics?.map((topic) => topic.name).join(", "),
    License: text(license).replace(/^(view )?license$/i, "not one that GitHub names"),
    Stars: exact("#repo-stars-counter-star") ?? data?.stargazerCount ?? rounded(/stars?$/),
    Forks: exact("#repo-network-counter") ?? rounded(/forks?$/),
  });
}

export async function readFile(repository: string, path: string): Promise<Reading | undefined> {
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

/** Decodes a path as far as it is valid, where decodeURIComponent would throw. */
function readable(path: string): string {
  return new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get("path") ?? path;
}
