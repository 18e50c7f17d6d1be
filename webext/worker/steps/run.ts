// Runs one step: picks its tab, waits for its turn, and reports the result.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { Act, ActedJson, DrivenTabJson, PageDialogJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { EndedSessionsJson } from "../../../bridge/wire/gen/tabwire/v1/client_pb.ts";
import { oneLine } from "../../policy/wording.ts";
import { focusedWindow } from "../browser/user-focus.ts";
import { hasUsersWork } from "../browser/user-work.ts";
import { abortable, within } from "../browser/wait.ts";
import type { Call } from "../gate/call.ts";
import { admit } from "../gate/gate.ts";
import { concealStep } from "../session/conceal.ts";
import { requireHandedBack } from "../session/handover.ts";
import type { Session } from "../session/session.ts";
import { sessions } from "../session/sessions.ts";
import type { DrivenTab } from "../session/tab.ts";
import { stoppedByUser } from "../session/upkeep.ts";
import { admitDialog, admitUsersTab, disclosableNotes, refuseBrowserPage } from "./disclosure.ts";
import { conclude } from "./ending.ts";
import { fenceStep } from "./fence.ts";
import { Step } from "./step.ts";
import { type PageStep, type SessionStep, steps } from "./table.ts";
import { currentOrShared, describeTab } from "./tabs.ts";
import { Witness } from "./witness.ts";

/** How long an action waits for its target to be there, enabled, still and uncovered. */
const TIMEOUT_MS = 5000;
/** Errors are not marked as untrusted text, so they quote little of a page. */
const MAX_QUOTE = 100;

export function act(request: Act, call: Call): Promise<ActedJson> {
  return concealStep(call.caller.session, request, () => dispatch(request, call));
}

async function dispatch(request: Act, call: Call): Promise<ActedJson> {
  const { case: name, value: input } = request.step;
  if (!name) throw new Fault("bad_input", "The request names no step.");
  const kind = steps[name] as PageStep<unknown> | SessionStep<unknown>;
  const session = await sessions.of(call.caller);
  try {
    if ("inSession" in kind) {
      const acted = await session.choosingTab.run(() => kind.inSession(call, session, input), call.signal);
      return { ...acted, tab: session.current && (await describeTab(call, session, session.current)) };
    }
    requireUnstopped(session);
    const url = kind.destination?.(input);
    if (url && url !== "about:blank" && !(name === "open" && session.current?.isUsers === false))
      await admit(call, { right: "read", url });
    const tab = await session.choosingTab.run(
      () => kind.tab?.(session, input) ?? currentOrShared(call, session),
      call.signal,
    );
    return await tab.queue.run(() => runInTab(call, session, tab, kind, request), call.signal);
  } finally {
    session.save();
  }
}

/** Ends one agent session or, with no name, all. */
export async function endSessions(name?: string): Promise<EndedSessionsJson> {
  const family = await (name === undefined ? sessions.all() : sessions.familyOf(name));
  const ending = family.map(async (session) => {
    const { closed, left } = await session.end();
    return { session: session.name, title: session.title, closed: closed.length, left: left.length };
  });
  const ended = (await Promise.all(ending)).filter(({ closed, left }) => closed + left > 0);
  return { sessions: ended, usersWork: await hasUsersWork() };
}

function requireUnstopped(session: Session): void {
  if (Date.now() < session.stoppedUntil) throw stoppedByUser();
}

function blockedBy({ type, message = "" }: PageDialogJson): Fault {
  return new Fault(
    "dialog_open",
    `A ${type} dialog blocks the page: ${JSON.stringify(oneLine(message, MAX_QUOTE))}. Answer it with \`dialog accept\` or \`dialog dismiss\`.`,
  );
}

