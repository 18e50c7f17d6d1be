// Sends the host the log's entries, and tells it when settings change or a grant ends, so that it drops what it cached.

import type { RequestJson } from "../../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import { ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import { activity } from "../gate/activity.ts";
import { hostPort } from "./port.ts";

const TIMEOUT_MS = 5000;

/** A failure is ignored: that host has gone, and the next one learns the same from our hello. */
function tell(request: RequestJson): Promise<unknown> {
  return hostPort.ask(request, AbortSignal.timeout(TIMEOUT_MS)).catch(() => undefined);
}

export function keepHostInformed(): void {
  let queue: Promise<unknown> = Promise.resolve();
  const sendProfile = async (): Promise<unknown> => {
    const { label, stopped } = await settings.get();
    return tell({ profileChanged: { label, stopped } });
  };
  // One at a time, since the host serves requests in no particular order.
  const tellOfChange = (): void => {
    queue = queue.then(sendProfile).catch(() => undefined);
  };
  activity.forwardTo((entry) => void tell({ record: entry }));
  chrome.storage.local.onChanged.addListener((changes) => "settings" in changes && tellOfChange());
  let held = 0;
  ledger.watch(({ grants }) => {
    if (grants.length < held) tellOfChange();
    held = grants.length;
  });
}
