import { all } from "../../dom.ts";
import { parseJson } from "../../request.ts";

/** Finds the object that has a key, in the data that the page's React apps start from. Its path there keeps changing. */
export function preloaded<Shape>(key: keyof Shape & string): Shape | undefined {
  const find = (data: unknown): Shape | undefined => {
    if (typeof data !== "object" || data === null) return undefined;
    return Reflect.get(data, key) ? (data as Shape) : Object.values(data).values().map(find).find(Boolean);
  };
  const sources = all(document, 'script[data-target$=".embeddedData"]').map((script) => script.textContent);
  return find(sources.filter((source) => source.includes(`"${key}"`)).map(parseJson));
}
