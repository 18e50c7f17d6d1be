// The page's half of worker/browser/inject.ts.

import { Fault, type FaultCode } from "../../bridge/wire/fault.ts";
import type { Sighting } from "../policy/secrecy.ts";
import type { RefusalDetails } from "./refusal.ts";
import { Refusal } from "./refusal.ts";

type Failure = { code: FaultCode; message: string; refusal?: RefusalDetails };
export type Reply = ({ value: unknown } | { fault: Failure }) & { secrets?: Sighting };
export type Entry = (name: string, args: unknown[]) => Promise<Reply>;
export type Bundles = { tabwire?: Record<string, Entry> };

/**
 * Makes a bundle's functions callable from the worker. They live in our isolated world, out of the page's reach.
 * What `secrets` gives goes with each reply, for the worker to mask wherever it turns up.
 */
export function expose(
  bundle: string,
  functions: Record<string, (...args: never[]) => unknown>,
  secrets?: () => Sighting,
): void {
  const scope = globalThis as Bundles;
  // An element with the id "tabwire" would show through as a property of the window.
  if (!Object.hasOwn(scope, "tabwire") || !scope.tabwire) scope.tabwire = {};
  // An injected function that throws gives the worker a bare null, so failures travel as values.
  scope.tabwire[bundle] ??= async (name, args) => {
    try {
      return { value: await functions[name]?.(...(args as never[])), secrets: secrets?.() };
    } catch (error) {
      const { code, message } = Fault.from(error);
      const refusal = error instanceof Refusal ? error.details : undefined;
      return { fault: { code, message, refusal }, secrets: secrets?.() };
    }
  };
}
