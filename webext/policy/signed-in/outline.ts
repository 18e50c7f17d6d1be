// What a page says, reduced to what a comparison needs. A service worker has no DOMParser, and words need no tree.

export interface Outline {
  /** The first h1, or else the title. */
  heading: string;
  /** The paragraphs, cells and the like, without the menus, headers and footers around them. */
  blocks: string[];
  isArticle: boolean;
  /** It tells search engines that it is a publication for subscribers. */
  declaresPaywall: boolean;
  asksPassword: boolean;
  offersSignIn: boolean;
  offersSignOut: boolean;
}

const TAG = /<(\/?)([a-z][\w:-]*)[^<>]*>|<!--|<!doctype[^<>]*>/gi;
const UNSEEN = /^(script|style|template|svg)$/;
const PAGE_CHROME = /^(nav|header|footer|aside)$/;
const INLINE = /^(a|abbr|b|code|em|font|i|mark|s|small|span|strong|sub|sup|time|u)$/;
const PAYWALL =
  /isAccessibleForFree\\?["']?\s*(:|content=)\s*\\?["']?false|content_tier["']\s+content=["'](locked|metered)/i;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[\p{L}\p{N}]+/gu;

export function outline(html: string): Outline {
  const blocks: string[] = [];
  const named = { h1: "", title: "" };
  const tags = new RegExp(TAG);
  const openChrome: string[] = [];
  let [block, from] = ["", 0];
  let naming: keyof typeof named | undefined;
  const endBlock = (): void => {
    const line = wordsOf(block).join(" ");
    if (line) blocks.push(line);
    block = "";
  };
  for (let tag = tags.exec(html); tag; tag = tags.exec(html)) {
    const [, closing, spelt] = tag;
    const name = spelt?.toLowerCase() ?? "";
    const text = html.slice(from, tag.index);
    if (naming) named[naming] += text;
    if (openChrome.length === 0 && naming !== "title") block += `${text} `;
    if (!INLINE.test(name)) endBlock();
    if (name === "h1" || name === "title") naming = closing || named[name].trim() ? undefined : name;
    if (PAGE_CHROME.test(name) && !closing) openChrome.push(name);
    // Pages leave a menu unclosed, and it ends with what holds it.
    else if (openChrome.includes(name)) openChrome.length = openChrome.lastIndexOf(name);
    else if (name === "main") openChrome.length = 0;
    if (tag[0] === "<!--" || (UNSEEN.test(name) && !closing && !tag[0].endsWith("/>"))) {
      const end = new RegExp(name ? `</${name}` : "-->", "gi");
      end.lastIndex = tags.lastIndex;
      tags.lastIndex = end.exec(html)?.index ?? html.length;
    }
    from = tags.lastIndex;
  }
  block += html.slice(from);
  endBlock();
  return {
    heading: wordsOf(named.h1.trim() || named.title).join(" "),
    blocks,
    isArticle: /<article[\s>]|og:type["']\s+content=["']article|"(News)?Article"/i.test(html),
    declaresPaywall: PAYWALL.test(html),
    asksPassword: /<input[^<>]*type=["']?password/i.test(html),
    offersSignIn: offers(html, "(sign|log)[-_ ]?in"),
    offersSignOut: offers(html, "(sign|log)[-_ ]?(out|off)"),
  };
}

/** A link, form or button that is labelled so or leads there. Addresses are in English on most sites of any language. */
function offers(html: string, words: string): boolean {
  const target = String.raw`(href|action)=["']?[^"'<>\s]{0,200}\b${words}\b`;
  return new RegExp(String.raw`${target}|>\s{0,80}${words}\s{0,80}<`, "i").test(html);
}

/** The words of text, HTML or JSON. */
export function wordsOf(source: string): string[] {
  const text = source
    .replace(/\\u([\da-f]{4})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\\[nrt]|&#?\w{1,8};/g, " ");
  return text.toLowerCase().match(WORD) ?? [];
}
