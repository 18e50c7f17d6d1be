// The options page.
import { showActivity } from "./parts/activity.ts";
import { showConnection } from "./parts/connection.ts";
import { showGrants } from "./parts/grants.ts";
import { showLists } from "./parts/lists.ts";
import { showModes } from "./parts/modes.ts";
import { showRequests } from "./parts/requests.ts";

showConnection();
showRequests();
showModes();
showGrants();
showLists();
showActivity();
