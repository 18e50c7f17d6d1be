// The service worker. Chrome wakes it only for listeners that are added while it starts, so they are all added here,
// synchronously. No other file adds one when it is imported.

import { forgetClosedTab } from "../state/ledger.ts";
import { awakeTabs } from "./browser/debugger.ts";
import { activeTabs } from "./browser/user-focus.ts";
import { userWork } from "./browser/user-work.ts";
import { fence } from "./gate/fence.ts";
import { loopback } from "./gate/loopback.ts";
import { passwordSites } from "./gate/signed-in/credentials.ts";
import { pageLoads } from "./gate/signed-in/loads.ts";
import { repeater } from "./gate/signed-in/repeat.ts";
import { keepHostInformed } from "./link/host-updates.ts";
import { keepUserInformed } from "./link/notifications.ts";
import { hostPort } from "./link/port.ts";
import { listenForUiCommands } from "./link/ui-commands.ts";
import { showWelcome } from "./link/welcome.ts";
import { fetchTraces } from "./read/fetch-traces.ts";
import { sweepTabs } from "./read/temporary-tab.ts";
import { downloadMatcher } from "./session/downloads.ts";
import { listenForFencedTabs } from "./session/fence.ts";
import { listenForOrigins } from "./session/origins.ts";
import { listenForPopups } from "./session/popups.ts";
import { secrets } from "./session/secrets.ts";
import { sessions } from "./session/sessions.ts";
import { listenForTabChanges } from "./session/upkeep.ts";
import { dropOrphanedPicks } from "./steps/pick/picks.ts";
import { listenForOldVideos } from "./steps/video/videos.ts";

// browser/
awakeTabs.start();
activeTabs.start();

// gate/
loopback.start();
fence.start();
passwordSites.start();
pageLoads.start();
repeater.start();
chrome.tabs.onRemoved.addListener(forgetClosedTab);

// session/
sessions.start();
secrets.start();
downloadMatcher.start();
userWork.start(sessions.restored);
listenForOrigins();
listenForPopups();
listenForFencedTabs();
listenForTabChanges();

// read/
fetchTraces.start();
void sweepTabs();

// steps/
listenForOldVideos();
void dropOrphanedPicks();

// link/
hostPort.start();
keepHostInformed();
keepUserInformed();
listenForUiCommands();
chrome.runtime.onInstalled.addListener(showWelcome);
