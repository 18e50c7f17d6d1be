import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Fault } from "../../wire/fault.ts";
import type { Session } from "../session.ts";

export interface Command {
  name: string;
  description: string;
  /** Whole argument lines to offer as the user types. */
  completions?: string[];
  /** Returns what to tell the user. */
  run(session: Session, words: string[]): Promise<string>;
}

export function register(pi: ExtensionAPI, command: Command, session: () => Promise<Session>): void {
  pi.registerCommand(command.name, {
    description: command.description,
    getArgumentCompletions: (typed) => {
      const offers = (command.completions ?? []).filter((offer) => offer.startsWith(typed) && offer !== typed);
      return offers.length > 0 ? offers.map((value) => ({ value, label: value })) : null;
    },
    handler: async (args) => {
      const current = await session();
      try {
        current.tell((await command.run(current, args.match(/\S+/g) ?? [])).trimEnd());
      } catch (error) {
        current.tell(Fault.from(error).message, "error");
      }
    },
  });
}

/** Writes one setting to the user's config file, or removes it, and reads the settings again. */
export async function save(session: Session, key: string, value: string | undefined): Promise<void> {
  const change = value === undefined ? ["unset", key] : ["set", key, "--", value];
  const { warning } = await session.json<{ warning?: string }>(["config", ...change]);
  if (warning) session.tell(warning, "warning");
  await session.loadSettings();
}
