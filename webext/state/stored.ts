// A value in the extension's storage, shared by the worker and our own pages.

export class Stored<T extends object> {
  readonly #area: chrome.storage.StorageArea;
  readonly #key: string;
  readonly #revive: (saved: Partial<T> | undefined) => T;
  readonly #watchers: ((value: T) => void)[] = [];
  #cached: Promise<T> | undefined;

  /** `revive` makes a whole value of what was saved, which at first is nothing. */
  constructor(area: "local" | "session", key: string, revive: (saved: Partial<T> | undefined) => T) {
    this.#area = chrome.storage[area];
    this.#key = key;
    this.#revive = revive;
    this.#area.onChanged.addListener((changes) => {
      if (!(key in changes)) return;
      this.#cached = undefined;
      for (const watcher of this.#watchers) this.#tell(watcher);
    });
  }

  get(): Promise<T> {
    this.#cached ??= this.#read();
    return this.#cached;
  }

  /** Changes the value in place. The lock spans the worker and the pages, so no change is lost to another. */
  update<R>(change: (value: T) => R): Promise<R> {
    return navigator.locks.request(this.#key, async () => {
      const value = await this.#read();
      const result = change(value);
      await this.#area.set({ [this.#key]: value });
      this.#cached = undefined;
      return result;
    });
  }

  /** Calls the watcher with the value as it is now, and after each change. */
  watch(watcher: (value: T) => void): void {
    this.#watchers.push(watcher);
    this.#tell(watcher);
  }

  /** A value that cannot be read fails those who get it, who have someone to tell. */
  #tell(watcher: (value: T) => void): void {
    this.get().then(watcher, () => undefined);
  }

  async #read(): Promise<T> {
    const saved = await this.#area.get<Record<string, Partial<T>>>(this.#key);
    return this.#revive(saved[this.#key]);
  }
}
