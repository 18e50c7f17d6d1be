// Loading pages, and answering their dialogs.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, DialogStep, HistoryStep, OpenStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { netFault, statusFault } from "../browser/net-error.ts";
import { within } from "../browser/wait.ts";
import { Held } from "../gate/held.ts";
import { awaitNavigation } from "./changes.ts";
import { admitChangeToUsersTab } from "./disclosure.ts";
import { type Step, unlessGone } from "./step.ts";

const held = new Held<{ url?: string }>();

/** Waits for the page, and fails if what came is an error. */
async function arrive(step: Step, requested: string): Promise<ActedJson> {
  const { loading, monitor, chromeId } = step.tab;
  await awaitNavigation(step, step.timeoutMs);
  if (loading.navigation.stage === "requested") return giveUp(step, requested);
  const { status = 0, error = "" } = loading.navigation.arrival ?? {};
  if (error && status < 400) {
    monitor.drain();
    throw netFault(requested, error);
  }
  const { url = requested } = await chrome.tabs.get(chromeId);
  if (url !== "about:blank") await step.admit(url);
  if (status < 400) return {};
  monitor.drain();
  const shown = error ? "It sent no page." : "Its error page is open, and snapshot or read will show it.";
  const next = status === 401 ? `${shown} To let the user sign in, use \`handover "sign in"\`.` : shown;
  throw statusFault(url, status, next);
}

async function giveUp(step: Step, url: string): Promise<never> {
  await step.send("Page.stopLoading");
  throw new Fault("timeout", `${url} did not answer within ${step.timeoutMs} ms. Try again, or raise --timeout.`);
}

export async function open(step: Step, { url }: Pick<OpenStep, "url">): Promise<ActedJson> {
  if (url === "") return {};
  const { insteadOf, record } = step.tab;
  if (!insteadOf) return load(step, url);
  step.tab.insteadOf = "";
  const moved = `Tab ${insteadOf} is the user's and stays as it was, so this is a new tab, ${record.id}.`;
  try {
    const { note } = await load(step, url);
    return { note: note ? `${moved} ${note}` : moved };
  } catch (error) {
    if (error instanceof Fault) error.message += ` ${moved}`;
    throw error;
  }
}

async function load(step: Step, url: string): Promise<ActedJson> {
  if (url !== "about:blank") await step.admit(url);
  if (step.tab.isUsers) {
    throw new Fault(
      "not_actionable",
      `The user has just begun to work in tab ${step.tab.record.id}, so it stays as it is. Repeat \`open URL\` for a new tab.`,
    );
  }
  const { loading, monitor, chromeId } = step.tab;
  const kept = await held.release(step.call, url);
  if (kept && kept.url === (await chrome.tabs.get(chromeId)).url) return {};
  loading.navigation.expect();
  step.delivered = true;
  const started = await within(step.timeoutMs, step.send("Page.navigate", { url }));
  if (!started) return giveUp(step, url);
  if (started.isDownload) {
    await loading.until(() => monitor.hasDownload, 1000, step.signal);
    return { note: `${url} is a file, so the browser downloads it and the tab stays as it was.` };
  }
  if (started.errorText === "net::ERR_ABORTED") {
    throw new Fault("network", `${url} gave no page to show, so the tab stays as it was.`);
  }
  // The answer can come before the events that tell of the new document.
  await loading.until(() => loading.navigation.arrival !== undefined, 1000, step.signal);
  const arrived = arrive(step, url);
  await arrived.catch(() => undefined);
  await held.unless(arrived, step.call, url, { url: (await chrome.tabs.get(chromeId)).url });
  return arrived;
}

export async function history(step: Step, { delta }: HistoryStep): Promise<ActedJson> {
  const { currentIndex, entries } = await step.send("Page.getNavigationHistory");
  const entry = entries[currentIndex + delta];
  if (!entry || (entry.url === "about:blank" && currentIndex + delta === 0)) {
    const way = ["earlier page", "page to reload", "later page"][delta + 1];
    throw new Fault("not_found", `Tab ${step.tab.record.id} has no ${way}. Use \`open URL\`.`);
  }
  await admitChangeToUsersTab(step);
  await step.admit(entry.url);
  if (await step.tab.holdsDraft()) {
    throw new Fault(
      "not_actionable",
      `The user has entered something in tab ${step.tab.record.id}, which leaving the page could lose. Use \`open URL\`, which loads it in a new tab.`,
    );
  }
  const { loading } = step.tab;
  const { navigation } = loading;
  // Under the debugger, Chrome sends the form again without its usual question.
  if (delta === 0 && navigation.wasPosted(entry.url.replace(/#.*/s, ""))) {
    throw new Fault(
      "not_actionable",
      "This page is the answer to a form, and a reload would send the form again. Use `open URL`, or go back and submit it if you mean to.",
    );
  }
  navigation.expect();
  step.delivered = true;
  await (delta === 0 ? step.send("Page.reload", {}) : step.send("Page.navigateToHistoryEntry", { entryId: entry.id }));
  await loading.until(() => navigation.arrival !== undefined, step.timeoutMs, step.signal);
  return navigation.arrival ? arrive(step, entry.url) : giveUp(step, entry.url);
}

export async function dialog(step: Step, { action, text }: DialogStep): Promise<ActedJson> {
  const { loading, monitor } = step.tab;
  const shown = monitor.dialog;
  if (action === "status") return {};
  if (!shown) throw new Fault("not_found", "No dialog is open. Alerts and leave-page prompts are answered for you.");
  if (text !== undefined && shown.type !== "prompt") {
    throw new Fault(
      "bad_input",
      `The open dialog is a ${shown.type}, which takes no text. Use \`dialog accept\` alone.`,
    );
  }
  const frame = await step.frame(0);
  if (/^http/.test(monitor.dialogUrl)) await step.admit(monitor.dialogUrl);
  step.subject = `${shown.type} ${JSON.stringify(shown.message)}`;
  step.witness?.notePrompt(shown.message ?? "");
  // The page script is still watching since the step that raised the dialog.
  step.deliverTo(frame);
  await step.send("Page.handleJavaScriptDialog", {
    accept: action === "accept",
    promptText: text ?? shown.defaultPrompt,
  });
  await loading.until(() => monitor.dialog !== shown, 1000, step.signal);
  await unlessGone(frame.page.disarm());
  return {};
}
