// What a step may tell of pages other than the one that it works on.
import type { PageChangesJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { MAX_VISITED } from "../browser/monitor.ts";
import type { Step } from "./step.ts";

/** The user may have taken their tab anywhere since they shared it, so the gate comes before the debugger. */
export async function admitUsersTab(step: Step): Promise<void> {
  if (!step.tab.record.adopted) return;
  const { url = "" } = await chrome.tabs.get(step.tab.chromeId);
  await step.admit(url, step.right === "read" ? "read" : "act");
}

/** Leave to read a tab of the user's is not leave to send it elsewhere, or to change how it looks. */
export async function admitChangeToUsersTab(step: Step): Promise<void> {
  if (step.tab.record.adopted) await step.admit((await chrome.tabs.get(step.tab.chromeId)).url ?? "", "act");
}

/** The user can take a driven tab to a page of ours, where Chrome would let our debugger in. */
export async function refuseBrowserPage(step: Step): Promise<void> {
  const { url } = await chrome.tabs.get(step.tab.chromeId);
  if (url && !/^(blob:)?http|^about:blank/.test(url)) await step.admit(url);
}

/** A dialog's message is its frame's content. */
export async function admitDialog(step: Step): Promise<void> {
  const { dialogUrl } = step.tab.monitor;
  const { url = "" } = await chrome.tabs.get(step.tab.chromeId);
  for (const page of [url, dialogUrl]) if (/^http/.test(page)) await step.admit(page, "read");
}

/** Whether every frame of the tab may be read, and the other pages too. */
export async function permitsAll(step: Step, others: string[]): Promise<boolean> {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId: step.tab.chromeId })) ?? [];
  const urls = new Set([...others, ...frames.map(({ url }) => url)].filter((url) => /^http/.test(url)));
  return (await Promise.all([...urls].map((url) => step.permits(url)))).every(Boolean);
}

/** Errors, alerts and file names do not say which frame they came from, so one closed frame withholds them all. */
export async function disclosableNotes(
  step: Step,
  notes: PageChangesJson,
  visited: string[],
): Promise<PageChangesJson> {
  const { navigation, dialog, answered, downloads, errors } = notes;
  if (!dialog && !answered && !downloads && !errors) return notes;
  const closed = { navigation, dialog: dialog && { type: dialog.type } };
  if (step.tab.gone) return closed;
  if (visited.length < MAX_VISITED && (await permitsAll(step, visited))) return notes;
  return dialog && (await step.permits(step.tab.monitor.dialogUrl)) ? { navigation, dialog } : closed;
}
