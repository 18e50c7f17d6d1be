// Runs before the worker in Firefox, and gives it a `chrome` that behaves as Chrome's does.
import { Debugger } from "./debugger.ts";
import { setChrome } from "./native.ts";
import { ownTabs } from "./own-tabs.ts";
import { passwords } from "./passwords.ts";
import { Requests } from "./requests.ts";
import { declarativeNetRequest, notifications, runtime } from "./runtime.ts";
import { scripting } from "./scripting.ts";
import { standIns } from "./stand-in.ts";
import { storage } from "./storage.ts";

ownTabs.start();
standIns.start();
passwords.start();
const requests = new Requests();
setChrome({
  debugger: new Debugger(),
  declarativeNetRequest: declarativeNetRequest(),
  notifications: notifications(),
  runtime: runtime(),
  scripting: scripting(),
  storage: storage(),
  tabs: ownTabs.tabs(),
  webNavigation: requests.webNavigation(),
  webRequest: requests.webRequest(),
  windows: ownTabs.windows(),
});
