// Decides whether input that arrived earns its ✓, by what followed it.
import type { Act, ActedJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { isUnanswered, troubledWrites, writesBetween } from "../browser/loading/writes.ts";
import { causeOfChanges } from "./cause.ts";
import { gatherChanges, type Sighting } from "./changes.ts";
import type { Step } from "./step.ts";

/** Requests that follow these are the page's own doing. */
const NEVER_WRITE = new Set<Act["step"]["case"]>([
  "open",
  "newTab",
  "history",
  "scroll",
  "reveal",
  "highlight",
  "hover",
]);

const UNWATCHED = {
  canvas: " What a canvas draws is not watched: take a screenshot.",
  frame: " The page's other frames are not watched: take a snapshot.",
};

function unseen(isRestless: boolean, { blindSpot }: Sighting): string {
  const except = isRestless ? ", except what seems to go on by itself" : "";
  return `It arrived, but nothing was seen to change${except}.${blindSpot ? UNWATCHED[blindSpot] : ""}`;
}

/** A click or a whole key press has no state of its own to read back. */
function isPress(step: Act["step"]): boolean {
  return step.case === "click" || (step.case === "key" && step.value.down && step.value.up);
}

function doubtAboutWrites(step: Step): string | undefined {
  const { tab, watched, startedAt, deliveredAt, witness } = step;
  const { navigation, traffic } = tab.loading;
  const pageUrl = watched.values().next().value?.url ?? navigation.url;
  // What a new page sends as it loads is not the step's, whether it came after the input or while the step waited.
  const { committedAt } = navigation;
  const since = committedAt >= startedAt && committedAt < deliveredAt ? deliveredAt : startedAt;
  const until = committedAt >= deliveredAt ? committedAt : Date.now();
  const writes = troubledWrites(traffic, pageUrl, since, until);
  tab.monitor.noteWrites(writes);
  for (const write of witness ? writesBetween(traffic, pageUrl, since, until) : [])
    witness?.sent.push(`${write.method} ${new URL(write.url).pathname}`);
  if (writes.length === 0) return undefined;
  if (!writes.every(isUnanswered)) return "A request that it sent failed.";
  return "A request that it sent has no answer yet. Do not repeat the step: use `wait --load networkidle`.";
}

/** Whether the form stayed in the page because of a field. */
function wasStopped({ tab: { loading }, startedAt }: Step, { objection }: Sighting): boolean {
  if (!objection || loading.navigation.startedAt >= startedAt) return false;
  return objection.isCertain || !loading.traffic.askedForDataSince(startedAt);
}

/** Adds what the step changed to its result, and takes the ✓ away where that leaves the outcome in doubt. */
export async function conclude(step: Step, request: Act, acted: ActedJson): Promise<ActedJson> {
  const needsEffect = isPress(request.step);
  const seen = await gatherChanges(step, needsEffect);
  const invalid = needsEffect && wasStopped(step, seen) ? seen.objection?.fields : undefined;
  const appeared = seen.changes.appeared.filter(
    ({ ref, name }) => !invalid?.some(({ field, message }) => (ref ? ref === field?.ref : name === message)),
  );
  const changes = { ...seen.changes, appeared, invalid };

  let doubt = NEVER_WRITE.has(request.step.case) ? undefined : doubtAboutWrites(step);
  if (invalid) doubt = "The form was not sent, because a field is invalid.";
  const cause = needsEffect && seen.cause !== "input" ? causeOfChanges(step, seen.cause) : "input";
  if (cause !== "input") doubt ??= unseen(cause !== undefined, seen);
  if (!doubt) return { ...acted, changes };
  return { ...acted, changes, unconfirmed: true, note: acted.note ? `${acted.note} ${doubt}` : doubt };
}
