// A single-use link is already spent when the user is asked about its page.
// So the result waits here, and the call that is repeated after their answer makes no second request.
import { Fault } from "../../../bridge/wire/fault.ts";
import { mayBeSingleUse } from "../../policy/single-use.ts";
import type { Call } from "./call.ts";
import { admit } from "./gate.ts";

/** As long as a request stays open. */
const HELD_MS = 3600_000;

/** Skips the signed-in check, for callers whose finished result passes the gate again. */
export const judgedLater = async (): Promise<boolean> => false;

/** A result's `url` is that of the page that the link led to. */
export class Held<T extends { url?: string }> {
  readonly #results = new Map<string, T>();

  /** Gives the result once it is admitted, and holds it if the user is asked. */
  async unless(admission: Promise<unknown>, call: Call, link: string, result: T): Promise<T> {
    try {
      await admission;
      return result;
    } catch (error) {
      if (error instanceof Fault && error.code === "needs_approval" && mayBeSingleUse(link)) {
        const key = keyOf(call, link);
        this.#results.set(key, result);
        setTimeout(() => this.#results.delete(key), HELD_MS);
      }
      throw error;
    }
  }

  /** Gives what is held for the link. It throws while the user has yet to allow that. */
  async release(call: Call, link: string): Promise<T | undefined> {
    const result = this.#results.get(keyOf(call, link));
    if (!result) return undefined;
    await admit(call, { right: "read", url: result.url ?? link, isSignedIn: async () => true });
    this.#results.delete(keyOf(call, link));
    return result;
  }
}

function keyOf({ caller }: Call, link: string): string {
  return `${caller.session} ${link}`;
}
