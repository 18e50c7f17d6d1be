// Lets an agent follow an address that it was shown with a secret hidden, without learning the secret.
import { Fault } from "../../bridge/wire/fault.ts";
import { HIDDEN, isSecretPair } from "./secrecy.ts";
import { secretParameters } from "./secret-urls.ts";

const MAX_PARAMETERS = 1000;
const RANDOM_SAMPLE = "a1b2c3d4e5f6";
/**
 * Matches a hidden parameter. One nested in another's value is never restored, as it could be bound for another site.
 */
const HIDDEN_PARAMETER = /([?&#;])([^=?&#;]+)=(?:\[hidden\]|%5Bhidden%5D)/gi;

const keyOf = (session: string, url: string, name: string): string =>
  JSON.stringify([session, URL.parse(url)?.origin, name]);

export class HiddenAddresses {
  /** By session, origin and name. Null once two values were seen, because the wrong one would open another page. */
  readonly #values = new Map<string, string | null>();

  /** Notes the secrets of an address that a session has been at. */
  note(session: string, url: string): void {
    for (const { name, value } of secretParameters(url)) {
      if (value === HIDDEN) continue;
      const key = keyOf(session, url, name);
      this.#values.set(key, this.#values.has(key) && this.#values.get(key) !== value ? null : value);
    }
    for (const key of [...this.#values.keys()].slice(0, -MAX_PARAMETERS)) this.#values.delete(key);
  }

  /** A secret goes back only to the origin that it came from, and under the same name. */
  restore(session: string, url: string): string {
    return url.replace(HIDDEN_PARAMETER, (whole, lead: string, name: string, at: number) => {
      const isNested = lead === "?" && url.lastIndexOf("=", at) >= 0;
      const key = keyOf(session, url, name);
      const value = isNested ? undefined : this.#values.get(key);
      // A literal [hidden] under an ordinary name, as in a search for that CSS selector, was not put there by us.
      if (!this.#values.has(key) && !isSecretPair(name, RANDOM_SAMPLE)) return whole;
      if (value) return `${lead}${name}=${value}`;
      throw new Fault(
        "bad_input",
        "This URL was shown with a secret hidden, and would not work. Use the URL that led to it, or click its link with agent_browser.",
      );
    });
  }

  forget(hasEnded: (session: string) => boolean): void {
    for (const key of this.#values.keys()) if (hasEnded(JSON.parse(key)[0])) this.#values.delete(key);
  }
}
