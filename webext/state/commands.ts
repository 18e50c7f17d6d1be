// What our own pages can ask of the worker. worker/link/ui-commands.ts serves it.

import type { HostStatusJson } from "../../bridge/wire/gen/tabwire/v1/client_pb.ts";
import type { Asker } from "../policy/agents.ts";
import type { SessionGrant, UserChoice } from "../policy/ledger.ts";
import type { Scope } from "../policy/rules.ts";

/** What an agent session is doing, or last did. */
export interface AgentStatus {
  asker: Asker;
  operation: string;
  site: string;
  busy: boolean;
  at: number;
}

export type Connection = { host: HostStatusJson; roundTripMs: number } | { problem: string };

export interface SessionView {
  asker: Asker;
  status?: AgentStatus;
  tabs: { id: number; title: string; url: string; isUsers: boolean }[];
}

export interface TabView {
  id: number;
  title: string;
  /** Unset for a page that cannot be shared. */
  site?: string;
  /** "read only" is any tab of a browser in which agents cannot act. */
  state: "private" | "shared" | "agent's" | "read only";
}

export interface Commands {
  connection(): Promise<Connection>;
  sessions(): Promise<SessionView[]>;
  activeTab(): Promise<TabView | undefined>;
  answer(requestId: string, choice: UserChoice): Promise<void>;
  grant(scope: Scope): Promise<void>;
  revoke(entry: Scope | SessionGrant): Promise<void>;
  share(tabId: number): Promise<void>;
  unshare(tabId: number): Promise<void>;
  answerHandover(id: string, stage: "taken" | "done" | "declined"): Promise<void>;
  takeOver(tabId: number, asker: Asker): Promise<void>;
  startPick(tabId: number): Promise<void>;
  acceptPick(id: string): Promise<void>;
  declinePick(id: string): Promise<void>;
  showTab(tabId: number): Promise<void>;
  stop(): Promise<void>;
  resume(): Promise<void>;
}

export type CommandReply = { value: unknown } | { problem: string };
