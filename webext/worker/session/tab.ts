// A tab that an agent session drives, and when the debugger attaches to it and leaves.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActFunctions } from "../../page/bundles/act.ts";
import type { Sighting } from "../../policy/secrecy.ts";
import { Contexts } from "../browser/contexts.ts";
import { awakeTabs } from "../browser/debugger.ts";
import { policyFault } from "../browser/debugger-policy.ts";
import type { Functions, Remote } from "../browser/inject.ts";
import { DocumentGone, inject } from "../browser/inject.ts";
import { DebuggerEvents } from "../browser/loading/debugger-events.ts";
import { Loading } from "../browser/loading/loading.ts";
import { Monitor } from "../browser/monitor.ts";
import { RELEASE_EVENT } from "../browser/quiet.ts";
import { Slots, within } from "../browser/wait.ts";
import { fence } from "../gate/fence.ts";
import { Inspectors } from "./inspect/inspectors.ts";
import { Refs } from "./refs.ts";
import { secrets } from "./secrets.ts";

/** Long enough for a model's turn, so that the debugging bar does not come and go between steps. */
const IDLE_MS = 30_000;
/** The debugger intercepts prompts and file choosers, so it soon leaves a tab of the user's that was only read. */
const READ_ONLY_IDLE_MS = 1000;
const ATTACH_TRIES = 5;
const MAX_DRAFTS = 20;

export interface TabRecord {
  chromeId: number;
  /** As the agent knows it, such as "t1". */
  id: string;
  label: string;
  /** The user's own tab, which is never closed or grouped. */
  adopted: boolean;
  kept: boolean;
  /** The user has typed or navigated in the tab, so it is neither closed nor sent to another page. */
  claimed?: boolean;
  /** The latest documents in which the user has entered something. */
  drafts?: string[];
  /** When the user took the tab in each hand-over and, once they have, when they gave it back. */
  withUser?: { from: number; to?: number }[];
}

