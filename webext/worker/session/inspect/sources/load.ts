// Gets the map that a script or a style sheet names. The page chooses that address, so little is fetched on its word.
import { fence } from "../../../gate/fence.ts";
import { inlineText, MapProblem, SourceMap } from "./map.ts";

/** Whether the session may read an address, without asking the user. */
export type Permits = (url: string) => Promise<boolean>;

/** A script or a style sheet, as the page has it. */
export interface Generated {
  mapUrl: string;
  /** Where it really came from, whatever it calls itself. For inline or evaluated code, that is its page. */
  home: string;
  /** The SHA-256 of its text, if it is the whole file at `home`. */
  hash?: string;
}

const MAX_BYTES = 32 << 20;
const FETCH_MS = 5000;
const tooLarge = (): MapProblem => new MapProblem(`it is over ${MAX_BYTES >> 20} MB`);

export async function loadMap({ mapUrl, home, hash }: Generated, permits: Permits): Promise<SourceMap> {
  if (/^data:/i.test(mapUrl)) {
    if (mapUrl.length * 0.75 > MAX_BYTES) throw tooLarge();
    return new SourceMap(inlineText(mapUrl), home);
  }
  const url = URL.parse(mapUrl, home);
  if (!url || url.origin !== URL.parse(home)?.origin) throw new MapProblem("it is not on its file's own server");
  const map = new SourceMap(await fetchText(url, permits), url.href);
  // A rebuild puts a new map at the old address, while the page still runs the old code.
  if (hash && hash !== (await hashOf(await fetchText(new URL(home), permits))))
    throw new MapProblem("its file on the server is not what the page loaded, so reload the page");
  return map;
}

export async function hashOf(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Fetches with no cookies and no redirects, and only what the session could read by itself. */
export async function fetchText(url: URL, permits: Permits): Promise<string> {
  if (!/^https?:$/.test(url.protocol) || !(await permits(url.href)))
    throw new MapProblem("this session may not read its address");
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(FETCH_MS)]);
  const read = async (): Promise<string> => {
    const response = await fetch(url, { credentials: "omit", redirect: "manual", cache: "no-store", signal });
    if (response.type === "opaqueredirect") throw new MapProblem("its address redirects");
    if (!response.ok) throw new MapProblem(`the server answered ${response.status}`);
    let [text, bytes] = ["", 0];
    const decoder = new TextDecoder();
    for await (const piece of response.body ?? []) {
      bytes += piece.length;
      if (bytes > MAX_BYTES) throw tooLarge();
      text += decoder.decode(piece, { stream: true });
    }
    return text + decoder.decode();
  };
  try {
    return await fence.withFetch(url, read);
  } catch (error) {
    if (error instanceof MapProblem) throw error;
    throw new MapProblem(signal.aborted ? `it took over ${FETCH_MS / 1000} seconds` : "its server did not answer");
  } finally {
    done.abort();
  }
}
