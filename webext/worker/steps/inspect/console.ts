// The step that shows a tab's console.
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { ConsoleStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { abortable, within } from "../../browser/wait.ts";
import { wasUsers } from "../../session/handover.ts";
import type { Step } from "../step.ts";
import { admitPage, omissions, readable } from "./logs.ts";
import { mapProblems } from "./sources.ts";

const DETAIL_MS = 12_000;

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
  const { consoleDetails } = step.tab.inspectors;
  const located = Promise.all(shown.map((held) => consoleDetails.locate(held, (url) => step.permits(url))));
  // A page that a dialog blocks answers nothing.
  const isWhole = await abortable(within(step.tab.monitor.dialog ? 0 : DETAIL_MS, located), step.signal);
  const detailed = shown.toSorted((a, b) => a.entry.time - b.entry.time).map((held) => consoleDetails.shown(held));
  const note = [
    ...omissions(log.dropped, wanted.length - shown.length),
    ...mapProblems(detailed.flatMap(({ mapped }) => mapped)),
    ...(isWhole ? [] : ["The page has not answered yet, so some positions may be in generated code."]),
  ].join(" ");
  if (clear) {
    log.entries = log.entries.filter((held) => !wanted.includes(held));
    log.dropped = 0;
  }
  return { console: detailed.map(({ entry }) => entry), note };
}
