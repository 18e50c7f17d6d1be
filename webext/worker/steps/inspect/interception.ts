// The steps that change a tab's requests: `route`, `unroute` and `headers`.

import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { HeadersStep, RouteStep, UnrouteStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import type { Route } from "../../session/inspect/interception.ts";
import type { Step } from "../step.ts";
import { admitPage } from "./logs.ts";

export async function route(step: Step, input: RouteStep): Promise<ActedJson> {
  await admitPage(step);
  const rules = step.tab.inspectors.interception;
  const same = ({ glob, resourceTypes }: Route): boolean =>
    glob === input.glob && `${resourceTypes}` === `${input.resourceTypes}`;
  const added = {
    ...input,
    matcher: new RegExp(input.pattern),
    mayScript: (page: string) => step.permits(page, "script"),
  };
  rules.routes = [...rules.routes.filter((other) => !same(other)), added];
  await step.answered(rules.apply());
  return {};
}

export async function unroute(step: Step, { glob }: UnrouteStep): Promise<ActedJson> {
  const rules = step.tab.inspectors.interception;
  const kept = rules.routes.filter((other) => glob !== "" && other.glob !== glob);
  const removed = rules.routes.length - kept.length;
  if (glob !== "" && removed === 0) {
    const others = kept.map((other) => other.glob).join(", ");
    throw new Fault("not_found", `This tab has no route ${glob}. Its routes: ${others || "none"}.`);
  }
  rules.routes = kept;
  await step.answered(rules.apply());
  return { removedRoutes: removed };
}

export async function setHeaders(step: Step, { url, headers, merge }: HeadersStep): Promise<ActedJson> {
  if (url) await step.admit(url);
  const origin = (url ? new URL(url) : await admitPage(step))?.origin;
  if (!origin) {
    throw new Fault("bad_input", "Headers are sent to one origin only, and the tab is blank. Name it with --url URL.");
  }
  const rules = step.tab.inspectors.interception;
  const all = { ...(merge ? rules.headers.get(origin) : {}), ...headers };
  if (Object.keys(all).length > 0) rules.headers.set(origin, all);
  else rules.headers.delete(origin);
  await step.answered(rules.apply());
  return { subject: origin };
}
