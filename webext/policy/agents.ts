// The names of agent sessions. "a/b" is a named set of tabs within session "a", and shares its grants.

/** An agent session, as it describes itself. */
export interface Asker {
  session: string;
  agent: string;
  cwd: string;
}

export function rootSession(name: string): string {
  return name.replace(/\/.*/s, "");
}

/** Whether the agent is on another machine. bridge/wire/far.go has the same prefix. */
export function isFar(session: string): boolean {
  return session.startsWith("far:");
}

/** Whether a session is the outer one, or was named within it. */
export function isWithin(session: string, outer: string): boolean {
  return `${session}/`.startsWith(`${outer}/`);
}
