// The step that shows a tab's console.
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { ConsoleStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { wasUsers } from "../../session/handover.ts";
import type { Step } from "../step.ts";
import { admitPage, omissions, readable } from "./logs.ts";

export async function showConsole(step: Step, { levels, clear }: ConsoleStep): Promise<ActedJson> {
  await admitPage(step);
  // Chrome keeps a page's messages while the debugger is away, but without the contents of their objects.
  step.tab.inspectors.keepWatching();
  const log = step.tab.inspectors.console;
  log.entries = log.entries.filter(({ entry }) => !wasUsers(step.tab, entry.time));
  const wanted = log.entries.filter(({ entry }) => levels.length === 0 || levels.includes(entry.level));
  const shown = await readable(step, wanted, ({ origin, named }) => [
    ...step.tab.inspectors.listedPaths.pagesOf(origin),
    ...named,
  ]);
  const note = omissions(log.dropped, wanted.length - shown.length).join(" ");
  if (clear) {
    log.entries = log.entries.filter((held) => !wanted.includes(held));
    log.dropped = 0;
  }
  return { console: shown.map(({ entry }) => entry).sort((a, b) => a.time - b.time), note };
}
