// A value in the extension's storage, shared by the worker and our own pages.

export class Stored<T extends object> {
  readonly #area: "local" | "session";
  readonly #key: string;
  readonly #revive: (saved: Partial<T> | undefined) => T;
  readonly #watchers: ((value: T) => void)[] = [];
  #cached: Promise<T> | undefined;
  #listening = false;
  #nextChange = Promise.withResolvers<void>();

  /** `revive` makes a whole value of what was saved, which at first is nothing. */
  constructor(area: "local" | "session", key: string, revive: (saved: Partial<T> | undefined) => T) {
    this.#area = area;
    this.#key = key;
    this.#revive = revive;
  }

  get(): Promise<T> {
    this.#listen();
    this.#cached ??= this.#read();
    return this.#cached;
  }

  /** Changes the value in place. The lock spans the worker and the pages, so no change is lost to another. */
  update<R>(change: (value: T) => R): Promise<R> {
    return navigator.locks.request(this.#key, async () => {
      const value = await this.#read();
      const result = change(value);
      await chrome.storage[this.#area].set({ [this.#key]: value });
      this.#cached = undefined;
      return result;
    });
  }

  /** Calls the watcher with the value as it is now, and after each change. */
  watch(watcher: (value: T) => void): void {
    this.#watchers.push(watcher);
    this.#tell(watcher);
  }

  nextChange(): Promise<void> {
    this.#listen();
    return this.#nextChange.promise;
  }

  /** Starts with the first read: until then there is no cache to drop and no watcher to tell. */
  #listen(): void {
    if (this.#listening) return;
    this.#listening = true;
    chrome.storage[this.#area].onChanged.addListener((changes) => {
      if (!(this.#key in changes)) return;
      this.#cached = undefined;
      for (const watcher of this.#watchers) this.#tell(watcher);
      this.#nextChange.resolve();
      this.#nextChange = Promise.withResolvers();
    });
  }

  /** Watchers skip a value that cannot be read. Callers of get() report the failure. */
  #tell(watcher: (value: T) => void): void {
    this.get().then(watcher, () => undefined);
  }

  async #read(): Promise<T> {
    const saved = await chrome.storage[this.#area].get<Record<string, Partial<T>>>(this.#key);
    return this.#revive(saved[this.#key]);
  }
}
