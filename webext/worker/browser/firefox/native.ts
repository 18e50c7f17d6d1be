// Firefox's own extension API, and the means to give it Chrome's shape.

interface StreamFilter {
  onstart: () => void;
  write(data: Uint8Array): void;
  close(): void;
}

type Firefox = typeof chrome & {
  tabs: { warmup(tabId: number): Promise<void> };
  webRequest: { filterResponseData(requestId: string): StreamFilter };
};

/** Unset outside Firefox, where nothing calls this folder. */
export const browser = (globalThis as unknown as { browser: Firefox }).browser;

/** An object that has the given members, and otherwise those of the real one. */
export function overlay<T extends object>(real: T, members: object): T {
  return new Proxy(members, { get: (_, name) => Reflect.get(name in members ? members : real, name) }) as T;
}

export function setChrome(members: object): void {
  Object.defineProperty(globalThis, "chrome", { value: overlay(browser, members), configurable: true });
}

type Listener<A extends unknown[]> = (...args: A) => unknown;

/** An event that Firefox lacks. */
export class OwnEvent<A extends unknown[]> {
  readonly #listeners = new Set<Listener<A>>();

  addListener(listener: Listener<A>): void {
    this.#listeners.add(listener);
  }

  removeListener(listener: Listener<A>): void {
    this.#listeners.delete(listener);
  }

  emit(...args: A): void {
    for (const listener of [...this.#listeners]) listener(...args);
  }
}
