// Every operation that the host can ask for.
import { create, fromJson } from "@bufbuild/protobuf";
import { Fault } from "../../bridge/wire/fault.ts";
import {
  CallerSchema,
  type Request,
  type RequestJson,
  RequestSchema,
  type ResponseJson,
} from "../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import type { Exchange } from "../../bridge/wire/peer.ts";
import { act, endSessions } from "./act/index.ts";
import type { Call } from "./call.ts";
import { fetchUrl } from "./fetch.ts";
import { type Access, admit } from "./gate.ts";
import { readTab } from "./read-tab.ts";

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
  endSession: { access: "none", run: (_, call) => endSessions(call.caller.session).then(() => ({})) },
  stop: { access: "none", run: () => endSessions().then(() => ({})) },
  act: { access: "per step", run: async (input, call) => ({ acted: await act(input, call) }) },
  fetch: {
    access: ({ url }) => ({ right: "read", url }),
    run: async (input, call) => ({ fetched: await fetchUrl(input, call) }),
  },
  readTab: {
    access: ({ url }) => ({ right: "read", url }),
    run: async (input, call) => ({ tabPage: await readTab(input, call) }),
  },
};

export async function perform(json: RequestJson, exchange: Exchange): Promise<ResponseJson> {
  const { op, caller, timeoutMs } = fromJson(RequestSchema, json, { ignoreUnknownFields: true });
  const operation = op.case && (operations[op.case] as Operation<unknown> | undefined);
  if (!operation) {
    throw new Fault(
      "unsupported",
      "the extension is older than the host: run `tabwire install` to bring it up to date",
    );
  }
  const deadline = timeoutMs > 0 ? Date.now() + timeoutMs : Number.POSITIVE_INFINITY;
  const call: Call = { ...exchange, caller: caller ?? create(CallerSchema), deadline };
  if (typeof operation.access === "function") await admit(call, operation.access(op.value));
  return operation.run(op.value, call);
}
