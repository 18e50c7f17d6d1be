// Local files. The host says which ones are guarded; only the user's answer here lets it use one.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { FileAccess } from "../../../bridge/wire/gen/tabwire/v1/disk_pb.ts";
import { isFar, rootSession } from "../../policy/agents.ts";
import { indexOfGrant } from "../../policy/ledger.ts";
import { FILE_RIGHTS, type Scope } from "../../policy/rules.ts";
import { oneLine } from "../../policy/wording.ts";
import { ledger } from "../../state/ledger.ts";
import { olderThanHost } from "../browser/build.ts";
import type { Decision } from "./activity.ts";
import { activity } from "./activity.ts";
import { browserKind } from "./browser-kind.ts";
import type { Call } from "./call.ts";
import { ask } from "./requests.ts";

const MAX_PATH = 300;

/** Logs the use of a file. A guarded one needs the user's consent in every mode. */
export async function admitFile(call: Call, { right: named, path, guarded }: FileAccess): Promise<void> {
  const right = FILE_RIGHTS.find((known) => known === named);
  if (!right) throw olderThanHost();
  const site = isFar(call.caller.session) ? "the agent’s own machine" : "this computer";
  if (guarded) await needConsent(call, { site, right, files: [path] });
  logFiles(call, [path], right, guarded ? "granted" : "allowed");
}

export function logFiles(call: Call, paths: string[], operation: string, decision: Decision): void {
  for (const path of paths) activity.record(call.caller, oneLine(path, MAX_PATH), operation, decision);
}

/** Returns if the user has agreed to a scope that names files. Otherwise it asks them, and throws. */
export async function needConsent(call: Call, scope: Scope): Promise<void> {
  const session = rootSession(call.caller.session);
  const agreed = await ledger.update((all) => {
    const index = indexOfGrant(all, session, scope);
    // A grant is used up, except one for reading: a long file is read in several calls.
    if (index >= 0 && scope.right !== "read file") all.grants.splice(index, 1);
    return index >= 0;
  });
  if (agreed) return;
  const fault = browserKind.hasWindow()
    ? await ask(call, scope, "site")
    : new Fault(
        "denied",
        "only the user can allow that file, and this browser has no window to ask in. Use an ordinary file in the " +
          "workspace or the temporary folder, or ask the user to run this with the tabwire command line",
      );
  logFiles(call, scope.files ?? [], scope.right, fault.code === "denied" ? "denied" : "asked");
  throw fault;
}
