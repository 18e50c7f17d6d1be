// A link that is good only once has been spent by the time that the user is asked about its page.
// So the result waits here, and the call that is repeated after their answer makes no second request.
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { Call } from "../../call.ts";
import { REQUEST_MS } from "../requests.ts";
import { mayBeSingleUse } from "../single-use.ts";

export class Held<T> {
  readonly #results = new Map<string, T>();

  /** Waits for the gate, and holds the result if the gate asks the user. */
  async unless<R>(admission: Promise<R>, call: Call, url: string, result: T): Promise<R> {
    try {
      return await admission;
    } catch (error) {
      if (error instanceof Fault && error.code === "needs_approval" && mayBeSingleUse(url)) {
        const key = keyOf(call, url);
        this.#results.set(key, result);
        setTimeout(() => this.#results.delete(key), REQUEST_MS);
      }
      throw error;
    }
  }

  /** Gives what is held for the address, once `admit` has let it go. */
  async release(call: Call, url: string, admit: (result: T) => Promise<void>): Promise<T | undefined> {
    const result = this.#results.get(keyOf(call, url));
    if (result === undefined) return undefined;
    await admit(result);
    this.#results.delete(keyOf(call, url));
    return result;
  }
}

function keyOf({ caller }: Call, url: string): string {
  return `${caller.session} ${url}`;
}
