// Decides, picture by picture, whether a session's current tab may be recorded.

import { isOpen, REQUEST_MS } from "../../../policy/ledger.ts";
import { isTaken, ledger } from "../../../state/ledger.ts";
import type { Scene } from "../../../state/studio.ts";
import { browserKind } from "../../gate/browser-kind.ts";
import type { Call } from "../../gate/call.ts";
import type { Session } from "../../session/session.ts";
import type { DrivenTab } from "../../session/tab.ts";
import { Step } from "../step.ts";
import type { Camera } from "./camera.ts";

const PICTURE_MS = 8000;

const BLANK = "no page was open";

/** Why the session's video must end now, if it must. */
export async function reasonToEnd(session: Session): Promise<string | undefined> {
  if ((await browserKind.settings()).stopped) return "the user pressed Stop";
  if (Date.now() < session.stoppedUntil) return "the user pressed Cancel on Chrome's debugging bar";
  if (session.tabs.length > 0) return undefined;
  return session.isBlank ? "its session's tabs were closed" : "its tab was closed";
}

/** The user may begin as soon as they are asked, so that counts too, until the agent goes on without them. */
async function isWithUser({ chromeId, stepBeganAt }: DrivenTab): Promise<boolean> {
  if (await isTaken(chromeId)) return true;
  const handover = (await ledger.get()).handovers.find((each) => each.tabId === chromeId && isOpen(each));
  return handover !== undefined && stepBeganAt <= handover.expiresAt - REQUEST_MS;
}

async function reasonToHide(step: Step): Promise<string | undefined> {
  if (await isWithUser(step.tab)) return "the tab was handed over to the user";
  const page = await chrome.webNavigation.getFrame({ tabId: step.tab.chromeId, frameId: 0 });
  if (!page || page.url === "about:blank") return BLANK;
  if (page.errorOccurred) return "the page did not load";
  return (await step.permits(page.url.replace(/^blob:/, ""))) ? undefined : "this session may not read the page";
}

/** Gives a shot, or the reason why the page is not shown, or nothing if no safe picture was to be had this time. */
export async function watch(call: Call, session: Session, camera: Camera): Promise<Scene | undefined> {
  const tab = session.current;
  if (!tab) return BLANK;
  const signal = AbortSignal.any([call.signal, tab.closed, AbortSignal.timeout(PICTURE_MS)]);
  const step = new Step({ ...call, signal }, session, tab, "read", 0, signal);
  const hidden = await reasonToHide(step);
  // A new tab is blank until its page comes, and a card would only flash.
  if (hidden) return hidden === BLANK && camera.hasShot && tab.running ? undefined : hidden;
  if (tab.monitor.dialog) return undefined;
  await step.answered(tab.wake());
  tab.rest();
  // The user may have taken the tab, or pressed Stop, while the debugger came.
  if ((await reasonToEnd(session)) || (await isWithUser(tab))) {
    if (!tab.running) await tab.sleep();
    return undefined;
  }
  const shot = await camera.shoot(step);
  return tab.gone || (await reasonToEnd(session)) || (await isWithUser(tab)) ? undefined : shot;
}
