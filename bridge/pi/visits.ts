// An agent session's tabs outlive reload, resume and fork, and are closed when Pi quits.
import type { ClientHelloJson } from "../wire/gen/tabwire/v1/client_pb.ts";
import type { RequestJson, ResponseJson } from "../wire/gen/tabwire/v1/envelope_pb.ts";
import { Connection, LinkLost, NO_ANSWER } from "./connection.ts";

interface Visit {
  socket: string;
  hello: ClientHelloJson;
}

const TIMEOUT_MS = 5000;

// Pi loads the modules afresh for each session; only globalThis lasts.
const lasting = globalThis as { tabwireVisits?: Map<string, Visit> };
lasting.tabwireVisits ??= new Map();
const visits: Map<string, Visit> = lasting.tabwireVisits;

export function rememberVisit(socket: string, hello: ClientHelloJson): void {
  visits.set(`${hello.session} ${socket}`, { socket, hello });
}

/** Sends a request to each host that a session has used. It starts none, leaves out those that have gone, and fails if another does not answer. */
export async function askVisited(session: string, request: RequestJson): Promise<ResponseJson[]> {
  const ofSession = [...visits.values()].filter(({ hello }) => hello.session === session);
  return (await Promise.all(askEach(ofSession, request))).filter((answer) => answer !== undefined);
}

export async function endVisits(): Promise<void> {
  await Promise.allSettled(askEach([...visits.values()], { endSession: {} }));
  visits.clear();
}

function askEach(some: Visit[], request: RequestJson): Promise<ResponseJson | undefined>[] {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return some.map(async ({ socket, hello }) => {
    const connection = await Connection.open(socket, hello, async () => ({})).catch((error: unknown) => {
      if (!(error instanceof LinkLost) || error.reason === NO_ANSWER) throw error;
    });
    return connection?.call(request, { signal }).finally(() => connection.close());
  });
}
