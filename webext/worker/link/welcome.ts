// Opens the welcome page, once.

import { browserKind } from "../gate/browser-kind.ts";
import { connection } from "./ui-commands.ts";

/** The page opens in front only if the user is still on Chrome's extensions page, where they have just loaded us. */
export async function showWelcome(): Promise<void> {
  if ((await chrome.storage.local.get("welcomed")).welcomed) return;
  await chrome.storage.local.set({ welcomed: true });
  // The host says what kind of browser this is when it connects.
  await connection();
  const isManaged = await browserKind.isManaged();
  if (isManaged || navigator.userAgent.includes("Headless")) return;
  const [front] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  await chrome.tabs.create({ url: "welcome.html", active: /^\w+:\/\/extensions\b/.test(front?.url ?? "") });
}
