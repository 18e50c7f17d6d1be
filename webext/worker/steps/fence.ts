// Raises and lowers the loopback fence around a step.

import { blockedByFence } from "../../policy/places.ts";
import { fence } from "../gate/fence.ts";
import { fenceDrivenTab } from "../session/fence.ts";
import type { Step } from "./step.ts";

/** How long after a press Chrome lets a page open a popup. */
const GESTURE_MS = 5000;

/** Fences the step's tab and, if the step may press something, the popups that Chrome opens for it. */
export async function fenceStep(step: Step): Promise<void> {
  const { tab, session, right, call } = step;
  const presses = right !== "read" || call.operation === "download";
  const lower = presses ? await fence.addPopups(tab.chromeId, session.name) : undefined;
  // Queued behind this step, so it runs however the step ends.
  void tab.queue
    .run(() => lowerFenceForUser(step), tab.closed)
    .catch(() => undefined)
    .then(() => lower && setTimeout(lower, GESTURE_MS));
  await fenceDrivenTab(step);
}

/** Between steps, the fence is lifted from a tab that the user is looking at or opened. */
async function lowerFenceForUser({ tab }: Step): Promise<void> {
  const shown = await chrome.tabs.get(tab.chromeId).catch(() => undefined);
  if (!tab.running && (shown?.active || tab.record.adopted)) fence.removeTab(tab.chromeId);
}

/**
 * If the fence stopped the step's navigation, asks the gate. Where that allows it, as when a local app redirects to
 * its second port, the navigation goes on from there. Says whether it did.
 */
export async function resumePastFence(step: Step): Promise<boolean> {
  const { loading, chromeId } = step.tab;
  const { navigation } = loading;
  const error = navigation.arrival?.error;
  if (!error || step.tab.gone) return false;
  const { url = "" } = await chrome.tabs.get(chromeId);
  if (!blockedByFence(url, error)) return false;
  await step.admit(url, "read");
  await fenceDrivenTab(step);
  if (navigation.wasPosted(url)) return false;
  navigation.expect();
  await step.send("Page.navigate", { url });
  return loading.until(() => navigation.arrival !== undefined, step.timeoutMs, step.signal);
}
