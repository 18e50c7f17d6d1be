// The one way from a position in what a tab runs to the original file and line.
import { setBounded } from "../../../../policy/bounded.ts";
import type { Process, TabDebugger } from "../../../browser/tab-debugger.ts";
import { sleep } from "../../../browser/wait.ts";
import { type Generated, loadMap, type Permits } from "./load.ts";
import { MapProblem, type Original, type Position, type SourceMap } from "./map.ts";
import { listScripts, type Realm, type Script } from "./scripts.ts";

/** A place in a script, as a stack names it. */
export interface CodePosition extends Position {
  url: string;
  /** Tells apart the versions of one address that hot reloads leave. Without it, those are not mapped. */
  scriptId?: string;
}

interface Declaration {
  name: string;
  at: Position;
  ruleAt: Position;
}

/** With neither field, no map applies. */
export interface Mapped {
  original?: Original;
  /** Why the map that the file names was not used. */
  problem?: string;
}

const MAX_REALMS = 500;
const MAX_SCRIPTS = 300;
const MAX_MAPS = 100;
const MAX_WEIGHT = 128 << 20;
/** How long a map that failed is not asked for again, as a page may log in a loop. */
const RETRY_MS = 2000;
/** Leaves such a page time to run between two lists of its scripts. */
const LIST_GAP_MS = 100;

/** A script without its map's address, which may be megabytes long. */
type Known = Pick<Script, "startLine" | "startColumn" | "hasSourceURL"> & { key: string };

export class SourceMaps {
  readonly #realms = new Map<string, Realm>();
  readonly #scripts = new Map<string, Known>();
  readonly #maps = new Map<string, { map: Promise<SourceMap>; weight: number }>();
  readonly #nextLists = new Map<string, Promise<Script[]>>();
  #lastList: Promise<unknown> = Promise.resolve();

