// One tab's console, with uncaught errors and the browser's own complaints among the page's messages.

import type { Protocol } from "devtools-protocol";
import type { ConsoleEntryJson } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { maskUrl } from "../../../policy/secret-urls.ts";
import type { Process, TabDebugger } from "../../browser/tab-debugger.ts";
import { cut } from "./cut.ts";
import { textOf, type Value } from "./logged-value.ts";

type Entry = Omit<ConsoleEntryJson, "time"> & { level: string; time: number };

/** What a script's message was made of. */
export interface ScriptCall {
  process: Process;
  contextId: number | undefined;
  /** Innermost first. */
  frames: Protocol.Runtime.CallFrame[];
  values: Value[];
  /** Makes the message of a text for each value. */
  word(texts: string[]): Pick<Entry, "text" | "args">;
}

export interface Held {
  origin: string;
  /** The URLs in a browser message. They must be readable too, as a private site may have redirected to them. */
  named: string[];
  entry: Entry;
  call?: ScriptCall;
}

const MAX_FRAMES = 10;
const MAX_ENTRIES = 1000;
const MAX_TEXT = 4000;
const LEVELS: Record<string, string> = {
  warning: "warn",
  error: "error",
  assert: "error",
  info: "info",
  debug: "debug",
  verbose: "debug",
  trace: "trace",
};

export class ConsoleLog {
  entries: Held[] = [];
  onAdded: ((held: Held) => void) | undefined;
  dropped = 0;
  /** The origin of each of the page's script contexts, by process and number, and of each process's top frame. */
  readonly #origins = new Map<string, string>();
  readonly #newest = new Map<string, number>();
  readonly #known = new Map<string, number>();

  follow(tab: Pick<TabDebugger, "on">): void {
    tab.on("Runtime.executionContextCreated", ({ context }, { sessionId }) => {
      if (!context.auxData?.isDefault) return;
      const top = this.#origins.get(`${sessionId}`);
      // A sandboxed frame has no origin of its own.
      const origin = /^http/.test(context.origin) ? context.origin : top;
      if (!origin) return;
      this.#origins.set(`${sessionId} ${context.id}`, origin).set(`${sessionId}`, top ?? origin);
      this.#expectReplay(origin);
    });
    tab.on("Runtime.executionContextsCleared", (_, { sessionId }) => {
      const origins = this.#origins;
      for (const key of origins.keys()) if (key.split(" ")[0] === `${sessionId}`) origins.delete(key);
    });

    tab.on("Runtime.consoleAPICalled", ({ type, args, timestamp, executionContextId, stackTrace }, process) => {
      if (type === "endGroup" || type === "clear") return;
      const frames = stackTrace?.callFrames.slice(0, MAX_FRAMES) ?? [];
      const calls = (type === "trace" ? frames : []).map(({ functionName, url, lineNumber, columnNumber }) => {
        return `\n    at ${functionName || "<anonymous>"} (${url}:${lineNumber + 1}:${columnNumber + 1})`;
      });
      const word = wording(type === "assert" ? "Assertion failed: " : "", args[0]?.type === "string", calls.join(""));
      const entry = { level: LEVELS[type] ?? "log", time: timestamp, ...place(frames[0]) };
      this.#addFromScript(entry, { process, contextId: executionContextId, frames, values: [...args], word });
    });

    tab.on("Runtime.exceptionThrown", ({ timestamp, exceptionDetails: details }, process) => {
      const { exception, text, stackTrace, lineNumber, columnNumber, url = "", scriptId = "" } = details;
      const frames = stackTrace?.callFrames.slice(0, MAX_FRAMES) ?? [];
      if (frames.length === 0) frames.push({ functionName: "", url, scriptId, lineNumber, columnNumber });
      const values: Value[] = [exception ?? { type: "string", value: text }];
      const entry = { level: "page-error", time: timestamp, ...place(details) };
      this.#addFromScript(entry, { process, contextId: details.executionContextId, frames, values, word: wordPlainly });
    });

    tab.on("Log.entryAdded", ({ entry: { source, level, text, timestamp, ...where } }, { sessionId }) => {
      const origin = this.#origins.get(`${sessionId}`) ?? URL.parse(where.url ?? "")?.origin;
      if (!origin || source === "violation" || source === "recommendation") return;
      const at = place(where);
      const entry = { level: LEVELS[level] ?? "log", text: source === "network" ? `${text} ${at.url ?? ""}` : text };
      const named = `${text} ${where.url}`.match(/https?:\/\/[^\s'"?#]+/g)?.filter((url) => URL.canParse(url));
      this.#add(sessionId ? `browser ${origin}` : "browser", origin, { ...entry, time: timestamp, ...at }, named);
    });
  }

  /** Call before Log.enable, which replays the browser's own messages. */
  expectBrowserReplay({ sessionId }: Process): void {
    if (!sessionId) this.#expectReplay("browser");
    else for (const origin of this.#origins.values()) this.#expectReplay(`browser ${origin}`);
  }

  /** Chrome replays old messages after each attach. From now on, those that we have from this source are skipped. */
  #expectReplay(source: string): void {
    this.#known.set(source, this.#newest.get(source) ?? 0);
  }

  #add(source: string, origin: string, entry: Entry, named: string[] = [], call?: ScriptCall): void {
    if (entry.time <= (this.#known.get(source) ?? 0)) return;
    this.#newest.set(source, Math.max(entry.time, this.#newest.get(source) ?? 0));
    const held = {
      origin,
      named,
      call,
      entry: { ...entry, ...(call?.word(call.values.map(textOf)) ?? wordPlainly([entry.text ?? ""])) },
    };
    this.entries.push(held);
    this.onAdded?.(held);
    if (this.entries.length > MAX_ENTRIES && this.entries.shift()) this.dropped++;
  }

  /** Leaves out other extensions' scripts, whose contexts have no origin here. */
  #addFromScript(entry: Entry, call: ScriptCall): void {
    const origin = this.#origins.get(`${call.process.sessionId} ${call.contextId}`);
    if (origin) this.#add(origin, origin, entry, [], call);
  }
}

function wording(start: string, isTemplate: boolean, end: string): ScriptCall["word"] {
  return (whole) => {
    const texts = whole.map((text) => cut(text, MAX_TEXT));
    return { text: cut(start + format(texts, isTemplate) + end, MAX_TEXT), args: texts.slice(0, 10) };
  };
}

function wordPlainly([text = ""]: string[]): Pick<Entry, "text"> {
  return { text: cut(text, MAX_TEXT) };
}

/** Fills in %s and its kind. The styles of %c are dropped. */
function format([first = "", ...rest]: string[], isTemplate: boolean): string {
  const fill = (mark: string): string => {
    const value = rest.shift();
    return value === undefined ? mark : mark === "%c" ? "" : value;
  };
  return [isTemplate ? first.replace(/%[sdifoOc]/g, fill) : first, ...rest].join(" ");
}

function place(
  at: { url?: string; lineNumber?: number; columnNumber?: number } | undefined,
): Pick<Entry, "url" | "line" | "column"> {
  if (!at?.url) return {};
  const { url, lineNumber = -1, columnNumber = -1 } = at;
  return { url: cut(maskUrl(url), 500), line: lineNumber + 1, column: columnNumber + 1 };
}
