// Renders the fetched answer of a single-use link in a tab, without requesting the link again.

import type { FetchedJson } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import { mayBeSingleUse } from "../../policy/single-use.ts";
import { awakeTabs, listen, send } from "../browser/debugger.ts";

/** The host asks for the tab at once, but the tab may have to wait for its turn. */
const KEEP_MS = 60_000;
/** These describe the bytes as they were sent, and fetch() has decoded them. */
const TRANSFER_HEADER = /^(content-(encoding|length)|transfer-encoding)$/;

/** Sends a blank tab to where the fetch ended, and answers its request with what the fetch got. */
export async function replay(
  tabId: number,
  { url = "", status = 200, headers = {}, body }: FetchedJson,
): Promise<void> {
  const tab = { tabId };
  await awakeTabs.wake(tabId);
  const responseHeaders = Object.entries(headers)
    .filter(([name]) => !TRANSFER_HEADER.test(name))
    .map(([name, value]) => ({ name, value }));
  const stop = listen(tabId, "Fetch.requestPaused", ({ requestId }) => {
    stop();
    send(tab, "Fetch.fulfillRequest", { requestId, responseCode: status, responseHeaders, body })
      .then(() => send(tab, "Fetch.disable"))
      .catch(() => undefined); // The tab has gone, which the read reports.
  });
  try {
    // A site's service worker would make the request itself, out of the debugger's sight.
    await send(tab, "Network.enable", {});
    await send(tab, "Network.setBypassServiceWorker", { bypass: true });
    await send(tab, "Fetch.enable", { patterns: [{ resourceType: "Document" }] });
    await send(tab, "Page.navigate", { url });
  } finally {
    stop();
  }
}

export class ReplayStore {
  readonly #answers = new Map<string, FetchedJson>();

  /** If the URL may be single-use, keeps the answer for a tab to replay, and marks it as such. */
  keep(session: string, url: string, fetched: FetchedJson): FetchedJson {
    if (fetched.wantsTab || !mayBeSingleUse(url)) return fetched;
    if (/html|^$/i.test(fetched.headers?.["content-type"] ?? "")) {
      const key = `${session} ${url}`;
      this.#answers.set(key, fetched);
      setTimeout(() => this.#answers.get(key) === fetched && this.#answers.delete(key), KEEP_MS);
    }
    return { ...fetched, singleUse: true };
  }

  get(session: string, url: string): FetchedJson | undefined {
    return this.#answers.get(`${session} ${url}`);
  }
}

export const replayStore = new ReplayStore();
