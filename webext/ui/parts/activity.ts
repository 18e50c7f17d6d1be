import type { ActivityJson } from "../../../bridge/wire/gen/tabwire/v1/trust_pb.ts";
import { recentActivity } from "../../state/activity.ts";
import { byId, draw, h } from "./dom.ts";

const SHOWN = 30;
const TONES: Record<string, string> = {
  asked: "warn",
  denied: "bad",
  no: "bad",
  stopped: "bad",
  revoked: "bad",
  allowed: "plain",
};

interface Run {
  entry: ActivityJson;
  count: number;
}

/** Newest first, with each run of identical entries on one line. */
function runsOf(entries: ActivityJson[]): Run[] {
  const runs: Run[] = [];
  const gist = (entry: ActivityJson): string => JSON.stringify({ ...entry, time: "" });
  for (const entry of entries.toReversed()) {
    const last = runs.at(-1);
    if (last && gist(last.entry) === gist(entry)) last.count++;
    else runs.push({ entry, count: 1 });
  }
  return runs.slice(0, SHOWN);
}

function row({ entry: { time = "", agent, session = "", site, operation, decision = "" }, count }: Run): HTMLElement {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const when = date.toLocaleString([], isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
  return h(
    "tr",
    Object.assign(h("td.muted", when), { title: date.toLocaleString() }),
    Object.assign(h("td", agent || "You"), { title: session }),
    h("td.site", site),
    h("td", operation, count > 1 && h("span.muted", ` ×${count}`)),
    h("td", h(`span.tag.${TONES[decision] ?? "good"}`, decision)),
  );
}

export function showActivity(): void {
  recentActivity.watch(({ entries }) => {
    draw(byId("activity-list"), runsOf(entries), (runs) => {
      if (runs.length === 0) return [h("p.empty", "Nothing yet.")];
      const head = h("tr", ...["Time", "Who", "Site", "Operation", "Decision"].map((name) => h("th", name)));
      return [h("table", h("thead", head), h("tbody", ...runs.map(row)))];
    });
  });
}
