// What reading asks of chrome.debugger, which Firefox lacks: to wake a tab, and to show a page that was fetched.
// Every other command fails, so nothing can pass for input.
import { sleep, within } from "../wait.ts";
import { BEAT, hasten, seemVisible } from "./hasten.ts";
import { browser, OwnEvent } from "./native.ts";
import { PRELUDE } from "./scripting.ts";
import { standIns } from "./stand-in.ts";

const BEAT_MS = 16;
/** A tab stays warm for two seconds. */
const WARMUP_MS = 200;
/** These have nothing left to do once a tab is attached. */
const IMPLIED =
  /^(Page\.(enable|startScreencast)|Emulation\.setFocusEmulationEnabled|Network\.(enable|setBypassServiceWorker))$/;

type Debuggee = { tabId: number };
type Params = { url: string; requestId: string; responseCode: number; responseHeaders: []; body?: string };

async function hastenIn(target: chrome.scripting.InjectionTarget): Promise<void> {
  const common = { target, injectImmediately: true };
  await Promise.all([
    browser.scripting.executeScript({ ...common, files: [PRELUDE] }),
    ...[hasten, seemVisible].map((func) =>
      browser.scripting.executeScript({ ...common, func, args: [BEAT], world: "MAIN" }),
    ),
  ]);
  await browser.tabs.sendMessage(target.tabId, BEAT);
}

export class Debugger {
  readonly onEvent = new OwnEvent<[Debuggee, string, object]>();
  readonly onDetach = new OwnEvent<[Debuggee, string]>();
  readonly #awake = new Set<number>();
  /** The tabs whose next page is answered by us. */
  readonly #intercepted = new Set<number>();

  constructor() {
    browser.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
      if (this.#awake.has(tabId)) hastenIn({ tabId, frameIds: [frameId] }).catch(() => undefined);
    });
    browser.tabs.onRemoved.addListener((tabId) => {
      if (this.#awake.delete(tabId)) this.onDetach.emit({ tabId }, "target_closed");
    });
  }

  async attach({ tabId }: Debuggee): Promise<void> {
    await browser.tabs.warmup(tabId);
    this.#awake.add(tabId);
    void this.#repeat(tabId, WARMUP_MS, () => browser.tabs.warmup(tabId));
    void this.#repeat(tabId, BEAT_MS, () => browser.tabs.sendMessage(tabId, BEAT));
    // A blank tab takes no script, and a stuck frame never answers.
    await within(1000, hastenIn({ tabId, allFrames: true })).catch(() => undefined);
  }

  async detach({ tabId }: Debuggee): Promise<void> {
    this.#awake.delete(tabId);
  }

  /** None, so a tab is closed in the usual way. Its page cannot ask to stay. */
  async getTargets(): Promise<[]> {
    return [];
  }

  async sendCommand({ tabId }: Debuggee, method: string, params: Params): Promise<object> {
    if (method === "Fetch.enable") this.#intercepted.add(tabId);
    else if (method === "Page.navigate" && this.#intercepted.delete(tabId))
      this.onEvent.emit({ tabId }, "Fetch.requestPaused", { requestId: params.url });
    else if (method === "Fetch.fulfillRequest") {
      const { requestId: url, responseCode: status, responseHeaders: headers, body = "" } = params;
      await standIns.show(tabId, { url, status, headers, body });
    } else if (method !== "Fetch.disable" && !IMPLIED.test(method)) throw new Error(`Firefox has no ${method}`);
    return {};
  }

  async #repeat(tabId: number, ms: number, work: () => Promise<unknown>): Promise<void> {
    for (; this.#awake.has(tabId); await sleep(ms)) await within(1000, work()).catch(() => undefined);
  }
}