async function runInTab(
  call: Call,
  session: Session,
  tab: DrivenTab,
  kind: PageStep<unknown>,
  request: Act,
): Promise<ActedJson> {
  const input = request.step.value;
  const timeoutMs = request.timeoutMs || kind.timeoutMs || TIMEOUT_MS;
  const { monitor } = tab;
  if (tab.gone)
    throw new Fault(
      "tab_gone",
      `Tab ${tab.record.id} was closed while the step waited for its turn. Open the page again.`,
    );
  requireUnstopped(session);
  const running = new AbortController();
  const step = new Step(call, session, tab, kind.right, timeoutMs, AbortSignal.any([call.signal, running.signal]));
  if (request.witnessed) step.witness = new Witness(step, request.step);
  tab.running = running;
  if (request.step.case !== "download") tab.stepBeganAt = step.startedAt;
  tab.cancelled = false;
  tab.focusedWindow = focusedWindow();
  monitor.onDialog = () => running.abort(blockedBy(monitor.dialog ?? {}));
  let acted: ActedJson = {};
  try {
    await requireHandedBack(tab.chromeId);
    await admitUsersTab(step);
    await fenceStep(step);
    if (request.step.case !== "open" && request.step.case !== "history") await refuseBrowserPage(step);
    if (monitor.dialog && !kind.despiteDialog?.(input)) throw blockedBy(monitor.dialog);
    tab.operated = !tab.record.adopted || kind.right !== "read" || kind.mayOperate === true;
    await step.answered(tab.wake());
    acted = await abortable(
      kind.run(step, input).finally(() => step.admitAgain()),
      step.signal,
    );
    if (step.delivered) acted = await conclude(step, request, acted);
    await step.witness?.readMessages();
  } catch (error) {
    if (tab.gone) requireOutcome(step);
    // Input that raised a dialog or closed its tab did work, so it is reported as a change and not as an error.
    const hadEffect = step.delivered && (tab.gone || (error instanceof Fault && error.code === "dialog_open"));
    // The host repeats a step once the user approves. After input was delivered, that is safe only for `open`.
    if (error instanceof Fault && step.delivered && request.step.case !== "open") forbidRepeat(error);
    if (!hadEffect && error instanceof Fault && error.code === "dialog_open") await admitDialog(step);
    if (!hadEffect) throw error;
    acted.unconfirmed ??= step.readsBack && !tab.gone;
    if (tab.gone) session.fallBack();
  } finally {
    monitor.onDialog = undefined;
    tab.running = undefined;
    if (!tab.gone) tab.rest();
  }
  requireOutcome(step);
  acted.witness = step.witness?.toJson();
  return report(step, acted, request.quiet).finally(() => running.abort(new Fault("cancelled", "The step has ended.")));
}

/** Throws if the input was delivered but the tab crashed, or the form that it sent got no answer. */
function requireOutcome({ delivered, startedAt, tab }: Step): void {
  const { navigation } = tab.loading;
  if (!delivered || !(tab.crashed || navigation.unansweredPostAt >= startedAt)) return;
  const what = tab.crashed
    ? `Tab ${tab.record.id} crashed during the step.`
    : navigation.stage === "requested"
      ? "The form was sent, and the site has yet to answer. Use `wait --load`."
      : "The form was sent, but its tab was closed or stopped before the site answered.";
  throw new Fault("outcome_unknown", `${what} See what has happened before you repeat the step.`);
}

function forbidRepeat(fault: Fault): void {
  if (!fault.request) return;
  fault.request = undefined;
  fault.message = `The step was carried out, so do not repeat it. Before the next, ${fault.message}`;
}

/** Adds where the tab is now and what has happened in it, as far as the gate lets that be read. */
async function report(step: Step, acted: ActedJson, quiet: boolean): Promise<ActedJson> {
  const { call, session } = step;
  const { monitor } = step.tab;
  const popups = quiet ? [] : session.news.opened.splice(0);
  const opened = await Promise.all(popups.map((tab) => describeTab(call, session, tab)));
  const earlierTabs = popups.filter((tab) => tab.monitor.askedForAt < step.startedAt).map(({ record }) => record.id);
  const closed = quiet ? [] : session.news.closed.splice(0);
  const visited = [...monitor.visited];
  const notes = {
    ...(quiet ? {} : monitor.drain(step.startedAt)),
    dialog: quiet && !step.delivered ? undefined : monitor.dialog,
  };
  const { committedAt, movedAt } = step.tab.loading.navigation;
  // A navigation is told with the current tab's address, which is another's once this tab has closed.
  if (step.tab.gone) notes.navigation = undefined;
  if (notes.navigation && step.delivered && Math.max(committedAt, movedAt) < step.startedAt)
    notes.navigation.earlier = true;
  const shown = step.tab.gone ? session.current : step.tab;
  const tab = shown && (await describeTab(call, session, shown));
  const news = await disclosableNotes(step, notes, visited);
  if (tab?.title !== undefined && !step.tab.gone && !monitor.dialog && (notes.navigation || !step.subject))
    await refreshTitle(step, tab);
  return { subject: step.subject, ...acted, tab, changes: { ...acted.changes, ...news, opened, earlierTabs, closed } };
}

/** Asks the page for its title. Chrome's copy lags behind, and is the URL when the page has none. */
async function refreshTitle(step: Step, tab: DrivenTabJson): Promise<void> {
  const ask = async (): Promise<string | undefined> => (await step.readableFrame(0))?.page.title();
  tab.title = (await within(500, ask()).catch(() => undefined)) ?? tab.title;
}
