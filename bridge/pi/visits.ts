// An agent session's tabs outlive reload, resume and fork, and are closed when Pi quits.
import type { ClientHelloJson } from "../wire/gen/tabwire/v1/client_pb.ts";
import type { RequestJson, ResponseJson } from "../wire/gen/tabwire/v1/envelope_pb.ts";
import { Connection } from "./connection.ts";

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

/** Sends a request to each host that a session has used. It starts none, and leaves out those that have gone. */
export function askVisited(session: string, request: RequestJson): Promise<ResponseJson[]> {
  const ofSession = [...visits.values()].filter(({ hello }) => hello.session === session);
  return askEach(ofSession, request);
}

export async function endVisits(): Promise<void> {
  await askEach([...visits.values()], { endSession: {} });
  visits.clear();
}

async function askEach(some: Visit[], request: RequestJson): Promise<ResponseJson[]> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const answers = some.map(async ({ socket, hello }) => {
    const connection = await Connection.open(socket, hello, async () => ({}));
    return connection.call(request, { signal }).finally(() => connection.close());
  });
  return (await Promise.allSettled(answers)).flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []));
}
