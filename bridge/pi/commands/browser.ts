import { Fault } from "../../wire/fault.ts";
import { tabwire } from "../program.ts";
import { table } from "../text.ts";
import type { Command } from "./command.ts";
import { describeBrowsers } from "./tabwire.ts";

export const browser: Command = {
  name: "browser",
  description: "Show the browser and the page that this session has open",
  async run(session) {
    return table(await describeBrowsers(session));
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
