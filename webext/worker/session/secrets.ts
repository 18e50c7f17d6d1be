// The secrets that agent sessions have met, kept across restarts of the worker.

import { isWithin } from "../../policy/agents.ts";
import { HiddenAddresses } from "../../policy/hidden-addresses.ts";
import type { SavedSecrets } from "../../policy/known-secrets.ts";
import { KnownSecrets } from "../../policy/known-secrets.ts";
import type { Mask } from "../../policy/mask.ts";
import type { Sighting } from "../../policy/secrecy.ts";
import { secretParameters } from "../../policy/secret-urls.ts";
import { Stored } from "../../state/stored.ts";

const MAX_GIVEN = 300;

export class SessionSecrets {
  readonly addresses = new HiddenAddresses();
  /** Resolves once the secrets that an earlier worker saw are known again. */
  restored: Promise<void> = Promise.resolve();
  readonly #known = new KnownSecrets();
  /** Session storage is never written to disk. */
  readonly #saved = new Stored<SavedSecrets>("session", "secrets", (saved) => ({ ...saved }) as SavedSecrets);
  /** Secrets in URLs that an agent gave us. They stay visible: it has them already, and needs the links that carry them. */
  #given: string[] = [];

  start(): void {
    this.restored = this.#saved.get().then((saved) => this.#known.restore(saved));
  }

  learn(session: string, sighting: Sighting): void {
    if (this.#known.learn(session, sighting)) void this.#save();
  }

  noteGivenUrl(url: string): void {
    this.#given = [...this.#given, ...secretsIn(url)].slice(-MAX_GIVEN);
  }

  /** Learns the secrets in the address that a tab has come to. */
  learnFromUrl(session: string, url: string): void {
    this.learn(session, { values: secretsIn(url).filter((value) => !this.#given.includes(value)), origins: [url] });
  }

  /** The mask for what came from these URLs or, with none given, from anywhere. */
  maskAt(session: string, urls?: string[]): Mask {
    return this.#known.maskAt(session, urls);
  }

  /** Forgets the secrets of a session and those named within it or, with no name, all. */
  forget(session: string | undefined): void {
    const hasEnded = (name: string): boolean => session === undefined || isWithin(name, session);
    this.addresses.forget(hasEnded);
    if (this.#known.forget(hasEnded)) void this.#save();
  }

  async #save(): Promise<void> {
    await this.restored;
    await this.#saved.update((saved) => {
      for (const key of Object.keys(saved)) delete saved[key];
      Object.assign(saved, this.#known.toSaved());
    });
  }
}

export const secrets = new SessionSecrets();

function secretsIn(url: string): string[] {
  return secretParameters(url).map(({ value }) => new URLSearchParams(`=${value}`).get("") ?? value);
}
