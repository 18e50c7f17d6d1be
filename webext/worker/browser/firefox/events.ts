// One of Firefox's events, told as Chrome would tell it.
import { ownTabs } from "./own-tabs.ts";

type Listener<D> = (details: D) => unknown;
type Filter = { types?: string[]; tabId?: number };

interface NativeEvent<D> {
  addListener(listener: Listener<D>, ...options: unknown[]): void;
  removeListener(listener: Listener<D>): void;
}

export class AdaptedEvent<D extends { tabId: number; type?: string }> {
  readonly #native: NativeEvent<D>;
  readonly #adapt: (details: D) => D | undefined;
  readonly #listeners = new Map<Listener<D>, { relay: Listener<D>; filter?: Filter }>();

  /** An event for which `adapt` gives nothing is dropped. It runs once for each listener. */
  constructor(native: object, adapt: (details: D) => D | undefined) {
    this.#native = native as NativeEvent<D>;
    this.#adapt = adapt;
  }

  addListener(listener: Listener<D>, filter?: Filter, extras?: string[]): void {
    const relay = (details: D): void =>
      ownTabs.inTurn(() => {
        const adapted = this.#listeners.has(listener) && this.#adapt(details);
        if (adapted) listener(adapted);
      });
    this.#listeners.set(listener, { relay, filter });
    // Firefox shows every header, and refuses the option that asks for that.
    const options = [filter, extras?.filter((extra) => extra !== "extraHeaders")];
    this.#native.addListener(relay, ...options.filter((option) => option !== undefined));
  }

  removeListener(listener: Listener<D>): void {
    const { relay } = this.#listeners.get(listener) ?? {};
    if (relay) this.#native.removeListener(relay);
    this.#listeners.delete(listener);
  }

  /** Tells of something that Firefox does not. */
  emit(details: D): void {
    for (const [listener, { filter = {} }] of [...this.#listeners]) {
      const { types, tabId = details.tabId } = filter;
      if (tabId === details.tabId && (!types || types.includes(details.type ?? ""))) listener(details);
    }
  }
}
