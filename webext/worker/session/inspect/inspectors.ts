// Everything that a driven tab logs, records, emulates or intercepts. It runs from the first attach, before any step asks.

import { tokensIn } from "../../../policy/mask.ts";
import { send } from "../../browser/debugger.ts";
import type { Process } from "../../browser/tab-debugger.ts";
import { TabDebugger } from "../../browser/tab-debugger.ts";
import { permitsSession } from "../../gate/gate.ts";
import { loopback } from "../../gate/loopback.ts";
import { pageLoads } from "../../gate/signed-in/loads.ts";
import { secrets } from "../secrets.ts";
import { ConsoleDetails } from "./console-detail.ts";
import { ConsoleLog, type Held } from "./console-log.ts";
import { Emulation } from "./emulation.ts";
import { Interception } from "./interception.ts";
import { ListedPaths } from "./listed-paths.ts";
import { NetworkLog } from "./network-log.ts";
import { Recordings } from "./recordings.ts";
import { SourceMaps } from "./sources/source-maps.ts";

/** How long the debugger stays after the agent last looked at a log. */
const WATCH_MS = 10 * 60_000;

export class Inspectors {
  readonly console = new ConsoleLog();
  readonly sourceMaps = new SourceMaps();
  readonly consoleDetails = new ConsoleDetails(this.sourceMaps);
  readonly network = new NetworkLog();
  readonly recordings: Recordings;
  readonly emulation: Emulation;
  readonly interception: Interception;
  readonly listedPaths: ListedPaths;
  readonly #debugger: TabDebugger;
  #watchedUntil = 0;

  constructor(tabId: number, session: string) {
    const tab = new TabDebugger(tabId);
    this.#debugger = tab;
    this.sourceMaps.follow(tab);
    this.console.follow(tab);
    this.console.onAdded = (held) => this.#detail(held, session);
    this.network.follow(tab);
    this.recordings = new Recordings(tab, this.network);
    this.emulation = new Emulation(tab);
    this.interception = new Interception(tab, this.network);
    this.listedPaths = new ListedPaths(tabId);
    tab.on("Network.requestWillBeSent", ({ request, documentURL }) =>
      secrets.learn(session, { values: tokensIn(request.headers), origins: documentURL ? [documentURL] : [] }),
    );
    tab.on("Network.requestWillBeSentExtraInfo", ({ headers }) =>
      secrets.learn(session, { values: tokensIn(headers), origins: [] }),
    );
    tab.on("Target.attachedToTarget", ({ sessionId }) => this.#startFrame({ tabId, sessionId }));
  }

  /** Whether something would be lost if the debugger left the idle tab. */
  get needDebugger(): boolean {
    return (
      Date.now() < this.#watchedUntil ||
      this.recordings.isActive ||
      this.interception.isActive ||
      this.emulation.isOffline
    );
  }

  /** Keeps the debugger in the tab for a while, so that the logs have no gap. */
  keepWatching(): void {
    this.#watchedUntil = Date.now() + WATCH_MS;
  }

  /** Call after each attach, to restore what the last detach dropped. */
  async start(hasDialog: () => boolean): Promise<void> {
    const page = { tabId: this.#debugger.tabId };
    await this.emulation.restore(page);
    // The system's file chooser would open in front of the user, where no step can answer it.
    await send(page, "Page.setInterceptFileChooserDialog", { enabled: true });
    await pageLoads.watch(page.tabId, hasDialog);
    await this.listedPaths.noteOpenFrames();
    await this.#startConsole(page);
    await this.interception.restore(page);
    this.network.attaches++;
    this.recordings.noteGap();
  }

  dispose(): void {
    this.#debugger.dispose();
  }

  /** A reload takes a page's scripts with it, so where someone is likely to be developing, positions are mapped at once. */
  #detail(held: Held, session: string): void {
    const origin = URL.parse(this.consoleDetails.note(held) ?? "");
    if (!origin || !(loopback.addresses.isLocal(origin) || Date.now() < this.#watchedUntil)) return;
    void this.consoleDetails.locate(held, (url) => permitsSession(session, { right: "read", url }));
  }

  #startFrame(frame: Process): void {
    void Promise.allSettled([
      this.emulation.restore(frame),
      this.#startConsole(frame),
      this.interception.restore(frame),
      send(frame, "Network.enable", {}),
    ]);
  }

  #startConsole(process: Process): Promise<void> {
    this.console.expectBrowserReplay(process);
    return send(process, "Log.enable");
  }
}
