import { Fault } from "../../wire/fault.ts";
import type { Session } from "../session.ts";
import { oneLine, seconds, table } from "../text.ts";
import type { Command } from "./command.ts";
import { describeBrowsers } from "./tabwire.ts";

const SEARCH = { name: "search_web", readOnly: true };

export const searchInfo: Command = {
  name: "free-search-info",
  description: "Show the browser, engine and mode that a search would use",
  async run(session) {
    await session.loadSettings();
    const { settings } = session;
    return table([
      ...(await describeBrowsers(session)),
      ["Mode", settings.browser ?? ""],
      ["Engine", settings["search.preferred"] || "the first that answers"],
      ["Executable", settings.executable || "the first Chrome or Chromium found"],
    ]);
  },
};

export const searchTest: Command = {
  name: "free-search-test",
  description: "Run a search from end to end",
  run: (session, words) => search(session, "free-search-test", words, {}),
};

export const searchDebug: Command = {
  name: "free-search-debug",
  description: "Run a search and show each attempt",
  run: (session, words) => search(session, "free-search-debug", words, { debug: true }),
};

async function search(session: Session, command: string, words: string[], options: object): Promise<string> {
  if (words.length === 0) throw new Fault("bad_input", `Usage: /${command} QUERY`);
  const started = Date.now();
  const input = { query: words.join(" "), ...options };
  const { text } = await session.footer.during("searching", () => session.callTool(SEARCH, input));
  return `${text}\nTook ${seconds(Date.now() - started)}.`;
}

export const searchStatus: Command = {
  name: "free-search-status",
  description: "Show each search engine's health, latency and cooldown",
  async run(session) {
    const hosts = await session.runningHosts();
    const ours = hosts.filter(({ socket }) => !session.host || socket === session.host.socket);
    const engines = ours.flatMap((host) => host.engines ?? []);
    if (engines.length === 0) return "No search has been made since the browser connected.";
    const rows = engines.map(({ engine = "", successes = 0, failures = 0, latencyMs, cooldownMs, lastError = "" }) => [
      engine,
      String(successes),
      String(failures),
      latencyMs ? `${latencyMs} ms` : "-",
      cooldownMs ? `${Math.ceil(cooldownMs / 1000)} s` : "-",
      oneLine(lastError),
    ]);
    return table([["Engine", "OK", "Failed", "Latency", "Cooldown", "Last error"], ...rows]);
  },
};
