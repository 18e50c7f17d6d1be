// The worker's line to webext/studio, whose page is open while any video is being made.

import type { StudioOrder, StudioReply } from "../../../state/studio.ts";
import { NEVER, Slots, within } from "../../browser/wait.ts";

const ANSWER_MS = 20_000;

const users = new Set<string>();
const door = new Slots(1);

export function enterStudio(session: string): Promise<void> {
  users.add(session);
  return door.run(async () => {
    if (await chrome.offscreen.hasDocument()) return;
    const justification = "Encodes the video that an agent records";
    await chrome.offscreen.createDocument({ url: "studio.html", reasons: ["BLOBS"], justification });
  }, NEVER);
}

export function leaveStudio(session: string): Promise<void> {
  users.delete(session);
  return door.run(async () => {
    if (users.size === 0) await chrome.offscreen.closeDocument().catch(() => undefined);
  }, NEVER);
}

/** Returns the size of the video so far. */
export async function tellStudio(order: StudioOrder): Promise<number> {
  const reply = await within(ANSWER_MS, chrome.runtime.sendMessage<StudioOrder, StudioReply>(order));
  if (!reply || "problem" in reply) throw new Error(reply?.problem ?? "it stopped answering");
  return reply.bytes;
}
