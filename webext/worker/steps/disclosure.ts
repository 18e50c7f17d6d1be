// Checks that keep a step from revealing pages that its session may not read.
import type { PageChangesJson, PageWriteJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { MAX_VISITED } from "../browser/monitor.ts";
import type { Step } from "./step.ts";

/**
 * The user may have navigated since they shared the tab, so its current page is checked before the debugger attaches.
 */
export async function admitUsersTab(step: Step): Promise<void> {
  if (!step.tab.record.adopted) return;
  const { url = "" } = await chrome.tabs.get(step.tab.chromeId);
  await step.admit(url, step.right === "read" ? "read" : "act");
}

/** Navigating or restyling a tab that the user opened needs the right to act there, not just to read. */
export async function admitChangeToUsersTab(step: Step): Promise<void> {
  if (step.tab.record.adopted) await step.admit((await chrome.tabs.get(step.tab.chromeId)).url ?? "", "act");
}

/** Refuses browser and extension pages. Chrome would let our debugger into our own, if the user navigated there. */
export async function refuseBrowserPage(step: Step): Promise<void> {
  const { url } = await chrome.tabs.get(step.tab.chromeId);
  if (url && !/^(blob:)?http|^about:blank/.test(url)) await step.admit(url);
}

/** Reporting a dialog's message needs the right to read the frame that raised it. */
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

/** A page may write to a site that the session may not read, whose address and answer then stay unsaid. */
async function disclosableWrite(step: Step, write: PageWriteJson): Promise<PageWriteJson> {
  return (await step.permits(write.url ?? "")) ? write : { method: write.method, earlier: write.earlier };
}

/**
 * Errors, alerts, writes and file names do not say which frame they came from, so all are withheld if any frame is unreadable.
 */
export async function disclosableNotes(
  step: Step,
  notes: PageChangesJson,
  visited: string[],
): Promise<PageChangesJson> {
  const { navigation, dialog, answered, downloads, errors, writes } = notes;
  if (!dialog && !answered && !downloads && !errors && !writes) return notes;
  const closed = { navigation, dialog: dialog && { type: dialog.type } };
  if (step.tab.gone) return closed;
  if (visited.length < MAX_VISITED && (await permitsAll(step, visited)))
    return { ...notes, writes: writes && (await Promise.all(writes.map((write) => disclosableWrite(step, write)))) };
  return dialog && (await step.permits(step.tab.monitor.dialogUrl)) ? { navigation, dialog } : closed;
}
