// tabwire's Pi extension. The tools live in the host; this side carries calls to it and shows the results.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Fault } from "../wire/fault.ts";
import { browse } from "./commands/browse.ts";
import { browser, googleSearchKill } from "./commands/browser.ts";
import { register } from "./commands/command.ts";
import { searchDebug, searchInfo, searchStatus, searchTest } from "./commands/search.ts";
import { tabwireCommand } from "./commands/tabwire.ts";
import { Picks } from "./picks.ts";
import { Session } from "./session.ts";
import { Toolbox } from "./tools.ts";
import { endVisits } from "./visits.ts";

export default function tabwire(pi: ExtensionAPI): void {
  let current: Session | undefined;
  let picks: Picks | undefined;
  const session = (): Session => {
    if (!current) throw new Fault("internal", "Pi has not started a session.");
    return current;
  };
  const toolbox = new Toolbox(pi, session);

  let configured: Promise<void> | undefined;
  const configure = async (started: Session): Promise<void> => {
    await started.loadSettings().catch((error) => started.tell(`tabwire: ${Fault.from(error).message}`, "warning"));
    if (started.isClosed) return;
    toolbox.switchTo(started.settings.toolSets ?? []);
    // Only in a terminal can Pi tell what its editor holds, and so add to it.
    if (started.ctx.mode === "tui") picks = new Picks(started);
  };

  pi.on("session_start", (_event, ctx) => {
    current = new Session(pi, ctx);
    toolbox.switchTo([]);
    // The settings come from running the binary. The first prompt or command waits for that, and Pi's start does not.
    configured = configure(current);
  });
  pi.on("input", () => {
    picks?.comeFirst();
    return configured;
  });
  pi.on("before_agent_start", () => configured);
  pi.on("model_select", () => current?.refreshFooter());
  pi.on("session_shutdown", async ({ reason }) => {
    picks?.close();
    current?.close();
    if (reason === "quit") await endVisits();
  });

  const commands = [browse, browser, googleSearchKill, searchInfo, searchTest, searchDebug, searchStatus];
  for (const command of [tabwireCommand(toolbox), ...commands]) {
    register(pi, command, async () => configured?.then(session) ?? session());
  }
}
