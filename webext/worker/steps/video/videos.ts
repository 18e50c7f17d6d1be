// The steps that start a session's video, end it, and hand it to the host.

import { base64Encode } from "@bufbuild/protobuf/wire";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { StartVideoStep, VideoStep } from "../../../../bridge/wire/gen/tabwire/v1/video_pb.ts";
import { isWithin } from "../../../policy/agents.ts";
import { storedVideos } from "../../../state/videos.ts";
import type { Call } from "../../gate/call.ts";
import type { Session } from "../../session/session.ts";
import { admitPage } from "../inspect/logs.ts";
import type { Step } from "../step.ts";
import { Recorder } from "./recorder.ts";

const KEPT_MS = 24 * 3600_000;
const FIRST_PICTURE_MS = 10_000;

/** By session. */
const running = new Map<string, Recorder>();

export async function startVideo(step: Step, settings: StartVideoStep): Promise<ActedJson> {
  const { call, session } = step;
  await admitPage(step);
  if ((await storedVideos.get(session.name)) || running.has(session.name))
    throw new Fault(
      "bad_input",
      "This session has a video already. Save it with `record stop`, or use `record restart`.",
    );
  const recorder = new Recorder(call, session, settings);
  running.set(session.name, recorder);
  void recorder.ended.then(() => running.delete(session.name));
  if ((await recorder.hasBegun(FIRST_PICTURE_MS + step.timeoutMs)) && !step.signal.aborted) return {};
  await recorder.stop();
  const reason = (await storedVideos.get(session.name))?.video.cutShort || "no safe picture of the page could be taken";
  await storedVideos.discard(session.name);
  throw new Fault("not_actionable", `The video did not start: ${reason}.`);
}

export async function video(_call: Call, { name }: Session, { action }: VideoStep): Promise<ActedJson> {
  if (action === "list") {
    const own = (await storedVideos.all()).filter(({ session }) => isWithin(session, name));
    return { videos: own.map(({ session }) => ({ within: session.slice(name.length + 1) })) };
  }
  await running.get(name)?.stop();
  if (action === "discard") return storedVideos.discard(name).then(() => ({}));
  const stored = await storedVideos.get(name);
  if (!stored) return {};
  const frames = await storedVideos.frames(name);
  const cutShort = stored.hasEnded ? stored.video.cutShort : "the browser, or tabwire's extension, was ended";
  return {
    videos: [{ ...stored.video, cutShort, frames: frames.map(({ frame }) => frame) }],
    pieces: frames.map(({ data }) => base64Encode(data)),
  };
}

/** A video that nobody came to save is deleted after a day. */
export function listenForOldVideos(): void {
  chrome.alarms.onAlarm.addListener(async () => {
    for (const { session, startedAt } of await storedVideos.all())
      if (Date.now() - startedAt > KEPT_MS && !running.has(session)) await storedVideos.discard(session);
  });
}
