// Recordings that end in a file: a HAR, a trace or a CPU profile.
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { RecordStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { listen } from "../../browser/debugger.ts";
import { concealPacked } from "../../session/conceal.ts";
import { onTabEvent, perTab } from "../../session/events.ts";
import { onWake } from "../../session/tab.ts";
import { readStream } from "../files/stream.ts";
import type { Step } from "../step.ts";
import { admitPage, omissions, readable } from "./logs.ts";
import { bodyOf, disclosable, type Logged, trafficOf } from "./network.ts";

const MAX_HAR_REQUESTS = 5000;
const MAX_HAR_BODIES = 24 << 20;
const TEXTUAL = /^text\/|json|xml|javascript|urlencoded/;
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

/** Fetches each body as its response ends, because Chrome forgets them at the next navigation. */
class HarRecorder {
  readonly requests: Logged[] = [];
  readonly bodies = new Map<Logged, ReturnType<typeof bodyOf>>();
  missed = 0;
  interrupted = false;
  readonly #content: string;
  #room = MAX_HAR_BODIES;

  constructor(content: string) {
    this.#content = content;
  }

  began(request: Logged): void {
    if (this.requests.length < MAX_HAR_REQUESTS) this.requests.push(request);
    else this.missed++;
  }

  finished(request: Logged): void {
    const wanted =
      this.#content === "all" || (this.#content === "text" && TEXTUAL.test(request.exchange.mimeType ?? ""));
    if (wanted && this.requests.includes(request)) this.bodies.set(request, this.#keep(request));
  }

  async #keep(request: Logged): ReturnType<typeof bodyOf> {
    const body = await bodyOf(request);
    const length = body.responseBody?.length ?? 0;
    if (length > this.#room) return { bodyProblem: `the recording's bodies are over ${MAX_HAR_BODIES >> 20} MB` };
    this.#room -= length;
    return body;
  }
}

const recordingsOf = perTab(
  (): { har?: HarRecorder; tracing?: { kind: string; lost: boolean; pages: Set<string> } } => ({}),
);

onWake(async (tab) => {
  const { har, tracing } = recordingsOf(tab);
  if (har) har.interrupted = true;
  if (tracing) tracing.lost = true;
});

onTabEvent("Network.requestWillBeSent", (tab, { request, documentURL }) => {
  for (const url of [request.url, documentURL])
    if (/^http/.test(url)) recordingsOf(tab).tracing?.pages.add(url.replace(/[?#].*/s, ""));
});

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
  const recordings = recordingsOf(tab);
  if (recordings.har) throw alreadyRecording("network har");
  recordings.har = new HarRecorder(content);
  trafficOf(tab).recorder = recordings.har;
  tab.keepAwake.add("har");
  return {};
}

async function stopHar(step: Step): Promise<ActedJson> {
  const recordings = recordingsOf(step.tab);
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
  trafficOf(step.tab).recorder = undefined;
  step.tab.keepAwake.delete("har");
  return acted;
}

async function startTracing(step: Step, kind: string): Promise<ActedJson> {
  const recordings = recordingsOf(step.tab);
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
  step.tab.keepAwake.add("tracing");
  return {};
}

async function stopTracing(step: Step, kind: string): Promise<ActedJson> {
  const recordings = recordingsOf(step.tab);
  const { tracing } = recordings;
  if (!tracing) throw notRecording(kind);
  if (tracing.kind !== kind) throw alreadyRecording(tracing.kind);
  recordings.tracing = undefined;
  step.tab.keepAwake.delete("tracing");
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
