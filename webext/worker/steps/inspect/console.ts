// Each tab's console, with uncaught errors and the browser's own complaints among the page's messages.
import type { Protocol } from "devtools-protocol";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { ConsoleEntryJson, ConsoleStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { maskUrl } from "../../../policy/secret-urls.ts";
import { send } from "../../browser/debugger.ts";
import { onEachProcess, onTabEvent, type Process, perTab } from "../../session/events.ts";
import { wasUsers } from "../../session/handover.ts";
import { pagesOfOrigin } from "../../session/inspect/listed-paths.ts";
import type { Step } from "../step.ts";
import { admitPage, cut, keepWatching, omissions, readable } from "./logs.ts";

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

class Journal {
  /** `named` are the addresses in a complaint of the browser, which may be where a private site redirected to. */
  entries: { origin: string; named: string[]; entry: Entry }[] = [];
  dropped = 0;
  /** The origin of each of the page's script contexts, by process and number, and of each process's top frame. */
  readonly origins = new Map<string, string>();
  readonly #newest = new Map<string, number>();
  readonly #known = new Map<string, number>();

  /** Each attach replays the past. Call this before a source may start to. */
  expectReplay(source: string): void {
    this.#known.set(source, this.#newest.get(source) ?? 0);
  }

  add(source: string, origin: string, entry: Entry, named: string[] = []): void {
    if (entry.time <= (this.#known.get(source) ?? 0)) return;
    this.#newest.set(source, Math.max(entry.time, this.#newest.get(source) ?? 0));
    this.entries.push({ origin, named, entry: { ...entry, text: cut(entry.text ?? "", MAX_TEXT) } });
    if (this.entries.length > MAX_ENTRIES && this.entries.shift()) this.dropped++;
  }

  /** Leaves out other extensions' scripts, whose contexts have no origin here. */
  addFromScript({ sessionId }: Process, contextId: number | undefined, entry: Entry): void {
    const origin = this.origins.get(`${sessionId} ${contextId}`);
    if (origin) this.add(origin, origin, entry);
  }
}

const journalOf = perTab(() => new Journal());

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

onTabEvent("Runtime.executionContextCreated", (tab, { context }, { sessionId }) => {
  if (!context.auxData?.isDefault) return;
  const journal = journalOf(tab);
  const top = journal.origins.get(`${sessionId}`);
  // A sandboxed frame has no origin of its own.
  const origin = /^http/.test(context.origin) ? context.origin : top;
  if (!origin) return;
  journal.origins.set(`${sessionId} ${context.id}`, origin).set(`${sessionId}`, top ?? origin);
  journal.expectReplay(origin);
});
onTabEvent("Runtime.executionContextsCleared", (tab, _, { sessionId }) => {
  const { origins } = journalOf(tab);
  for (const key of origins.keys()) if (key.split(" ")[0] === `${sessionId}`) origins.delete(key);
});

onTabEvent("Runtime.consoleAPICalled", (tab, { type, args, timestamp, executionContextId, stackTrace }, process) => {
  if (type === "endGroup" || type === "clear") return;
  const texts = args.map((value) => cut(textOf(value), MAX_TEXT));
  const frames = stackTrace?.callFrames ?? [];
  const calls = frames.slice(0, type === "trace" ? 10 : 0).map(({ functionName, url, lineNumber }) => {
    return `\n    at ${functionName || "<anonymous>"} (${maskUrl(url)}:${lineNumber + 1})`;
  });
  const text =
    (type === "assert" ? "Assertion failed: " : "") + format(texts, args[0]?.type === "string") + calls.join("");
  const entry = { level: LEVELS[type] ?? "log", text, args: texts.slice(0, 10), time: timestamp, ...place(frames[0]) };
  journalOf(tab).addFromScript(process, executionContextId, entry);
});

onTabEvent("Runtime.exceptionThrown", (tab, { timestamp, exceptionDetails: details }, process) => {
  const text = details.exception ? textOf(details.exception) : details.text;
  const entry = { level: "page-error", text, time: timestamp, ...place(details) };
  journalOf(tab).addFromScript(process, details.executionContextId, entry);
});

onTabEvent("Log.entryAdded", (tab, { entry: { source, level, text, timestamp, ...where } }, { sessionId }) => {
  const journal = journalOf(tab);
  const origin = journal.origins.get(`${sessionId}`) ?? URL.parse(where.url ?? "")?.origin;
  if (!origin || source === "violation" || source === "recommendation") return;
  const at = place(where);
  const entry = { level: LEVELS[level] ?? "log", text: source === "network" ? `${text} ${at.url ?? ""}` : text };
  const named = `${text} ${where.url}`.match(/https?:\/\/[^\s'"?#]+/g)?.filter((url) => URL.canParse(url));
  journal.add(sessionId ? `browser ${origin}` : "browser", origin, { ...entry, time: timestamp, ...at }, named);
});

onEachProcess((tab, process) => {
  const journal = journalOf(tab);
  if (!process.sessionId) journal.expectReplay("browser");
  else for (const origin of journal.origins.values()) journal.expectReplay(`browser ${origin}`);
  return send(process, "Log.enable");
});

export async function showConsole(step: Step, { levels, clear }: ConsoleStep): Promise<ActedJson> {
  await admitPage(step);
  // Chrome keeps a page's messages while the debugger is away, but without the contents of their objects.
  keepWatching(step.tab);
  const journal = journalOf(step.tab);
  journal.entries = journal.entries.filter(({ entry }) => !wasUsers(step.tab, entry.time));
  const wanted = journal.entries.filter(({ entry }) => levels.length === 0 || levels.includes(entry.level));
  const shown = await readable(step, wanted, ({ origin, named }) => [...pagesOfOrigin(step.tab, origin), ...named]);
  const note = omissions(journal.dropped, wanted.length - shown.length).join(" ");
  if (clear) {
    journal.entries = journal.entries.filter((held) => !wanted.includes(held));
    journal.dropped = 0;
  }
  return { console: shown.map(({ entry }) => entry).sort((a, b) => a.time - b.time), note };
}
