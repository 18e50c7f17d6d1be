import { Fault } from "../../wire/fault.ts";
import { tabwire } from "../program.ts";
import { oneLine, table } from "../text.ts";
import type { Command } from "./command.ts";
import { describeBrowsers } from "./tabwire.ts";

const LOOK = { name: "agent_browser", readOnly: true };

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
    const open = session.host ? [session.host] : await session.runningHosts();
    if (open.length !== 1 || open[0]?.kind === "none") return browsers;
    const { text = "{}" } = await session.callTool(LOOK, { args: ["tab", "list", "--json"] });
    const tabs: Tab[] = JSON.parse(text).data.tabs ?? [];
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
