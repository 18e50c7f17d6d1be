// Every operation that the host can ask for.

import { create, fromJson } from "@bufbuild/protobuf";
import type { Act } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import {
  CallerSchema,
  type Request,
  type RequestJson,
  RequestSchema,
  type ResponseJson,
} from "../../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import type { Exchange } from "../../../bridge/wire/peer.ts";
import type { Access } from "../../policy/rules.ts";
import { requireAbility, requireSightOfRequests } from "../browser/abilities.ts";
import { olderThanHost } from "../browser/build.ts";
import { checkDebugger } from "../browser/debugger-policy.ts";
import type { Call } from "../gate/call.ts";
import { admitFile } from "../gate/files.ts";
import { admit } from "../gate/gate.ts";
import { loopback } from "../gate/loopback.ts";
import { awaitAnswer, endGrants } from "../gate/requests.ts";
import { runningCalls } from "../gate/running-calls.ts";
import { fetchUrl } from "../read/fetch.ts";
import { readTab } from "../read/read-tab.ts";
import { concealFetched, concealPage } from "../session/conceal.ts";
import { secrets } from "../session/secrets.ts";
import { awaitPick } from "../steps/pick/picks.ts";
import { act, endSessions } from "../steps/run.ts";

type Name = NonNullable<Request["op"]["case"]>;
type Input<N extends Name> = Extract<Request["op"], { case: N }>["value"];

interface Operation<I> {
  /**
   * What the gate must allow before the operation starts. "none" touches no site. "per step" is for an operation
   * whose site is known only as it runs. Whatever is declared here, each site met on the way passes the gate too.
   */
  access: ((input: I) => Access) | "none" | "per step";
  run(input: I, call: Call): Promise<ResponseJson>;
}

const operations: { [N in Name]?: Operation<Input<N>> } = {
  ping: { access: "none", run: async () => ({}) },
  checkDebugger: { access: "none", run: () => checkDebugger().then(() => ({})) },
  endSession: { access: "none", run: (_, call) => end(call.caller.session) },
  stop: { access: "none", run: () => end(undefined) },
  awaitAnswer: { access: "none", run: ({ request }, call) => awaitAnswer(request, call).then(() => ({})) },
  awaitPick: { access: "none", run: (_, call) => awaitPick(call).then(() => ({})) },
  fileAccess: { access: "none", run: (input, call) => admitFile(call, input).then(() => ({})) },
  act: {
    access: "per step",
    run: async (input, call) => {
      const { step } = input;
      if (step.case !== "close") requireAbility("act");
      if (step.case === "open" || step.case === "newTab") loopback.noteNamed(call.caller.session, step.value.url);
      return { acted: await act(input, call) };
    },
  },
  fetch: {
    access: ({ url, named }) => ({ right: "read", url, named }),
    run: async (input, call) => ({ fetched: await concealFetched(call.caller.session, await fetchUrl(input, call)) }),
  },
  readTab: {
    access: ({ url, named }) => ({ right: "read", url, named }),
    run: async (input, call) => ({ tabPage: await concealPage(call.caller.session, await readTab(input, call)) }),
  },
};

/** Ends one agent session or, with no name, all. */
async function end(session: string | undefined): Promise<ResponseJson> {
  const ended = await endSessions(session);
  secrets.forget(session);
  await endGrants(session);
  await loopback.forget(session);
  return { ended };
}

function nameOf(op: Request["op"]): string {
  if (op.case === "fetch" || op.case === "readTab") return "read";
  const name = (op.case === "act" ? op.value.step.case : op.case) ?? "";
  return name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

function destinationOf(op: Request["op"]): { url: string } | undefined {
  if (op.case === "fetch" || op.case === "readTab") return op.value;
  const step = op.case === "act" ? op.value.step : undefined;
  return step?.case === "open" || step?.case === "newTab" ? step.value : undefined;
}

function isFollowUp({ step }: Act): boolean {
  return (
    (step.case === "capture" && step.value.onlyIfShort) || (step.case === "collect" && step.value.action === "take")
  );
}

/** A field that only a newer host knows may change what is asked for, so the request is not carried out without it. */
function understand(json: RequestJson): Request {
  try {
    return fromJson(RequestSchema, json);
  } catch {
    fromJson(RequestSchema, json, { ignoreUnknownFields: true }); // Throws for a request that is malformed.
    throw olderThanHost();
  }
}

export async function perform(json: RequestJson, exchange: Exchange): Promise<ResponseJson> {
  const { op, caller, timeoutMs } = understand(json);
  const operation = op.case && (operations[op.case] as Operation<unknown> | undefined);
  if (!operation) throw olderThanHost();
  const deadline = timeoutMs > 0 ? Date.now() + timeoutMs : Number.POSITIVE_INFINITY;
  const call: Call = {
    ...exchange,
    caller: caller ?? create(CallerSchema),
    operation: nameOf(op),
    isFollowUp: op.case === "act" && isFollowUp(op.value),
    deadline,
    logged: new Set(),
    spentGrants: [],
  };
  const { access } = operation;
  if (access === "none") return operation.run(op.value, call);
  const destination = destinationOf(op);
  if (destination) destination.url = secrets.addresses.restore(call.caller.session, destination.url);
  return runningCalls.unlessStopped(call, async (stoppable) => {
    await requireSightOfRequests();
    if (access !== "per step") await admit(stoppable, access(op.value));
    return operation.run(op.value, stoppable);
  });
}
