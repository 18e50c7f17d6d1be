// What a console message needs from the page afterwards: the insides of its objects, and its original positions.
import type { Protocol } from "devtools-protocol";
import type { ConsoleEntryJson } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { send } from "../../browser/debugger.ts";
import { within } from "../../browser/wait.ts";
import type { Held, ScriptCall } from "./console-log.ts";
import { hasMore, Opener } from "./logged-value.ts";
import type { Permits } from "./sources/load.ts";
import type { Realm } from "./sources/scripts.ts";
import type { CodePosition, Mapped, SourceMaps } from "./sources/source-maps.ts";
import { framesIn, withPlaces } from "./sources/stack.ts";

/** Past this many waiting, a flood's messages keep their previews. */
const MAX_WAITING = 300;
const OPEN_MS = 5000;
/** How far down a stack to look for the app's own code. */
const MAX_CALLERS = 10;
const MAX_POSITIONS = 60;

interface Detail {
  realm: Realm;
  opened?: Promise<unknown>;
  /** Frames whose script is known for sure. */
  frames: CodePosition[];
  mapped: Map<string, Mapped>;
}

const keyOf = ({ url, line, column }: CodePosition): string => `${url}:${line}:${column}`;

function positionsOf(frames: Protocol.Runtime.CallFrame[] = []): CodePosition[] {
  return frames.slice(0, MAX_CALLERS).map(({ url, lineNumber, columnNumber, scriptId }) => ({
    url,
    line: lineNumber + 1,
    column: columnNumber + 1,
    scriptId,
  }));
}

export class ConsoleDetails {
  readonly #maps: SourceMaps;
  readonly #details = new WeakMap<Held, Detail>();
  #turn: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(maps: SourceMaps) {
    this.#maps = maps;
  }

  /** Opens its objects at once, before the page changes them much. Returns its origin, if it is a script's message. */
  note(held: Held): string | undefined {
    const { call } = held;
    const realm = call && this.#maps.realmOf(call.process, call.contextId);
    // Taken out, as a logged string may be megabytes long.
    const values = call?.values.splice(0) ?? [];
    if (!call || !realm) return undefined;
    const detail: Detail = { realm, frames: positionsOf(call.frames), mapped: new Map() };
    this.#details.set(held, detail);
    if (this.#waiting < MAX_WAITING && values.some((value) => hasMore(value) || value.subtype === "error")) {
      this.#waiting++;
      this.#turn = this.#turn
        .then(() => within(OPEN_MS, open(held, call, values, detail)))
        .catch(() => undefined)
        .finally(() => this.#waiting--);
      detail.opened = this.#turn;
    }
    return realm.origin;
  }

  /** Looks up the positions that have no answer yet. */
  async locate(held: Held, permits: Permits): Promise<void> {
    const detail = this.#details.get(held);
    if (!detail) return;
    const { realm, frames, mapped } = detail;
    const lookUp = async (at: CodePosition): Promise<void> => {
      const key = keyOf(at);
      const before = mapped.get(key);
      if (before && !before.problem) return;
      const found = await this.#maps.inScript(realm, frames.find((frame) => keyOf(frame) === key) ?? at, permits);
      if (found.original || !mapped.get(key)?.original) mapped.set(key, found);
    };
    const callers = async (): Promise<void> => {
      for (const at of positionsOf(held.call?.frames)) {
        await lookUp(at);
        if (!mapped.get(keyOf(at))?.original?.isLibrary) return;
      }
    };
    const stacks = async (): Promise<unknown> => {
      await detail.opened;
      const inText = framesIn(held.entry.text ?? "").slice(0, MAX_POSITIONS);
      return Promise.all(inText.map(lookUp));
    };
    await Promise.all([callers(), stacks()]);
  }

  /** The entry with what is known by now, and the answers behind it. */
  shown(held: Held): { entry: ConsoleEntryJson; mapped: Mapped[] } {
    const { entry, call } = held;
    const mapped = this.#details.get(held)?.mapped;
    if (!mapped) return { entry, mapped: [] };
    const originalOf = (at: CodePosition): Mapped["original"] => mapped.get(keyOf(at))?.original;
    const rewrite = (text: string): string => withPlaces(text, framesIn(text).map(originalOf));
    const texts = { text: rewrite(entry.text ?? ""), args: entry.args?.map(rewrite) };
    // A library's logger or warning is placed where the app called it. An error stays where it was thrown.
    const callers = positionsOf(call?.frames).slice(0, entry.level === "page-error" ? 1 : undefined);
    const own = callers.find((at) => !originalOf(at)?.isLibrary);
    const at = own && originalOf(own) ? own : callers[0];
    const original = at && originalOf(at);
    if (!original) return { entry: { ...entry, ...texts }, mapped: [...mapped.values()] };
    const { file, url, line, column } = original;
    const generated = { url: at.url, line: at.line, column: at.column };
    return { entry: { ...entry, ...texts, file, url, line, column, generated }, mapped: [...mapped.values()] };
  }
}

async function open(held: Held, call: ScriptCall, values: ScriptCall["values"], { frames }: Detail): Promise<void> {
  const opener = new Opener(call.process);
  // The text of an error's stack names addresses. Its details name the very scripts.
  const errors = values.filter(({ subtype }) => subtype === "error").slice(0, 3);
  const asked = errors.map(async ({ objectId: errorObjectId = "" }) => {
    const { exceptionDetails } = await send(call.process, "Runtime.getExceptionDetails", { errorObjectId });
    frames.push(...positionsOf(exceptionDetails?.stackTrace?.callFrames));
  });
  const [texts] = await Promise.all([
    Promise.all(values.map((value) => opener.text(value))),
    Promise.allSettled(asked),
  ]);
  Object.assign(held.entry, call.word(texts));
}
