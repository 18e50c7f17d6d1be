// Asks Chrome which scripts a document runs. Only the Debugger domain knows, and it is on for just that moment.
import type { Protocol } from "devtools-protocol";
import { listen, send } from "../../../browser/debugger.ts";
import type { Process } from "../../../browser/tab-debugger.ts";
import { within } from "../../../browser/wait.ts";
import { MapProblem } from "./map.ts";

export type Script = Protocol.Debugger.ScriptParsedEvent;

/** Where one document's own scripts run. */
export interface Realm {
  process: Process;
  id: number;
  uniqueId: string;
  origin: string;
}

const LIST_MS = 5000;

/** All the scripts of the realm's process. Two of these must not overlap in one process. */
export async function listScripts({ process, uniqueId }: Realm): Promise<Script[]> {
  const scripts: Script[] = [];
  const stop = listen(process.tabId ?? -1, "Debugger.scriptParsed", (script, { sessionId }) => {
    if (sessionId === process.sessionId) scripts.push(script);
  });
  // All are sent at once, so that a `debugger` statement cannot leave the page paused.
  const asked = Promise.all([
    send(process, "Debugger.setSkipAllPauses", { skip: true }),
    send(process, "Debugger.enable", { maxScriptsCacheSize: 0 }),
    send(process, "Debugger.disable"),
    // The numbers of scripts start anew in another process, so they mean nothing once the document has gone.
    send(process, "Runtime.evaluate", { expression: "0", uniqueContextId: uniqueId, silent: true }),
  ]);
  try {
    if (await within(LIST_MS, asked)) return scripts;
  } catch {
    return [];
  } finally {
    stop();
  }
  throw new MapProblem("the page is not responding");
}
