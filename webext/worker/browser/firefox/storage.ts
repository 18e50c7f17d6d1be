// chrome.storage.local, kept in IndexedDB. Firefox cannot close its own to content scripts, and the grants are in it.
// A content script's indexedDB is that of its page.
import { browser, OwnEvent, overlay } from "./native.ts";

/** Its version is the number of the stored format. install/firefox_profiles.go looks for the profile's id in it. */
const DATABASE = { name: "tabwire", version: 1, store: "local" };

type Items = Record<string, unknown>;
type Changes = Record<string, chrome.storage.StorageChange>;

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE.name, DATABASE.version);
    request.onupgradeneeded = () => request.result.createObjectStore(DATABASE.store);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

class LocalArea {
  readonly onChanged = new OwnEvent<[Changes]>();
  readonly #database = open();
  readonly #others = new BroadcastChannel(DATABASE.name);

  constructor() {
    this.#others.onmessage = ({ data }) => this.onChanged.emit(data);
  }

  async get(keys: string | string[] | null): Promise<Items> {
    const [names, values] = await this.#transact("readonly", (store) => {
      const range = typeof keys === "string" ? keys : null;
      return [store.getAllKeys(range), store.getAll(range)] as const;
    });
    const entries = names.result.map((name, index): [string, string] => [String(name), values.result[index]]);
    const wanted = entries.filter(([name]) => !Array.isArray(keys) || keys.includes(name));
    return Object.fromEntries(wanted.map(([name, text]) => [name, JSON.parse(text)]));
  }

  remove(keys: string | string[]): Promise<void> {
    return this.set(Object.fromEntries([keys].flat().map((key) => [key, undefined])));
  }

  /** Like Chrome, it stores JSON, and tells only of values that differ. */
  async set(items: Items): Promise<void> {
    const texts = Object.entries(items).map(([key, value]): [string, string | undefined] => [
      key,
      JSON.stringify(value),
    ]);
    const before = await this.#transact("readwrite", (store) =>
      texts.map(([key, text]) => {
        const old = store.get(key);
        if (text === undefined) store.delete(key);
        else store.put(text, key);
        return old;
      }),
    );
    const changed = texts.filter(([, text], index) => text !== before[index]?.result);
    if (changed.length === 0) return;
    const changes = Object.fromEntries(changed.map(([key, text]) => [key, { newValue: text && JSON.parse(text) }]));
    this.#others.postMessage(changes);
    this.onChanged.emit(changes);
  }

  async #transact<T>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => T): Promise<T> {
    const transaction = (await this.#database).transaction(DATABASE.store, mode);
    const requests = work(transaction.objectStore(DATABASE.store));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(requests);
      transaction.onabort = () => reject(transaction.error);
    });
  }
}

/** Firefox's session storage is closed to content scripts, as Chrome's is. */
export function storage(): typeof chrome.storage {
  return overlay(browser.storage, { local: new LocalArea() });
}
