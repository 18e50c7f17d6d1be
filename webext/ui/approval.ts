// The window that a click on a notification opens.
import { byId } from "./parts/dom.ts";
import { showRequests } from "./parts/requests.ts";

let hadRequests = false;

showRequests((count) => {
  if (count === 0 && hadRequests) window.close();
  hadRequests ||= count > 0;
  byId("none").hidden = count > 0;
});
