// What one tab is loading. web-events.ts keeps it current without the debugger, and debugger-events.ts with it.
import { abortable, within } from "../wait.ts";
import { Navigation } from "./navigation.ts";
import { Traffic } from "./traffic.ts";

/** setTimeout fires at once when it is given Infinity. */
const MAX_TIMER_MS = 60_000;

export class Loading {
  readonly navigation = new Navigation(() => this.notify());
  readonly traffic = new Traffic(() => this.notify());
  #changed = Promise.withResolvers<void>();

  /** Waits for a condition on this tab, and says whether it came true within ms. */
  async until(condition: () => boolean, ms: number, signal: AbortSignal): Promise<boolean> {
    const end = Date.now() + ms;
    while (!condition()) {
      if (Date.now() >= end) return false;
      await abortable(within(Math.min(end - Date.now(), MAX_TIMER_MS), this.#changed.promise), signal);
    }
    return true;
  }

  /** Makes each waiting until() check its condition again. */
  notify(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}
