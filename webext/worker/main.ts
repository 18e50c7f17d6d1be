// The service worker. Chrome wakes it only for listeners that are added while it starts, as these imports do.
import { keepConnected } from "./link.ts";
import { sweepTabs } from "./tabs.ts";
import { attendToUser } from "./trust/attention.ts";
import { keepHostInformed } from "./trust/host.ts";
import { servePages } from "./trust/pages.ts";
import { watchForSecrets } from "./trust/secrets.ts";

keepConnected();
keepHostInformed();
attendToUser();
servePages();
watchForSecrets();
void sweepTabs();
