import { showConnection } from "./parts/connection.ts";
import { byId, showFailure } from "./parts/dom.ts";

const COPIED_MS = 2000;

showConnection();

const copy = byId("copy");
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(byId("prompt").innerText).catch(showFailure);
  copy.textContent = "Copied";
  setTimeout(() => copy.replaceChildren("Copy"), COPIED_MS);
});
