// The steps that show a tab's requests.

import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { RequestStep, RequestsStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import type { Logged } from "../../session/inspect/network-log.ts";
import { bodyOf } from "../../session/inspect/network-log.ts";
import type { Step } from "../step.ts";
import { admitPage, omissions, readable } from "./logs.ts";

/** The requests that the session is allowed to see. */
export async function disclosable(step: Step, requests: Logged[]): Promise<Logged[]> {
  return readable(step, await readable(step, requests, ({ page }) => [page]), ({ via }) => via, "read");
}

export async function showRequests(step: Step, { clear }: RequestsStep): Promise<ActedJson> {
  await admitPage(step);
  const log = step.tab.inspectors.network;
  const { requests, dropped } = log;
  const shown = await disclosable(step, requests);
  const notes = omissions(dropped, requests.length - shown.length);
  step.tab.inspectors.keepWatching();
  if (log.attaches > 1) notes.push("The debugger was away for a while, and requests of that time are missing.");
  if (clear) Object.assign(log, { requests: [], dropped: 0, attaches: 1 });
  const exchanges = shown.map(({ exchange }) => ({
    ...exchange,
    requestHeaders: {},
    responseHeaders: {},
    requestBody: "",
  }));
  return { exchanges, note: notes.join(" ") };
}

export async function showRequest(step: Step, { id }: RequestStep): Promise<ActedJson> {
  const request = step.tab.inspectors.network.requests.find(({ exchange }) => exchange.id === id);
  if (!request) throw new Fault("not_found", `This tab has no request ${id}. \`network requests\` lists them.`);
  await step.admit(request.page);
  // A page can request any site with the user's cookies, so reading the response needs a right on that site too.
  await step.admit(request.server);
  for (const address of request.via) await step.admit(address, "read");
  return { exchanges: [{ ...request.exchange, ...(await step.answered(bodyOf(request))) }] };
}
