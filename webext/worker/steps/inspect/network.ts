// The steps that show a tab's requests.

import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { RequestStep, RequestsStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import type { Logged } from "../../session/inspect/network-log.ts";
import { bodyOf } from "../../session/inspect/network-log.ts";
import type { Step } from "../step.ts";
import { admitPage, omissions, readable } from "./logs.ts";

/** The pages that must be readable besides the one that asked. */
function pagesBehind({ tab }: Step, { via, senders = [] }: Logged): string[] {
  return [...via, ...senders.flatMap((origin) => tab.inspectors.listedPaths.pagesOf(origin))];
}

/** The requests that the session is allowed to see. */
export async function disclosable(step: Step, requests: Logged[]): Promise<Logged[]> {
  return readable(
    step,
    await readable(step, requests, ({ page }) => [page]),
    (request) => pagesBehind(step, request),
    "read",
  );
}

export async function showRequests(step: Step, { clear }: RequestsStep): Promise<ActedJson> {
  await admitPage(step);
  const log = step.tab.inspectors.network;
  const { requests, dropped } = log;
  const shown = await disclosable(step, requests);
  const notes = omissions(dropped, requests.length - shown.length);
  step.tab.inspectors.keepWatching();
  if (log.attaches > log.clearedAt)
    notes.push("The debugger was away for a while, and requests of that time are missing.");
  const exchanges = shown.map(({ exchange }) => ({
    ...exchange,
    requestHeaders: {},
    responseHeaders: {},
    requestBody: "",
  }));
  if (clear) log.clear();
  return { exchanges, note: notes.join(" ") };
}

export async function showRequest(step: Step, { id }: RequestStep): Promise<ActedJson> {
  const log = step.tab.inspectors.network;
  const request = log.requests.find(({ exchange }) => exchange.id === id);
  if (!request) throw new Fault("not_found", `This tab has no request ${id}. \`network requests\` lists them.`);
  await step.admit(request.page);
  // A page can request any site with the user's cookies, so reading the response needs a right on that site too.
  await step.admit(request.server);
  for (const address of pagesBehind(step, request)) await step.admit(address, "read");
  const { exchange, ended, attach } = request;
  if (!exchange.stream) return { exchanges: [{ ...exchange, ...(await step.answered(bodyOf(request))) }] };
  step.tab.inspectors.keepWatching();
  const body = ended && exchange.resourceType !== "WebSocket" ? await step.answered(bodyOf(request)) : {};
  const hasGap = !ended && attach !== log.attaches;
  return {
    exchanges: [
      { ...exchange, responseBody: body.base64 ? "" : body.responseBody, messages: log.streams.messagesOf(request) },
    ],
    note: hasGap ? "The debugger was away for a while, and messages of that time are missing." : "",
  };
}
