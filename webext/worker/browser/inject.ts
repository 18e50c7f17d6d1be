// Typed calls into the scripts of page/bundles.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { Bundles, Reply } from "../../page/expose.ts";
import { Refusal } from "../../page/refusal.ts";
import type { Sighting } from "../../policy/secrecy.ts";
import { abortable, within } from "./wait.ts";

/** With a documentId, a call cannot land in a page that replaced the one that the gate admitted. */
export interface Target {
  tabId: number;
  frameId?: number;
  documentId?: string;
}

/** How long to wait for one frame, so that a stuck frame does not hold up the whole page. */
export const FRAME_TIMEOUT_MS = 2000;

/** A frame's answer, or nothing if the frame is stuck or the question fails. */
export function ifFrameAnswers<T>(question: Promise<T>): Promise<T | undefined> {
  return within(FRAME_TIMEOUT_MS, question).catch(() => undefined);
}

export type Functions = Record<string, (...args: never[]) => unknown>;

/** A bundle's functions as the worker sees them. Arguments and results travel as JSON, so undefined becomes null. */
export type Remote<F extends Functions> = {
  [N in keyof F]: (...args: Parameters<F[N]>) => Promise<Awaited<ReturnType<F[N]>>>;
};

/** The document navigated away, crashed or closed before the call could answer. */
export class DocumentGone extends Fault {
  constructor(reason: string) {
    super("tab_gone", `the page went away while it was in use (${reason}); try again`);
  }
}

/**
 * Returns the functions of page/bundles/<bundle>.ts in one frame, injecting the bundle on first use.
 * `onSecrets` gets the values of the page's secret fields before the call that found them returns.
 */
export function inject<F extends Functions>(
  bundle: string,
  where: Target,
  signal: AbortSignal,
  onSecrets?: (sighting: Sighting) => void,
): Remote<F> {
  const { tabId, frameId = 0, documentId } = where;
  const target = documentId ? { tabId, documentIds: [documentId] } : { tabId, frameIds: [frameId] };
  const common = { target, injectImmediately: true };

  async function attempt(name: string, json: string): Promise<Reply | "absent" | null | undefined> {
    const [ran] = await chrome.scripting.executeScript({ ...common, func: callInPage, args: [bundle, name, json] });
    // Chrome may accept the id of a document that has been left, and run the script in its successor.
    return documentId && ran?.documentId !== documentId ? undefined : ran?.result;
  }

  async function invoke(name: string, args: unknown[]): Promise<Reply | null | undefined> {
    const json = JSON.stringify(args);
    const first = await attempt(name, json);
    if (first !== "absent") return first;
    await chrome.scripting.executeScript({ ...common, files: [`page/${bundle}.js`] });
    const second = await attempt(name, json);
    return second === "absent" ? undefined : second;
  }

  async function call(name: string, args: unknown[]): Promise<unknown> {
    signal.throwIfAborted();
    const invoked = invoke(name, args).catch((error) => Promise.reject(explain(Fault.from(error).message)));
    const reply = await abortable(invoked, signal);
    if (!reply) throw new DocumentGone("it navigated");
    if (reply.secrets) onSecrets?.(reply.secrets);
    if (!("fault" in reply)) return reply.value;
    const { code, message, refusal } = reply.fault;
    throw refusal ? new Refusal(code, message, refusal) : new Fault(code, message);
  }

  return new Proxy({} as Remote<F>, {
    // Without the exception for "then", awaiting the proxy would call into the page.
    get: (_, name: string) => (name === "then" ? undefined : (...args: unknown[]) => call(name, args)),
  });
}

/** Injects a bundle while the page is still loading, which spares its first call two round trips. */
export function preload(bundle: string, tabId: number, documentId: string): void {
  const script = {
    target: { tabId, documentIds: [documentId] },
    files: [`page/${bundle}.js`],
    injectImmediately: true,
  };
  chrome.scripting.executeScript(script).catch(() => undefined);
}

function callInPage(bundle: string, name: string, json: string): Promise<Reply> | "absent" {
  const entry = Object.hasOwn(globalThis, "tabwire") ? (globalThis as Bundles).tabwire?.[bundle] : undefined;
  return entry ? entry(name, JSON.parse(json)) : "absent";
}

function explain(message: string): Fault {
  if (/cannot be scripted|ExtensionsSettings policy/i.test(message)) {
    return new Fault("denied", `the browser keeps extensions out of this page: ${message}`);
  }
  return new DocumentGone(message);
}
