// One tab's console, with uncaught errors and the browser's own complaints among the page's messages.

import type { Protocol } from "devtools-protocol";
import type { ConsoleEntryJson } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { maskUrl } from "../../../policy/secret-urls.ts";
import type { Process, TabDebugger } from "../../browser/tab-debugger.ts";
import { cut } from "./cut.ts";

type Value = Protocol.Runtime.RemoteObject;
type Entry = Omit<ConsoleEntryJson, "time"> & { level: string; time: number };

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
  /**
   * `named` holds the URLs in a browser message. They must be readable too, as a private site may have redirected to
   * them.
   */
  entries: { origin: string; named: string[]; entry: Entry }[] = [];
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
      const texts = args.map((value) => cut(textOf(value), MAX_TEXT));
      const frames = stackTrace?.callFrames ?? [];
      const calls = frames.slice(0, type === "trace" ? 10 : 0).map(({ functionName, url, lineNumber }) => {
        return `\n    at ${functionName || "<anonymous>"} (${maskUrl(url)}:${lineNumber + 1})`;
      });
      const text =
        (type === "assert" ? "Assertion failed: " : "") + format(texts, args[0]?.type === "string") + calls.join("");
      const entry = {
        level: LEVELS[type] ?? "log",
        text,
        args: texts.slice(0, 10),
        time: timestamp,
        ...place(frames[0]),
      };
      this.#addFromScript(process, executionContextId, entry);
    });

    tab.on("Runtime.exceptionThrown", ({ timestamp, exceptionDetails: details }, process) => {
      const text = details.exception ? textOf(details.exception) : details.text;
      const entry = { level: "page-error", text, time: timestamp, ...place(details) };
      this.#addFromScript(process, details.executionContextId, entry);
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

  #add(source: string, origin: string, entry: Entry, named: string[] = []): void {
    if (entry.time <= (this.#known.get(source) ?? 0)) return;
    this.#newest.set(source, Math.max(entry.time, this.#newest.get(source) ?? 0));
    this.entries.push({ origin, named, entry: { ...entry, text: cut(entry.text ?? "", MAX_TEXT) } });
    if (this.entries.length > MAX_ENTRIES && this.entries.shift()) this.dropped++;
  }

  /** Leaves out other extensions' scripts, whose contexts have no origin here. */
  #addFromScript({ sessionId }: Process, contextId: number | undefined, entry: Entry): void {
    const origin = this.#origins.get(`${sessionId} ${contextId}`);
    if (origin) this.#add(origin, origin, entry);
  }
}

function previewText({
  subtype,
  description = "",
  properties,
  entries,
  overflow,
}: Protocol.Runtime.ObjectPreview): string {
  const shown = ({ type, value = type }: { type: string; value?: string }): string =>
    type === "string" ? JSON.stringify(value) : value;
  const isList = subtype === "array" || subtype === "typedarray";
  const items = entries
    ? entries.map(({ key, value }) => [key?.description, value.description].filter(Boolean).join(" => "))
    : properties.map((property) => (isList ? shown(property) : `${property.name}: ${shown(property)}`));
  const body = [...items, ...(overflow ? ["…"] : [])].join(", ");
  return isList ? `[${body}]` : `${description === "Object" ? "" : `${description} `}{${body}}`;
}

function textOf({ type, subtype, value, description, preview }: Value): string {
  if (preview && !/^(error|node|date|regexp)$/.test(subtype ?? "")) return previewText(preview);
  return description ?? (type === "undefined" ? type : String(value));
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