export class DrivenTab {
  readonly record: TabRecord;
  readonly chromeId: number;
  readonly queue = new Slots(1);
  /** Held while the tab is pictured or resized. Chrome rescales an emulated screen for a picture, and input would miss. */
  readonly lens = new Slots(1);
  readonly refs: Refs;
  readonly loading = new Loading();
  readonly monitor: Monitor;
  readonly contexts: Contexts;
  readonly inspectors: Inspectors;
  /** The pairs of parent document and child frame that linkChildren has matched up. */
  readonly linkedFrames = new Set<string>();
  /** The pairs of document and node whose click listener the page script has been told of. */
  readonly pointedOut = new Set<string>();
  readonly pointer = { x: 0, y: 0, buttons: 0 };
  /** Where and when a button last went down, for a video to show. */
  press: { x: number; y: number; at: number } | undefined;
  /** The modifier keys held by keydown, as the debugger's bit mask. */
  modifiers = 0;
  /** The frame that `frame` chose. */
  frameId = 0;
  usedAt = 0;
  /** When the latest step began, other than one that waits for a download. */
  stepBeganAt = 0;
  /** The user pressed Cancel on the debugging bar, so the step in progress must not attach again. */
  cancelled = false;
  crashed = false;
  /** Whether the latest step could make the page act. If not, whatever happens in the tab was caused by the user. */
  operated = false;
  /** The id of the user's tab that `open` left alone by making this one. Cleared once a result has said so. */
  insteadOf = "";
  /** Aborts the step in progress, if any. */
  running: AbortController | undefined;
  /** The window that the user was in when the latest step began. */
  focusedWindow = Promise.resolve(-1);
  readonly #sessionName: string;
  readonly #closing = new AbortController();
  /** Aborts when the tab closes or leaves its session. */
  readonly closed = this.#closing.signal;
  readonly #loadingEvents: DebuggerEvents;
  #page = new AbortController();
  #waking: Promise<void> | undefined;
  #recovering: Promise<void> | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(record: TabRecord, sessionName: string, nextRef: () => number) {
    this.record = record;
    this.chromeId = record.chromeId;
    this.#sessionName = sessionName;
    this.inspectors = new Inspectors(this.chromeId, sessionName);
    this.refs = new Refs(nextRef);
    this.contexts = new Contexts(this.chromeId);
    this.monitor = new Monitor(this.chromeId, this.loading);
    this.#loadingEvents = new DebuggerEvents(this.chromeId, this.loading, () => {
      this.#page.abort(new DocumentGone("it navigated"));
      this.#page = new AbortController();
      this.refs.clear();
      this.linkedFrames.clear();
      this.pointedOut.clear();
      this.frameId = 0;
    });
  }

  /** Aborts when the page is left. A call into a page that Chrome freezes for the Back button would never return. */
  get pageLeft(): AbortSignal {
    return this.#page.signal;
  }

  get gone(): boolean {
    return this.closed.aborted;
  }

  /** Whether the user opened the tab, or has worked in it. */
  get isUsers(): boolean {
    return this.record.adopted || this.record.claimed === true;
  }

  /** Notes that the user has worked in the tab and, given a document, that they have entered something there. */
  claim(draftIn?: string): void {
    const { record } = this;
    if (!this.isUsers) chrome.tabs.update(this.chromeId, { muted: false }).catch(() => undefined);
    record.claimed = true;
    if (draftIn && !record.drafts?.includes(draftIn))
      record.drafts = [...(record.drafts ?? []), draftIn].slice(-MAX_DRAFTS);
    // Detach, because we mute the leave-page prompt that would protect what they have typed.
    if (draftIn && !this.#needsDebugger) void this.sleep();
  }

  /** Whether the user has entered something in the page that the tab shows now, or in one of its frames. */
  async holdsDraft(): Promise<boolean> {
    const { drafts } = this.record;
    if (!drafts) return false;
    const frames = (await chrome.webNavigation.getAllFrames({ tabId: this.chromeId })) ?? [];
    return frames.some(
      ({ documentId, documentLifecycle }) => documentLifecycle === "active" && drafts.includes(documentId),
    );
  }

  /** The functions of page/bundles/act.ts in one frame. The session learns any secrets that they come across. */
  pageScript<F extends Functions>(
    frame: { frameId: number } | { documentId: string },
    signal: AbortSignal,
    onSecrets = (seen: Sighting): void => secrets.learn(this.#sessionName, seen),
  ): Remote<F> {
    return inject<F>("act", { tabId: this.chromeId, ...frame }, signal, onSecrets);
  }

  wake(): Promise<void> {
    this.#waking ??= this.#attach().catch((error) => {
      this.#waking = undefined;
      throw error;
    });
    return this.#waking;
  }

  /** Attaches anew after a command found the debugger gone. Commands that fail together share one attach. */
  wakeAgain(): Promise<void> {
    this.#recovering ??= awakeTabs
      .detach(this.chromeId)
      .then(() => this.#removeForeignFrames())
      .then(() => {
        this.detached();
        return this.wake();
      })
      .finally(() => {
        this.#recovering = undefined;
      });
    return this.#recovering;
  }

  /** Notes that the debugger has left, so that the next step attaches again. */
  detached(): void {
    this.#waking = undefined;
    this.loading.navigation.stop();
  }

  /** Starts the wait after which the debugger leaves. */
  rest(): void {
    this.usedAt = Date.now();
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(
      () => {
        if (this.#needsDebugger) this.rest();
        else void this.sleep();
      },
      this.record.adopted && !this.operated ? READ_ONLY_IDLE_MS : IDLE_MS,
    );
  }

  /** Undoes our changes to the page, and detaches. */
  async sleep(): Promise<void> {
    if (!this.#waking) return;
    this.detached();
    await Promise.all([within(1000, this.unmute()), awakeTabs.detach(this.chromeId)]);
  }

  /** Undoes quiet.ts, so that the page is the user's again. */
  async unmute(): Promise<void> {
    const func = (name: string): boolean => dispatchEvent(new Event(name));
    const target = { tabId: this.chromeId, allFrames: true };
    await chrome.scripting
      .executeScript({ target, func, args: [RELEASE_EVENT], injectImmediately: true })
      .catch(() => undefined);
  }

  dispose(): void {
    this.#closing.abort();
    fence.removeTab(this.chromeId);
    clearTimeout(this.#idleTimer);
    this.monitor.dispose();
    this.#loadingEvents.dispose();
    this.contexts.dispose();
    this.inspectors.dispose();
  }

  get #needsDebugger(): boolean {
    // A dialog can be answered only by the debugger that saw it open.
    return this.running !== undefined || this.inspectors.needDebugger || this.monitor.dialog !== undefined;
  }

  async #attach(): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        await awakeTabs.wake(this.chromeId);
        this.monitor.start();
        await Promise.all([this.#loadingEvents.start(), this.contexts.start()]);
        await this.inspectors.start(() => this.monitor.dialog !== undefined);
        return;
      } catch (error) {
        const { message } = Fault.from(error);
        const forbidden = policyFault(message);
        if (forbidden) throw forbidden;
        if (tries === ATTACH_TRIES || this.gone || this.cancelled) throw this.#cannotAttach(message);
        await awakeTabs.detach(this.chromeId);
        await this.#removeForeignFrames();
      }
    }
  }

  async #removeForeignFrames(): Promise<void> {
    const frames = (await chrome.webNavigation.getAllFrames({ tabId: this.chromeId })) ?? [];
    const signal = AbortSignal.timeout(3000);
    await Promise.allSettled(
      frames.map(({ frameId }) => this.pageScript<ActFunctions>({ frameId }, signal).removeForeignFrames()),
    );
  }

  #cannotAttach(reason: string): Fault {
    const { id } = this.record;
    if (/No tab with/.test(reason)) return new Fault("tab_gone", `Tab ${id} was closed. Open the page again.`);
    if (/different extension|Detached while|not attached/.test(reason)) {
      return new Fault(
        "blocked",
        `Another extension, often a password manager, keeps a frame in tab ${id}, and Chrome allows no real input there. Ask the user to turn it off for this site.`,
      );
    }
    return new Fault(
      "denied",
      `Chrome does not let tabwire drive tab ${id}: ${reason}. Open the page in a new tab with \`tab new URL\`.`,
    );
  }
}
