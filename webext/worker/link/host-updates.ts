// What the host is told: the log's entries, and each change after which it may know too much.
import type { RequestJson } from "../../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import { ledger, settings } from "../../state/settings.ts";
import { onActivity } from "../gate/activity.ts";
import { askHost } from "./port.ts";

const TIMEOUT_MS = 5000;

/** A host that misses this has gone, and the next one learns the same from our hello. */
function tell(request: RequestJson): Promise<unknown> {
  return askHost(request, AbortSignal.timeout(TIMEOUT_MS)).catch(() => undefined);
}

let telling: Promise<unknown> = Promise.resolve();

/** One at a time, since the host serves requests in no particular order. */
function tellOfChange(): void {
  const send = async (): Promise<unknown> => {
    const { label, stopped } = await settings.get();
    return tell({ profileChanged: { label, stopped } });
  };
  telling = telling.then(send).catch(() => undefined);
}

export function keepHostInformed(): void {
  onActivity((entry) => void tell({ record: entry }));
  chrome.storage.local.onChanged.addListener((changes) => "settings" in changes && tellOfChange());
  let held = 0;
  ledger.watch(({ grants }) => {
    if (grants.length < held) tellOfChange();
    held = grants.length;
  });
}
