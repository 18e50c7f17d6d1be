import { Fault } from "../../wire/fault.ts";
import { tabwire } from "../program.ts";
import { oneLine, table } from "../text.ts";
import { askVisited } from "../visits.ts";
import type { Command } from "./command.ts";
import { describeBrowsers } from "./tabwire.ts";

interface Tab {
  tabId: string;
  url: string;
  title: string;
  active: boolean;
}

export const browser: Command = {
  name: "browser",
  description: "Show the browser and this session's tabs",
  async run(session) {
    const browsers = table(await describeBrowsers(session));
    const callTool = {
      name: "agent_browser",
      arguments: { args: ["tab", "list", "--json", "--content-boundaries=false"] },
    };
    const answers = await askVisited(session.ctx.sessionManager.getSessionId(), { callTool });
    const tabs: Tab[] = answers.flatMap(({ tool }) => JSON.parse(tool?.text ?? "{}").data?.tabs ?? []);
    if (tabs.length === 0) return `${browsers}\nThis session has no tabs.`;
    return `${browsers}\n${table(tabs.map(({ active, tabId, url, title }) => [active ? "→" : "", tabId, url, oneLine(title)]))}`;
  },
};

export const googleSearchKill: Command = {
  name: "google-search-kill",
  description: "Close tabwire's tabs and stop a browser that it started, never your own",
  async run(session) {
    const { ok, stdout, stderr } = await tabwire(["stop"], { cwd: session.ctx.cwd });
    if (!ok) throw new Fault("no_browser", stderr);
    return stdout;
  },
};
