// A field that vanishes when a site changes its markup must not look like one that the page never had.
import type { Always, Fact, Post, Reading } from "./site.ts";

/** Names the fields that the site's records always have and that this one lacks. */
export function gaps(reading: Reading, always: Always): string[] {
  const { article, thread, listing, product, transcript } = reading;
  const record = article ?? thread ?? listing ?? product ?? transcript;
  if (!record) return [];
  const items = thread?.replies ?? listing?.posts ?? listing?.entries ?? product?.reviews ?? [];
  const kind = thread ? "replies" : product ? "reviews" : "items";
  return [
    ...lacked(record, ["title", ...(always.page ?? [])]).map((field) => `the ${field} field`),
    ...(thread ? postGaps(thread.post, always.post ?? []) : []),
    ...(always.items ?? []).flatMap((field) => {
      const count = items.filter((item) => !has(item, field)).length;
      return count > 0 ? [`the ${field} in ${count} of ${items.length} ${kind}`] : [];
    }),
  ];
}

function postGaps(post: Post | undefined, fields: string[]): string[] {
  return post ? lacked(post, fields).map((field) => `the post's ${field}`) : ["the opening post"];
}

interface Part {
  title?: string;
  facts?: Fact[];
}

function lacked(part: Part, fields: string[]): string[] {
  return fields.filter((field) => !has(part, field));
}

function has(part: Part, field: string): boolean {
  if (field === "text") return hasContent(part);
  const value: unknown = Reflect.get(part, field) ?? part.facts?.find((fact) => fact.name === field)?.value;
  return value !== undefined && value !== "";
}

/** A picture or a quotation may be all that a post has to say. */
function hasContent({ bodyHtml, bodyMarkdown, media, quoted }: Post): boolean {
  return !!(bodyHtml?.trim() || bodyMarkdown || media?.length || quoted);
}
