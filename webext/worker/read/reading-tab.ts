import { Fault } from "../../../bridge/wire/fault.ts";
import { awakeTabs, listen, send } from "../browser/debugger.ts";
import { DocumentGone, inject, preload, type Remote } from "../browser/inject.ts";
import { Loading } from "../browser/loading/loading.ts";
import { abortable, within } from "../browser/wait.ts";
import type { Call } from "../gate/call.ts";
import { admit, permits } from "../gate/gate.ts";
import { judgedLater } from "../gate/held.ts";
import { pageLoads } from "../gate/signed-in/loads.ts";
import type { TemporaryTab } from "./temporary-tab.ts";

/** A tab that exists for the length of one read. */
export class ReadingTab {
  readonly id: number;
  readonly call: Call;
  readonly loading = new Loading();
  readonly navigation = this.loading.navigation;
  /** A consent page that comes back after its answer is left to the user. */
  answeredConsent = false;
  readonly #tab: TemporaryTab;
  #admitted: string | undefined;
  #stopDismissing: (() => void) | undefined;

  constructor(tab: TemporaryTab, call: Call) {
    this.#tab = tab;
    this.id = tab.id;
    this.call = call;
    void pageLoads.watch(tab.id);
  }

  /** Once the user has worked in the tab, it may show their page and not the one that was asked for. */
  requireOurs(): void {
    if (this.#tab.claimed)
      throw new Fault("tab_gone", "the user began to work in the tab of this read, so it was left to them; try again");
  }

  /** A bundle's functions in the current document, which passes the gate first. They throw DocumentGone once it is replaced. */
  async page<F extends Record<string, (...args: never[]) => unknown>>(bundle: string): Promise<Remote<F>> {
    return inject<F>(bundle, { tabId: this.id, documentId: await this.admittedDocument() }, this.call.signal);
  }

  /** The id of the current document, once it has passed the gate. */
  async admittedDocument(): Promise<string> {
    const { stage, url, documentId } = this.navigation;
    if (stage === "closed") throw new Fault("tab_gone", `the tab of ${url} was closed before it was read; try again`);
    this.requireOurs();
    if (stage === "requested" || !documentId) throw new DocumentGone("it navigated");
    if (this.#admitted !== documentId) {
      const frame = await chrome.webNavigation.getFrame({ documentId });
      if (!frame) throw new DocumentGone("it navigated");
      await admit(this.call, { right: "read", url: frame.url, isSignedIn: judgedLater });
      this.#admitted = documentId;
    }
    return documentId;
  }

  /** Injects a bundle early, if the document may be read without asking the user. */
  async preload(bundle: string): Promise<void> {
    const { url, documentId } = this.navigation;
    if (documentId && (await permits(this.call, { right: "read", url, isSignedIn: judgedLater })))
      preload(bundle, this.id, documentId);
  }

  /** Makes the page run as if it were in front, and says whether that worked: another extension's frame prevents it. */
  async wake(): Promise<boolean> {
    // A hidden tab dismisses dialogs by itself, but an awake one waits for an answer.
    this.#stopDismissing ??= listen(this.id, "Page.javascriptDialogOpening", () => {
      send({ tabId: this.id }, "Page.handleJavaScriptDialog", { accept: false }).catch(() => undefined);
    });
    const woken = awakeTabs.wake(this.id).then(
      () => true,
      () => false,
    );
    return (await abortable(within(3000, woken), this.call.signal)) ?? false;
  }

  dispose(): void {
    pageLoads.forget(this.id);
    this.#stopDismissing?.();
  }
}
