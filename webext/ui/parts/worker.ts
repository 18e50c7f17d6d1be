import type { CommandReply, Commands } from "../../state/commands.ts";

/** The worker's commands, as calls from a page. */
export const worker = new Proxy({} as Commands, {
  get:
    (_, name) =>
    async (...args: unknown[]): Promise<unknown> => {
      const reply: CommandReply = await chrome.runtime.sendMessage({ name, args });
      if ("problem" in reply) throw new Error(reply.problem);
      return reply.value;
    },
});
