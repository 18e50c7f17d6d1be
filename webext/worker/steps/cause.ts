// Whether a step's input had an effect, in the page or around it. What the page keeps doing by itself is none.
import { type Cause, causeOf, PAUSE_MS, strongest } from "../../policy/recurrence.ts";
import type { TabRequest } from "../browser/loading/traffic.ts";
import type { Step } from "./step.ts";

/** What a listener sends is reported within this time of the input. */
const PROMPT_MS = 150;

/** A poll varies its query, or a number in its path. */
function endpointOf({ method, url }: TabRequest): string {
  return `${method} ${url.slice(0, 500).replace(/[?#].*|\d+/g, "")}`;
}

/** What made all that has happened since the step began, if anything has. `inPage` is the frames' own answer. */
export function causeOfChanges(step: Step, inPage: Cause | undefined): Cause | undefined {
  const { tab, startedAt, deliveredAt } = step;
  const { navigation, traffic } = tab.loading;
  if (Math.max(navigation.startedAt, navigation.movedAt, tab.monitor.activeAt) >= startedAt) return "input";
  const judge = (times: number[], trustsPrompt: boolean): Cause | undefined => {
    if ((times.at(-1) ?? 0) < deliveredAt) return undefined;
    const promptUntil = trustsPrompt ? deliveredAt + PROMPT_MS : 0;
    // The debugger leaves an idle tab, so a silence before the step proves nothing.
    return causeOf(times, { since: deliveredAt, watchedSince: startedAt, now: Date.now(), promptUntil });
  };
  // In a page that has just come, a poll has yet to show itself.
  const isNew = deliveredAt - navigation.committedAt < PAUSE_MS;
  const requests = [...Map.groupBy(traffic.since(0), endpointOf).values()].map((alike) =>
    judge(
      alike.map((request) => request.startedAt),
      !isNew || alike[0]?.method !== "GET",
    ),
  );
  return strongest([inPage, judge(tab.monitor.socketSends, !isNew), ...requests]);
}
