// One step in one tab. All access to the page goes through here, so that the gate checks it.
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActFunctions } from "../../page/bundles/act.ts";
import { Refusal } from "../../page/refusal.ts";
import type { Right } from "../../policy/rules.ts";
import type { Sighting } from "../../policy/secrecy.ts";
import { send } from "../browser/debugger.ts";
import { DocumentGone, type Remote } from "../browser/inject.ts";
import { abortable, within } from "../browser/wait.ts";
import type { Call } from "../gate/call.ts";
import { admit, permits } from "../gate/gate.ts";
import type { Session } from "../session/session.ts";
import { accessIn } from "../session/sharing.ts";
import type { DrivenTab } from "../session/tab.ts";
import type { Witness } from "./witness.ts";

type Commands = ProtocolMapping.Commands;

/** A document that the gate has admitted. */
export interface Frame {
  id: number;
  /** Negative for the main frame. */
  parentId: number;
  documentId: string;
  url: string;
  page: Remote<ActFunctions>;
}

const UNRESPONSIVE_MS = 10_000;
const NEVER_SENT = /not attached|different extension/i;
const CUT_OFF = /Detached while handling/i;

export class Step {
  readonly call: Call;
  readonly session: Session;
  readonly tab: DrivenTab;
  readonly right: Right;
  /** How long to wait for a target or a condition. */
  readonly timeoutMs: number;
  /** Aborts with the call, and also when a dialog opens or the tab closes. */
  readonly signal: AbortSignal;
  readonly startedAt = Date.now();
  /** The page may have received our input, so from here on nothing is retried. */
  delivered = false;
  deliveredAt = this.startedAt;
  /** The step ends by reading its control. If a dialog cuts it short, its effect is unconfirmed. */
  readsBack = false;
  /** What the step acts on, for the result. */
  subject = "";
  /** Set while a flow is recorded or run. */
  witness: Witness | undefined;
  /** The frames whose changes the result reports, by document. */
  readonly watched = new Map<string, Frame>();
  /** Takes the secrets that the page script comes across, in place of the session. */
  onSecrets: ((seen: Sighting) => void) | undefined;
  readonly #admitted = new Set<string>();
  readonly #read = new Set<string>();
  #inputCutOff = false;

  constructor(call: Call, session: Session, tab: DrivenTab, right: Right, timeoutMs: number, signal: AbortSignal) {
    this.call = call;
    this.session = session;
    this.tab = tab;
    this.right = right;
    this.timeoutMs = timeoutMs;
    this.signal = signal;
  }

