// The service worker. Chrome wakes it only for listeners that are added while it starts, as these imports do.
import { keepConnected } from "./link.ts";
import { sweepTabs } from "./tabs.ts";

keepConnected();
void sweepTabs();
