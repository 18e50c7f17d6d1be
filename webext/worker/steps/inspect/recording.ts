// Recordings that end in a file: a HAR, a trace or a CPU profile.

import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { RecordStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { listen } from "../../browser/debugger.ts";
import { concealPacked } from "../../session/conceal.ts";
import { HarRecorder, MAX_HAR_REQUESTS } from "../../session/inspect/recordings.ts";
import { readStream } from "../files/stream.ts";
import type { Step } from "../step.ts";
import { admitPage, omissions, readable } from "./logs.ts";
import { disclosable } from "./network.ts";

const PROFILER = ["devtools.timeline", "v8.execute", "disabled-by-default-v8.cpu_profiler"];
const CATEGORIES: Record<string, string[]> = {
  profiler: PROFILER,
  trace: [
    ...PROFILER,
    "blink.user_timing",
    "loading",
    "latencyInfo",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
  ],
};

export async function record(step: Step, { kind, stop, content }: RecordStep): Promise<ActedJson> {
  await admitPage(step);
  if (kind === "har") return stop ? stopHar(step) : startHar(step, content);
  return stop ? stopTracing(step, kind) : startTracing(step, kind);
}

function notRecording(command: string): Fault {
  return new Fault("not_found", `This tab is not recording. Begin with \`${command} start\`.`);
}

function alreadyRecording(command: string): Fault {
  return new Fault("bad_input", `This tab is recording already. End that with \`${command} stop\`.`);
}

function startHar({ tab }: Step, content: string): ActedJson {
  const { recordings } = tab.inspectors;
  if (recordings.har) throw alreadyRecording("network har");
  recordings.har = new HarRecorder(content);
  return {};
}

async function stopHar(step: Step): Promise<ActedJson> {
  const { recordings } = step.tab.inspectors;
  const { har } = recordings;
  if (!har) throw notRecording("network har");
  const shown = await disclosable(step, har.requests);
  const withBodies = new Set(await readable(step, shown, ({ server }) => [server]));
  const withHeaders = new Set(await readable(step, shown, ({ server }) => [server], "read"));
  const closed = { bodyProblem: "this session may not read that site's responses" };
  const exchanges = shown.map(async (request) => ({
    ...request.exchange,
    ...(withHeaders.has(request) ? {} : { responseHeaders: {} }),
    ...(withBodies.has(request) ? await har.bodies.get(request) : closed),
  }));
  const notes = omissions(0, har.requests.length - shown.length);
  if (har.missed > 0) notes.push(`Requests past the limit of ${MAX_HAR_REQUESTS}: ${har.missed}.`);
  if (har.interrupted) notes.push("The debugger was away for a while, and requests of that time are missing.");
  const acted = { exchanges: await step.answered(Promise.all(exchanges)), note: notes.join(" ") };
  recordings.har = undefined;
  return acted;
}

async function startTracing(step: Step, kind: string): Promise<ActedJson> {
  const { recordings } = step.tab.inspectors;
  if (recordings.tracing && !recordings.tracing.lost) throw alreadyRecording(recordings.tracing.kind);
  const traceConfig = { includedCategories: CATEGORIES[kind], excludedCategories: ["*"] };
  await step
    .send("Tracing.start", { transferMode: "ReturnAsStream", streamCompression: "gzip", traceConfig })
    .catch((error) => {
      if (!/already/i.test(Fault.from(error).message)) throw error;
      throw new Fault("blocked", "Chrome records one trace at a time, and another tab has one. End that first.");
    });
  const frames = (await chrome.webNavigation.getAllFrames({ tabId: step.tab.chromeId })) ?? [];
  const pages = new Set(frames.map(({ url }) => url).filter((url) => /^http/.test(url)));
  recordings.tracing = { kind, lost: false, pages };
  return {};
}

async function stopTracing(step: Step, kind: string): Promise<ActedJson> {
  const { recordings } = step.tab.inspectors;
  const { tracing } = recordings;
  if (!tracing) throw notRecording(kind);
  if (tracing.kind !== kind) throw alreadyRecording(tracing.kind);
  recordings.tracing = undefined;
  if (tracing.lost) throw new Fault("not_found", "The recording was lost when the debugger left the tab. Start again.");
  const complete = Promise.withResolvers<Protocol.Tracing.TracingCompleteEvent>();
  const stop = listen(step.tab.chromeId, "Tracing.tracingComplete", complete.resolve);
  const ended = step
    .send("Tracing.end")
    .then(() => step.answered(complete.promise))
    .finally(stop);
  ended.catch(() => undefined);
  // A trace names the addresses, scripts and headers of every frame, and cannot be taken apart by site.
  for (const page of tracing.pages) {
    if (await step.permits(page)) continue;
    throw new Fault(
      "denied",
      `The recording was dropped, because the tab loaded something from ${new URL(page).host} that this session may not read. Ask the user to allow that site, and record again.`,
    );
  }
  const { stream = "", dataLossOccurred } = await ended;
  const note = dataLossOccurred ? "⚠ Chrome's buffer filled up, so events are missing. Record for less long." : "";
  const pieces = await readStream(step, stream, "recording");
  return { pieces: await concealPacked(step.session.name, pieces), note };
}