  follow(tab: Pick<TabDebugger, "on">): void {
    tab.on("Runtime.executionContextCreated", ({ context: { id, uniqueId, origin, auxData } }, process) => {
      if (!auxData?.isDefault) return;
      for (const name of [id, auxData.frameId]) {
        const key = `${process.sessionId} ${name}`;
        this.#realms.delete(key);
        setBounded(this.#realms, key, { process, id, uniqueId, origin }, MAX_REALMS);
      }
    });
  }

  /** The latest realm with this context's number or the debugger's id of this frame. */
  realmOf({ sessionId }: Process, contextOrFrame: number | string | undefined): Realm | undefined {
    return this.#realms.get(`${sessionId} ${contextOrFrame}`);
  }

  /** Lists the scripts as they are now. Those who ask while a list is under way share the next. */
  scriptsOf(realm: Realm): Promise<Script[]> {
    const waiting = this.#nextLists.get(realm.uniqueId);
    if (waiting) return waiting;
    const list = this.#lastList.then(() => {
      this.#nextLists.delete(realm.uniqueId);
      return listScripts(realm);
    });
    this.#nextLists.set(realm.uniqueId, list);
    this.#lastList = Promise.allSettled([list]).then(() => sleep(LIST_GAP_MS));
    return list;
  }

  inScript(realm: Realm, at: CodePosition, permits: Permits): Promise<Mapped> {
    return explained(async () => {
      const { script, map } = await this.#scriptAt(realm, at, permits);
      if (!map) return undefined;
      // An inline script's positions count from the top of its page, unless it has named itself.
      const [lines, columns] = script.hasSourceURL ? [0, 0] : [script.startLine, script.startColumn];
      const line = at.line - lines;
      return map.originalOf({ line, column: at.column - (line === 1 ? columns : 0) });
    });
  }

  /** The map of the script that holds the position, if it has one that can be used. Each version has its own. */
  async mapOfScript(realm: Realm, at: CodePosition, permits: Permits): Promise<SourceMap | undefined> {
    return (await this.#scriptAt(realm, at, permits).catch(() => undefined))?.map;
  }

  /** Places a declaration. Its positions count from the start of the sheet's own text. */
  inSheet(
    sheet: Generated & { version: string },
    { name, at, ruleAt }: Declaration,
    permits: Permits,
  ): Promise<Mapped> {
    return explained(async () => {
      const map = await this.#load(`${sheet.version} ${sheet.home}`, sheet, permits);
      // A minifier gives a declaration that it has merged a false place, or none. Its rule's place still holds.
      const line = map.lineFor(at)?.toLowerCase();
      const isThere = line === undefined || line.includes(name.toLowerCase()) || /@(apply|include)\b/.test(line);
      return (isThere ? map.originalOf(at) : undefined) ?? map.originalOf(ruleAt);
    });
  }

  async #scriptAt(realm: Realm, at: CodePosition, permits: Permits): Promise<{ script: Known; map?: SourceMap }> {
    const id = `${realm.uniqueId} ${at.scriptId}`;
    const known = at.scriptId ? this.#scripts.get(id) : undefined;
    const kept = known && this.#maps.get(known.key);
    if (known && (!known.key || kept)) return { script: known, map: await kept?.map };
    const scripts = await this.scriptsOf(realm);
    const script = choose(scripts, realm, at);
    const { sourceMapURL: mapUrl, embedderName = "", hash, startLine = 0, startColumn = 0 } = script ?? {};
    const isFetched = /^https?:/.test(embedderName);
    const home = isFetched ? embedderName : `${realm.origin}/`;
    const key = mapUrl ? `${hash} ${home}` : "";
    const isWholeFile = isFetched && startLine === 0 && startColumn === 0;
    const found = { key, startLine, startColumn, hasSourceURL: script?.hasSourceURL };
    if (at.scriptId && scripts.length > 0) setBounded(this.#scripts, id, found, MAX_SCRIPTS);
    if (!mapUrl) return { script: found };
    return {
      script: found,
      map: await this.#load(key, { mapUrl, home, hash: isWholeFile ? hash : undefined }, permits),
    };
  }

  #load(key: string, file: Generated, permits: Permits): Promise<SourceMap> {
    const kept = this.#maps.get(key);
    if (kept) return kept.map;
    const entry = { map: loadMap(file, permits), weight: 0 };
    setBounded(this.#maps, key, entry, MAX_MAPS);
    entry.map.then(
      ({ weight }) => {
        entry.weight = weight;
        this.#trim(key);
      },
      () => setTimeout(() => this.#maps.get(key) === entry && this.#maps.delete(key), RETRY_MS),
    );
    return entry.map;
  }

  #trim(newest: string): void {
    let total = this.#maps.values().reduce((sum, { weight }) => sum + weight, 0);
    for (const [key, { weight }] of this.#maps) {
      if (total <= MAX_WEIGHT) return;
      if (key !== newest && weight > 0 && this.#maps.delete(key)) total -= weight;
    }
  }
}

async function explained(lookUp: () => Promise<Original | undefined>): Promise<Mapped> {
  try {
    return { original: await lookUp() };
  } catch (error) {
    return { problem: error instanceof MapProblem ? error.message : "it is not a valid source map" };
  }
}

function choose(scripts: Script[], realm: Realm, { url, line, scriptId }: CodePosition): Script | undefined {
  if (scriptId) return scripts.find((script) => script.scriptId === scriptId);
  const named = scripts.filter(
    (script) => script.url === url && (script.hasSourceURL || (script.startLine < line && line <= script.endLine + 1)),
  );
  // Chrome shares a compiled script among documents, and lists it under only one of them.
  const own = named.filter(({ executionContextId }) => executionContextId === realm.id);
  const versions = own.length > 0 ? own : named;
  if (versions.every(({ hash }) => hash === versions[0]?.hash)) return versions[0];
  if (!versions.some(({ sourceMapURL }) => sourceMapURL)) return undefined;
  throw new MapProblem("the page has run several versions of its file, so reload the page");
}