  async admit(url: string, right = this.right, files?: string[]): Promise<void> {
    // A page that the step has loaded is judged afresh.
    const key = `${right} ${url} ${this.delivered}`;
    if (!this.#admitted.has(key)) await admit(this.call, { ...(await accessIn(this.tab.chromeId, right, url)), files });
    this.#admitted.add(key);
    if (right === "read") this.#read.add(url);
  }

  /** Checks the pages again, because a signed-in user's data may have loaded while the step ran. */
  async admitAgain(): Promise<void> {
    if (this.delivered) return;
    for (const url of this.#read) await admit(this.call, await accessIn(this.tab.chromeId, "read", url));
  }

  /** A frame's current document, admitted with the step's right. By default it is the frame that `frame` chose. */
  async frame(frameId = this.tab.frameId, right = this.right): Promise<Frame> {
    const frame = await this.#look(frameId);
    await this.admit(frame.url, right);
    return frame;
  }

  /** The frame, if it may be read already. It never asks the user, so it suits frames that a page embeds. */
  async readableFrame(frameId: number): Promise<Frame | undefined> {
    const frame = await this.#look(frameId).catch(() => undefined);
    return frame && (await this.permits(frame.url)) ? frame : undefined;
  }

  /** Whether the session has the right on a page of this tab, without asking the user. */
  async permits(url: string, right: Right = "read"): Promise<boolean> {
    return permits(this.call, await accessIn(this.tab.chromeId, right, url));
  }

  /** Sends a debugger command to the tab, attaching again if another extension's frame knocked the debugger off. */
  async send<M extends keyof Commands>(
    method: M,
    ...params: Commands[M]["paramsType"]
  ): Promise<Commands[M]["returnType"]> {
    const attempt = (): Promise<Commands[M]["returnType"]> => {
      this.signal.throwIfAborted();
      const sending = () => this.answered(send({ tabId: this.tab.chromeId }, method, ...params));
      const needsLens = method.startsWith("Input.") && this.tab.inspectors.emulation.screen;
      return needsLens ? this.tab.lens.run(sending, this.signal) : sending();
    };
    try {
      return await attempt();
    } catch (error) {
      const { message } = Fault.from(error);
      // Input that was cut off may have arrived. It is not sent again, and the step's read-back shows whether it did.
      if (CUT_OFF.test(message) && method.startsWith("Input.")) {
        this.#inputCutOff = true;
        return undefined;
      }
      if (!NEVER_SENT.test(message) && !CUT_OFF.test(message)) throw error;
      this.signal.throwIfAborted();
      await this.tab.wakeAgain();
      return attempt();
    }
  }

  /**
   * Throws if the debugger detached during the input. It is for steps with no target whose state would show the
   * outcome.
   */
  requireArrival(): void {
    if (!this.#inputCutOff) return;
    throw new Fault("outcome_unknown", "The debugger left the tab while the input was on its way. Check the page.");
  }

  /** Waits for the tab's answer, but not for ever: its page may be stuck in a loop. */
  async answered<T>(work: Promise<T>): Promise<T> {
    const boxed = work.then((value) => ({ value }));
    const answer = await abortable(within(this.timeoutMs + UNRESPONSIVE_MS, boxed), this.signal);
    if (answer) return answer.value;
    const next = `Wait and look again, or use \`tab close ${this.tab.record.id}\`.`;
    if (this.delivered) throw new Fault("outcome_unknown", `The page stopped responding during the step. ${next}`);
    throw new Fault("timeout", `The page is not responding. ${next}`);
  }

  /** Notes that input is going to this frame, which is asked later what changed. */
  deliverTo(frame: Frame): void {
    if (!this.delivered) this.deliveredAt = Date.now();
    this.delivered = true;
    this.watched.set(frame.documentId, frame);
  }

  async #look(id: number): Promise<Frame> {
    const tabId = this.tab.chromeId;
    const details = await chrome.webNavigation.getFrame({ tabId, frameId: id });
    if (!details && id !== 0)
      throw new Fault("not_found", "The frame has left the page. Use `frame main`, then take a snapshot.");
    if (!details || (id === 0 && details.url === "about:blank")) {
      if (this.tab.loading.navigation.isLoading || (await chrome.tabs.get(tabId)).pendingUrl)
        throw new DocumentGone("it is still loading");
      throw new Fault("not_found", `Tab ${this.tab.record.id} is blank. Load a page with \`open URL\`.`);
    }
    const { documentId, parentFrameId: parentId, errorOccurred } = details;
    const url = await addressOf(tabId, details);
    const page = this.#pageOf(id, documentId, errorOccurred);
    return { id, parentId, documentId, url, page };
  }

  #pageOf(id: number, documentId: string, failed: boolean): Remote<ActFunctions> {
    type Loose = Record<string, (...args: unknown[]) => Promise<unknown>>;
    const signal = AbortSignal.any([this.signal, this.tab.pageLeft]);
    const remote = this.tab.pageScript<Loose>({ documentId }, signal, this.onSecrets);
    const call = (name: string, args: unknown[]): Promise<unknown> => {
      return this.answered(Promise.resolve(remote[name]?.(...args))).catch((error) => {
        if (error instanceof Refusal) this.tab.refs.publish({ id, documentId }, error.details.candidates ?? []);
        if (error instanceof Refusal || !failed || !/error page/i.test(String(error))) throw error;
        throw new Fault("network", "The tab shows Chrome's own error page. Use `reload`, `back` or `open URL`.");
      });
    };
    return new Proxy({} as Remote<ActFunctions>, {
      get: (_, name: string) => (name === "then" ? undefined : (...args: unknown[]) => call(name, args)),
    });
  }
}

/** The URL by which a frame is judged. An about:, blob: or data: frame holds its parent's content, so it has the parent's. */
export async function addressOf(tabId: number, frame: { url: string; parentFrameId: number }): Promise<string> {
  const inherits = frame.parentFrameId >= 0 && /^(about|blob|data):/.test(frame.url);
  if (!inherits) return frame.url.replace(/^blob:/, "");
  const parent = await chrome.webNavigation.getFrame({ tabId, frameId: frame.parentFrameId });
  if (!parent) throw new Fault("not_found", "The frame has left the page. Use `frame main`, then take a snapshot.");
  return addressOf(tabId, parent);
}

/** Gives undefined if the document has gone. After input, that means that the input made it navigate. */
export async function unlessGone<T>(question: Promise<T>): Promise<T | undefined> {
  try {
    return await question;
  } catch (error) {
    if (error instanceof DocumentGone) return undefined;
    throw error;
  }
}
