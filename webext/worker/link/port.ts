// The native-messaging link to the host. An open port keeps the worker alive; an alarm revives it when there is none.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { HelloJson, RequestJson, ResponseJson } from "../../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import { Peer } from "../../../bridge/wire/peer.ts";
import { isFromStore, thisBuild } from "../browser/build.ts";
import { browserKind } from "../gate/browser-kind.ts";
import { perform } from "./operations.ts";
import { describeProfile } from "./profile.ts";

const HOST_NAME = "dev.tabwire.host";
const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 10_000;

export class HostPort {
  #peer: Peer | undefined;
  #connecting: Promise<void> | undefined;
  #retryMs = FIRST_RETRY_MS;
  #lastProblem = "not connected yet";

  start(): void {
    const connect = (): Promise<void> => this.#connect();
    chrome.runtime.onStartup.addListener(connect);
    chrome.runtime.onInstalled.addListener(connect);
    chrome.alarms.onAlarm.addListener(connect);
    void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
    void connect();
  }

  /** Sends a request to the host. With no link, the fault carries Chrome's own reason. */
  async ask(request: RequestJson, signal: AbortSignal): Promise<ResponseJson> {
    await this.#connect();
    if (!this.#peer) throw new Fault("no_browser", this.#lastProblem);
    return this.#peer.call(request, { signal });
  }

  async #connect(): Promise<void> {
    if (this.#peer) return;
    this.#connecting ??= this.#open().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async #open(): Promise<void> {
    const profile = await describeProfile();
    const port = chrome.runtime.connectNative(HOST_NAME);
    const hello = { version: chrome.runtime.getManifest().version, extension: { ...profile, build: thisBuild() } };
    const link = new Peer((text) => port.postMessage(JSON.parse(text)), hello, perform);
    this.#peer = link;
    port.onMessage.addListener((frame) => link.receive(frame));
    port.onDisconnect.addListener(() => {
      this.#lastProblem = chrome.runtime.lastError?.message ?? "the host closed the connection";
      link.close(new Fault("no_browser", this.#lastProblem));
      this.#peer = undefined;
      setTimeout(() => this.#connect(), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    });
    link.hello.then(
      (greeting) => this.#greeted(greeting),
      () => undefined,
    );
  }

  async #greeted({ host }: HelloJson): Promise<void> {
    this.#retryMs = FIRST_RETRY_MS;
    browserKind.note(host?.kind ?? "");
    if (isFromStore()) return;
    const wanted = host?.extensionBuild;
    const { reloadedFor } = await chrome.storage.local.get("reloadedFor");
    if (wanted === thisBuild() && reloadedFor) await chrome.storage.local.remove("reloadedFor");
    // Reload only once for each build: an extension loaded from another folder would otherwise reload for ever.
    if (!wanted || wanted === thisBuild() || wanted === reloadedFor) return;
    await chrome.storage.local.set({ reloadedFor: wanted });
    chrome.runtime.reload();
  }
}

export const hostPort = new HostPort();
