// The service worker. Chrome wakes it only for listeners that are added while it starts, as these imports do.

import { sweepTabs } from "./browser/tabs.ts";
import { keepHostInformed } from "./link/host-updates.ts";
import { attendToUser } from "./link/notifications.ts";
import { keepConnected } from "./link/port.ts";
import { servePages } from "./link/ui-commands.ts";
import { watchForSecrets } from "./session/secrets.ts";

keepConnected();
keepHostInformed();
attendToUser();
servePages();
watchForSecrets();
void sweepTabs();
