// Finds the frame that holds a step's target, and retries while the target is not ready.

import { toJson } from "@bufbuild/protobuf";
import { Fault } from "../../../bridge/wire/fault.ts";
import { type PageNodeJson, type Target, TargetSchema } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { isNotYet, Refusal } from "../../page/refusal.ts";
import type { LocalTarget } from "../../page/target.ts";
import { fits } from "../../policy/pattern.ts";
import { askUntil, tryUntil } from "../../policy/retrying.ts";
import { DocumentGone, ifFrameAnswers } from "../browser/inject.ts";
import { sleep } from "../browser/wait.ts";
import { framesBelow, labelOfFrame } from "./frames.ts";
import type { Frame, Step } from "./step.ts";

export type Attempt<T> = (frame: Frame, target: LocalTarget) => Promise<T>;

export function poll<T>(step: Step, ms: number, ask: () => Promise<T>): Promise<T> {
  return askUntil((pause) => sleep(pause, step.signal), ms, ask);
}

/** Retries while the refusal is temporary or the page is being replaced, but never after input was delivered. */
export function withRetries<T>(step: Step, given: string, attempt: () => Promise<T>): Promise<T> {
  const deliveredBefore = step.delivered;
  const isTemporary = (error: unknown): boolean =>
    (error instanceof DocumentGone || isNotYet(error)) && step.delivered === deliveredBefore;
  const end = Date.now() + step.timeoutMs;
  return tryUntil((pause) => sleep(pause, step.signal), end, isTemporary, attempt).catch((error: unknown) => {
    throw namingTarget(error, given);
  });
}

/** Runs the attempt in the frame that holds the target, with the target as that frame's page script takes it. */
export function onTarget<T>(step: Step, target: Target | undefined, attempt: Attempt<T>): Promise<T> {
  if (!target) throw new Fault("bad_input", "The step needs a target: a ref such as @e3, a CSS selector, or text.");
  return withRetries(step, target.given, () => tryOnTarget(step, target, attempt));
}

/** Like onTarget, but only once, and with refusals left as they are. */
export async function tryOnTarget<T>(step: Step, target: Target, attempt: Attempt<T>): Promise<T> {
  const { witness } = step;
  if (!witness || target.by.case === "described") return tryInItsFrame(step, target, attempt);
  return tryInItsFrame(step, target, async (frame, local) => {
    await witness.describe(frame, local, target.given);
    return attempt(frame, local);
  });
}

async function tryInItsFrame<T>(step: Step, target: Target, attempt: Attempt<T>): Promise<T> {
  if (target.by.case === "ref") return attempt(...(await homeOfRef(step, target.by.value)));
  const local = toJson(TargetSchema, target);
  if (target.by.case === "described") return attempt(await describedFrame(step, target.by.value.frame, local), local);
  const frame = await step.frame();
  try {
    return await attempt(frame, { ...local, deferToFrames: true });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "not_found" && error.details.absent)) throw error;
    const below = await framesBelow(step, frame);
    const holders = await holdersAmong([frame, ...below], local);
    const [holder] = holders;
    if (!holder) throw error;
    if (holders.length === 1) return attempt(await step.frame(holder.id), local);
    const message = `matches elements in ${holders.length} frames. Use a ref from a snapshot, or choose a frame with \`frame\`.`;
    throw new Refusal("ambiguous", message, { final: true });
  }
}

/** A description names its own frame, whichever one `frame` has chosen. */
async function describedFrame(step: Step, pattern: string, target: LocalTarget): Promise<Frame> {
  if (pattern === "") return step.frame(0);
  const frames = await framesBelow(step, await step.frame(0, "read"));
  const labels = await Promise.all(frames.map((frame) => labelOfFrame(step, frame)));
  const named = frames.filter((_, index) => fits(pattern, labels[index] ?? ""));
  const holders = named.length > 1 ? await holdersAmong(named, target) : named;
  if (holders.length > 1) throw new Refusal("ambiguous", `is in ${holders.length} frames.`, { final: true });
  if (holders[0]) return step.frame(holders[0].id);
  throw new Refusal("not_found", "matches nothing: the page shows no such frame that may be read.", { absent: true });
}

/** The frames with the best matches: exact before substring. */
async function holdersAmong(frames: Frame[], target: LocalTarget): Promise<Frame[]> {
  const counts = await Promise.all(frames.map(({ page }) => ifFrameAnswers(page.count(target))));
  const exact = frames.filter((_, index) => counts[index]?.all && !counts[index].loose);
  return exact.length > 0 ? exact : frames.filter((_, index) => counts[index]?.all);
}

async function homeOfRef(step: Step, ref: number): Promise<[Frame, LocalTarget]> {
  const home = step.tab.refs.homeOf(ref);
  const isGone = (error: unknown): undefined => {
    if (Fault.from(error).code !== "not_found") throw error;
  };
  const frame = home && (await step.frame(home.frameId).catch(isGone));
  if (home && frame?.documentId === home.documentId) return [frame, { ref: home.local }];
  const other = step.session.tabs.find((tab) => tab !== step.tab && tab.refs.homeOf(ref))?.record.id;
  const message = other
    ? `belongs to tab ${other}. Switch to it with \`tab ${other}\`.`
    : "is not a ref of the page that is open now. Take a new snapshot.";
  throw new Refusal("stale_ref", message, { final: true, absent: !other });
}

function candidateLine({ role, name, ref, context }: PageNodeJson): string {
  return `\n- ${role}${name ? ` ${JSON.stringify(name)}` : ""} [ref=e${ref}]${context ? ` (in ${context})` : ""}`;
}

function namingTarget(error: unknown, given: string): unknown {
  if (!(error instanceof Refusal)) return error;
  const { code, message } = error;
  const { candidates = [] } = error.details;
  return new Fault(code, `${given} ${message}${candidates.map(candidateLine).join("")}`.trim());
}
