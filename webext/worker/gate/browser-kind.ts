// The kind of browser that the host says this is: "everyday", "visible" or "headless".
import type { Mode } from "../../policy/rules.ts";
import type { Settings } from "../../state/settings.ts";
import { settings } from "../../state/settings.ts";

export class BrowserKind {
  #kind = "";
  #applied: Promise<unknown> = Promise.resolve();

  /**
   * A managed profile starts in open mode. Only the first host's kind is stored, so a later host cannot widen access.
   */
  note(kind: string): void {
    this.#kind = kind;
    const mode: Mode | undefined = kind === "visible" || kind === "headless" ? "open" : undefined;
    const adopt = async (): Promise<void> => {
      if ((await settings.get()).kind) return;
      await settings.update((saved) => Object.assign(saved, { kind, mode: mode ?? saved.mode }));
    };
    this.#applied = adopt().catch(() => undefined);
  }

  /** The settings, after the host's hello has been applied to them. */
  async settings(): Promise<Settings> {
    await this.#applied;
    return settings.get();
  }

  /** Whether tabwire started this browser, on a profile of its own. */
  async isManaged(): Promise<boolean> {
    const { kind } = await this.settings();
    return kind === "visible" || kind === "headless";
  }

  /** Whether there is a window in which a user could answer. */
  hasWindow(): boolean {
    return this.#kind !== "headless";
  }
}

export const browserKind = new BrowserKind();
