// Remembers when our debugger commands ran. Their events look like the user's, so only the timing tells them apart.

/** Longer than any report of an event takes to reach the worker. */
const MEMORY_MS = 60_000;
/** Chrome answers a drag event before the page has had it, and input that was cut off may still arrive. */
const LATE_MS = 1000;

export type Effect = "input" | "navigation" | "script";

interface Command {
  tabId: number;
  effect: Effect;
  from: number;
  to: number;
}

function effectOf(method: string): Effect | undefined {
  if (method.startsWith("Input.")) return "input";
  if (/^Page\.(navigate|reload)/.test(method)) return "navigation";
  return /^Runtime\.(evaluate|callFunctionOn)$/.test(method) ? "script" : undefined;
}

export class OwnCommands {
  readonly #commands = new Set<Command>();

  /** Sends a command, and remembers for a while when it ran. */
  async time<T>(tabId: number | undefined, method: string, send: () => Promise<T>): Promise<T> {
    const effect = effectOf(method);
    if (!effect || tabId === undefined) return send();
    const command = { tabId, effect, from: Date.now(), to: Number.POSITIVE_INFINITY };
    this.#commands.add(command);
    let lateMs = LATE_MS;
    try {
      const result = await send();
      if (method !== "Input.dispatchDragEvent") lateMs = 0;
      return result;
    } finally {
      command.to = Date.now() + lateMs;
      setTimeout(() => this.#commands.delete(command), MEMORY_MS);
    }
  }

  /** Whether a command of ours ran at any time between from and to. By default one of any effect counts. */
  ranBetween(tabId: number, from: number, to: number, effect?: Effect): boolean {
    return this.#commands
      .values()
      .some(
        (each) => each.tabId === tabId && (!effect || each.effect === effect) && each.from <= to && from <= each.to,
      );
  }
}

export const ownCommands = new OwnCommands();
