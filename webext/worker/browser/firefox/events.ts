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
  readonly #holdsRequest: boolean;
  readonly #listeners = new Map<Listener<D>, { relay: Listener<D>; filter?: Filter }>();

  /**
   * An event for which `adapt` gives nothing is dropped. It runs once for each listener.
   * Firefox sends webRequest's events when it is idle, so they can come after the page that they brought has been read.
   * With `holdsRequest`, the request goes on only once each listener has heard of it, and of all that went before.
   */
  constructor(native: object, adapt: (details: D) => D | undefined, holdsRequest = false) {
    this.#native = native as NativeEvent<D>;
    this.#adapt = adapt;
    this.#holdsRequest = holdsRequest;
  }

  addListener(listener: Listener<D>, filter?: Filter, extras?: string[]): void {
    const relay = (details: D): Promise<void> =>
      ownTabs.answer(() => {
        const adapted = this.#listeners.has(listener) && this.#adapt(details);
        if (adapted) listener(adapted);
      });
    this.#listeners.set(listener, { relay, filter });
    // Firefox shows every header, and refuses the option that asks for that.
    const known = extras?.filter((extra) => extra !== "extraHeaders");
    const options = [filter, this.#holdsRequest ? [...(known ?? []), "blocking"] : known];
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
