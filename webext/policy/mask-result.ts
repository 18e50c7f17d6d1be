// Masks each string of a step's result by what it is and by the site that it came from.
import type { Mask } from "./mask.ts";
import { maskUrl, maskUrlsIn } from "./secret-urls.ts";

/**
 * Never masked: these hold no page text, so a match would be chance. They are base64, ARIA terms and paths.
 */
const VERBATIM = new Set(["pieces", "role", "states", "download.path", "videos"]);
/** A page's own links stay whole, for the agent to follow. */
const PAGE_NODES = new Set(["nodes", "appeared"]);
/** Fields that hold one value, such as a field's or a stored one, which may be a short secret. */
const WHOLE_VALUES = new Set(["content", "selected"]);
const LOGS_AND_NOTES = new Set(["text", "args", "errors", "note", "message", "bodyProblem"]);

interface Sourced {
  url?: string;
  title?: string;
  base64?: boolean;
  requestHeaders?: Record<string, string>;
}

/** The URLs whose secrets apply to a value. A log entry adds its own to the outer ones; a tab has only its own. */
function sourcesOf({ url, title, requestHeaders }: Sourced, outer: string[]): string[] {
  if (typeof url !== "string") return outer;
  if (title !== undefined) return [url];
  return [...outer, url, requestHeaders?.Referer ?? url];
}

/** A described element has its columns by the texts of its cells. Those of a collected list are an array. */
function hasTextForKeys(name: string, value: unknown): value is Record<string, string> {
  return name === "columns" && typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A field named "scriptJson" holds JSON text, and stays valid. */
export function maskResult<T>(result: T, tabUrl: string, maskAt: (urls: string[]) => Mask): T {
  function maskString(text: string, key: string, mask: Mask, isNode: boolean): string {
    if (key === "scriptJson") return mask.json(text);
    if (WHOLE_VALUES.has(key)) return mask.value(text);
    // Chrome gives a page with no title its URL for one, without the scheme.
    const isAddress = (key === "url" && !isNode) || (key === "title" && !/\s/.test(text));
    if (isAddress) return mask.text(maskUrl(text));
    return mask.text(key === "title" || LOGS_AND_NOTES.has(key) ? maskUrlsIn(text) : text);
  }

  function walk(value: unknown, key: string, urls: string[], mask: Mask, isNode: boolean): unknown {
    if (typeof value === "string") return maskString(value, key, mask, isNode);
    if (typeof value !== "object" || value === null || (isNode && mask.isEmpty)) return value;
    if (Array.isArray(value)) return value.map((item) => walk(item, key, urls, mask, isNode));
    const sources = isNode ? urls : sourcesOf(value, urls);
    const own = sources === urls ? mask : maskAt(sources);
    const isVerbatim = (name: string): boolean =>
      VERBATIM.has(name) || VERBATIM.has(`${key}.${name}`) || (name === "responseBody" && !!(value as Sourced).base64);
    const maskMember = (name: string, item: unknown): unknown => {
      if (isVerbatim(name)) return item;
      if (!hasTextForKeys(name, item)) return walk(item, name, sources, own, isNode || PAGE_NODES.has(name));
      return Object.fromEntries(Object.entries(item).map((texts) => texts.map((text) => own.text(text))));
    };
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, maskMember(name, item)]));
  }

  return walk(result, "", [tabUrl], maskAt([tabUrl]), false) as T;
}
