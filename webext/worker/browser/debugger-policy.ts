// From Chrome 155, a policy that blocks any host for an extension, or forbids screenshots, takes away its debugger on every site.

import { Fault } from "../../../bridge/wire/fault.ts";

const NO_SUCH_TAB = 2 ** 31 - 1;

/** The failure to report if a policy is the reason why the debugger did not attach. */
export function policyFault(reason: string): Fault | undefined {
  if (!/restricted by policy/i.test(reason)) return undefined;
  const policy = /screenshot/i.test(reason) ? "DisableScreenshots" : "runtime_blocked_hosts in ExtensionSettings";
  return new Fault(
    "denied",
    `A policy of this browser (${policy}) keeps tabwire from driving any tab, so a new tab will not help. Reading and searching still work. Only its administrator can lift that; chrome://policy shows it.`,
  );
}

/** Chrome checks the policies before it looks for the tab, so this attaches to nothing and shows no bar. */
export async function checkDebugger(): Promise<void> {
  await chrome.debugger.attach({ tabId: NO_SUCH_TAB }, "1.3").catch((error) => {
    const fault = policyFault(Fault.from(error).message);
    if (fault) throw fault;
  });
}
