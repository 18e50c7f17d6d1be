// The status line and, under it, the notice that says what is wrong and how to mend it.

import type { Connection } from "../../state/commands.ts";
import { settings } from "../../state/settings.ts";
import { button, byId, type Child, draw, every, h, showFailure } from "./dom.ts";
import { worker } from "./worker.ts";

const CHECK_MS = 2000;

/** Chrome's messages for a failed connection, and what to do about each. */
const FIXES: [RegExp, string, string][] = [
  [/not found/i, "This browser cannot find the tabwire program. Register it from a terminal:", "tabwire install"],
  [
    /forbidden/i,
    "This browser refuses to start the tabwire program. Register it again from a terminal:",
    "tabwire install",
  ],
  [
    /the store update/,
    "The extension is older than the tabwire program. Restart the browser, then check:",
    "tabwire doctor",
  ],
  [
    /tabwire install/,
    "The extension and the tabwire program are of different versions. Update both:",
    "tabwire install",
  ],
];

function brokenNotice(problem: string): HTMLElement {
  const [, advice = "The tabwire program does not answer. Find out why from a terminal:", command = "tabwire doctor"] =
    FIXES.find(([pattern]) => pattern.test(problem)) ?? [];
  return h("div.notice", h("strong", "Not connected"), h("p", advice), h("pre", command), h("p.muted", problem));
}

function stoppedNotice(withResume: boolean): HTMLElement {
  const words = h(
    "div.grow",
    h("strong", "Agents are stopped"),
    h("p", "Everything they ask is refused until you resume."),
  );
  return h("div.notice.row", words, withResume && button("Resume", "primary", () => worker.resume()));
}

/** Checks the link with a round trip to the host, for as long as the page is open. */
export function showConnection({ withResume = true, onCheck = (_: Connection): void => undefined } = {}): void {
  let link: Connection | undefined;
  let stopped = false;
  const show = (): void => {
    const problem = link && "problem" in link ? link.problem : undefined;
    const state = !link ? "checking" : problem ? "broken" : stopped ? "stopped" : "connected";
    const status = byId("status");
    status.dataset.state = state;
    status.title = link && "host" in link ? `tabwire ${link.host.version} answered in ${link.roundTripMs} ms` : "";
    const words = { checking: "Checking…", broken: "Not connected", stopped: "Stopped", connected: "Connected" };
    draw(status, state, () => [words[state]]);
    draw(byId("notice"), { problem, stopped }, (): Child[] => [
      problem && brokenNotice(problem),
      stopped && stoppedNotice(withResume),
    ]);
  };
  settings.get().catch(showFailure);
  settings.watch((saved) => {
    stopped = saved.stopped;
    show();
  });
  every(CHECK_MS, async () => {
    link = await worker.connection();
    onCheck(link);
    show();
  });
}
