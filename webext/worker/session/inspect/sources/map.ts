// One source map: reading its text, and looking a position up in it.
import { FlattenMap, isIgnored, originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";

/** Both count from 1, as in a stack. */
export interface Position {
  line: number;
  column: number;
}

export interface Original extends Position {
  /** As the project names it, such as src/App.tsx. */
  file: string;
  url: string;
  /** The map marks the file as not the app's own, or it is in node_modules. */
  isLibrary: boolean;
}

/** Why a map that a file names was not used. It ends a sentence, and never quotes the page. */
export class MapProblem extends Error {}

/** Decoded, these take some twenty times the room. */
const MAX_MAPPINGS = 12 << 20;
/** Flattening an index map makes an array for each line before a section. */
const MAX_LINES = 2_000_000;
const MAX_NAME = 500;

interface RawMap {
  mappings?: unknown;
  sections?: { offset: { line: number }; map: RawMap }[];
}

function mappingsLength({ mappings, sections }: RawMap, firstLine: number): number {
  if (!(firstLine <= MAX_LINES)) return Infinity;
  if (sections)
    return sections.reduce((sum, { offset, map }) => sum + mappingsLength(map, firstLine + Number(offset.line)), 0);
  if (typeof mappings !== "string") throw new TypeError("no mappings");
  return mappings.length;
}

export class SourceMap {
  /** Roughly the bytes that it holds once decoded. */
  readonly weight: number;
  readonly #map: TraceMap;
  readonly #base: string;

  /** `base` is what the map's relative names start from. */
  constructor(text: string, base: string) {
    this.#base = base;
    try {
      // The format lets a server put this line first, so that the map cannot be run as a script.
      const raw = JSON.parse(text.replace(/^\)\]\}'.*/, ""));
      const length = mappingsLength(raw, 0);
      if (length > MAX_MAPPINGS) throw new MapProblem("it is too large");
      this.#map = new FlattenMap(raw);
      this.weight = text.length + length * 20;
    } catch (error) {
      throw error instanceof MapProblem ? error : new MapProblem("it is not a valid source map");
    }
  }

  /** Undefined where the map says nothing of that place on that line. */
  originalOf({ line, column }: Position): Original | undefined {
    if (line < 1 || column < 1) return undefined;
    const found = originalPositionFor(this.#map, { line, column: column - 1 });
    if (!found.source || found.source.length > MAX_NAME || found.line < 1) return undefined;
    const named = nameOf(found.source, this.#base);
    const isLibrary = isIgnored(this.#map, found.source) || /(^|\/)node_modules\//.test(named.file);
    return { ...named, line: found.line, column: found.column + 1, isLibrary };
  }

  /** The original file that a compiler knows by this path, which may be longer or shorter than the map's name for it. */
  originalNamed(path: string): { file: string; text: string } | undefined {
    const wanted = `/${path.replaceAll("\\", "/")}`;
    for (const source of this.#map.resolvedSources) {
      const { file } = nameOf(source, this.#base);
      const text = (wanted.endsWith(`/${file}`) || `/${file}`.endsWith(wanted)) && sourceContentFor(this.#map, source);
      if (text) return { file, text };
    }
    return undefined;
  }

  /** The original line for a position, if the map carries its file's text. */
  lineFor({ line, column }: Position): string | undefined {
    const found = originalPositionFor(this.#map, { line, column: column - 1 });
    if (!found.source) return undefined;
    return sourceContentFor(this.#map, found.source)?.split("\n", found.line)[found.line - 1];
  }

  /** The text of the original file whose path ends so, if the map carries it. */
  textOf(path: string): string | undefined {
    const source = this.#map.resolvedSources.find((name) => `/${nameOf(name, this.#base).file}`.endsWith(path));
    return (source && sourceContentFor(this.#map, source)) ?? undefined;
  }
}

/** The file that a server's address stands for. Vite serves those outside its root under /@fs. */
export function fileAt({ pathname }: URL): string {
  const path = pathname.replace(/^\/(@fs(?=\/))?/, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function nameOf(source: string, base: string): { file: string; url: string } {
  // Both are paths on the machine that built it.
  if (/^(\/(?!\/)|[a-z]:[\\/])/i.test(source)) return { file: source, url: source };
  const url = URL.parse(source, base) ?? URL.parse(source);
  if (!url) return { file: source, url: source };
  if (url.protocol === "file:") return { file: `/${fileAt(url)}`, url: url.href };
  const isElsewhere = /^http/.test(url.protocol) && url.origin !== URL.parse(base)?.origin;
  return { file: isElsewhere ? url.href : fileAt(url), url: url.href };
}

/** The text of a map that is written into its own address. */
export function inlineText(dataUrl: string): string {
  const start = dataUrl.indexOf(",") + 1;
  const data = dataUrl.slice(start);
  try {
    if (!/;base64,$/i.test(dataUrl.slice(0, start))) return decodeURIComponent(data);
    const binary = atob(data);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    return new TextDecoder().decode(bytes);
  } catch {
    throw new MapProblem("it is not a valid source map");
  }
}
