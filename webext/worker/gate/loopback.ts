// Keeps track of which addresses lead to this computer, and which of those each agent session has named.
import { AddressBook } from "../../policy/address-book.ts";
import type { Named } from "../../policy/named-places.ts";
import { NamedPlaces } from "../../policy/named-places.ts";
import { Stored } from "../../state/stored.ts";
import { WEB_URLS } from "../browser/request-filters.ts";

const FORMAT = 1;

/** Dispatches "change" when the places that a session may reach on loopback have changed. */
export class Loopback extends EventTarget {
  readonly addresses = new AddressBook();
  readonly named = new NamedPlaces(this.addresses);
  /** Resolves once `named` includes the places that an earlier worker stored. */
  restored: Promise<void> = Promise.resolve();
  readonly #proxies = new Stored<{ addresses: string[] }>("local", "proxies", (saved) => ({ addresses: [], ...saved }));
  /** In local storage, because driven tabs outlast an upgrade of the extension. */
  readonly #saved = new Stored<{ format: number; named: Named[] }>("local", "loopback", (found) => ({
    format: FORMAT,
    named: found?.format === FORMAT ? (found.named ?? []) : [],
  }));

  start(): void {
    this.restored = this.#saved.get().then(({ named }) => this.named.restore(named));
    this.#proxies.watch(({ addresses }) => {
      for (const address of addresses) this.addresses.knownProxies.add(address);
    });
    const note = (event: { url: string; ip?: string }): void => this.noteAddress(event);
    chrome.webRequest.onResponseStarted.addListener(note, { urls: WEB_URLS, types: ["main_frame", "sub_frame"] });
    chrome.webRequest.onBeforeRedirect.addListener(note, { urls: WEB_URLS });
  }

  noteAddress(response: { url: string; ip?: string }): void {
    const { proxy, isNewLocalName } = this.addresses.note(response);
    if (proxy) void this.#proxies.update((saved) => saved.addresses.push(proxy));
    if (isNewLocalName) this.dispatchEvent(new Event("change"));
  }

  noteNamed(session: string, address: string): void {
    if (this.named.add(session, address)) this.#save();
  }

  noteLink(session: string, from: string | undefined, to: string): void {
    if (this.named.addLink(session, from, to)) this.#save();
  }

  /** Forgets what one agent session has named or, with no name, all. */
  async forget(session: string | undefined): Promise<void> {
    await this.restored;
    this.named.forget(session);
    this.#save();
  }

  #save(): void {
    void this.restored.then(() =>
      this.#saved.update((all) => Object.assign(all, { named: this.named.localEntries() })),
    );
    this.dispatchEvent(new Event("change"));
  }
}

export const loopback = new Loopback();
