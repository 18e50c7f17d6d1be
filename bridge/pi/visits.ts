// An agent session's tabs outlive reload, resume and fork, and are closed when Pi quits.
import type { ClientHelloJson } from "../wire/gen/tabwire/v1/client_pb.ts";
import { Connection } from "./connection.ts";

interface Visit {
  socket: string;
  hello: ClientHelloJson;
}

const GOODBYE_MS = 3000;

// Pi loads the modules afresh for each session; only globalThis lasts.
const lasting = globalThis as { tabwireVisits?: Map<string, Visit> };
lasting.tabwireVisits ??= new Map();
const visits: Map<string, Visit> = lasting.tabwireVisits;

export function rememberVisit(socket: string, hello: ClientHelloJson): void {
  visits.set(`${hello.session} ${socket}`, { socket, hello });
}

/** A host that has gone took its tabs with it, so failures do not matter. */
export async function endVisits(): Promise<void> {
  const signal = AbortSignal.timeout(GOODBYE_MS);
  const goodbyes = [...visits.values()].map(async ({ socket, hello }) => {
    const connection = await Connection.open(socket, hello, async () => ({}));
    await connection.call({ endSession: {} }, { signal }).finally(() => connection.close());
  });
  visits.clear();
  await Promise.allSettled(goodbyes);
}
