// Which build of the extension this is, and what to do when the host's is newer.

import { Fault } from "../../../bridge/wire/fault.ts";
import { isFirefox } from "./abilities.ts";

/** The digest of this build, filled in by webext/build.ts. webext/store.go replaces it with "store". */
declare const BUILD: string;

export const thisBuild = (): string => BUILD;

/** The store's build has no folder to reload from, and is updated by the browser. */
export const isFromStore = (): boolean => thisBuild() === "store";

export function olderThanHost(): Fault {
  const { version } = chrome.runtime.getManifest();
  const fix = isFromStore()
    ? `Restart the browser, which lets the store update it. If it stays at ${version}, use tabwire ${version} until it does.`
    : `Run \`tabwire install\` to bring it up to date${isFirefox() ? ", and add the add-on to Firefox again" : ""}.`;
  return new Fault(
    "unsupported",
    `The extension is older than the host, and does not know all of this request. ${fix}`,
  );
}
