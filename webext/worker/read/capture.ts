// Joins the captures of a tab's frames into one document.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { FrameSlot } from "../../../extractors/capture.ts";
import type { CaptureFunctions, FrameCapture } from "../../page/bundles/capture.ts";
import { ifFrameAnswers, inject } from "../browser/inject.ts";
import { permits } from "../gate/gate.ts";
import { secrets } from "../session/secrets.ts";
import type { ReadingTab } from "./reading-tab.ts";
import type { WholeRead } from "./whole.ts";

/** With `whole`, frames give what they do not draw too. */
type Tab = Pick<ReadingTab, "id" | "call"> & { whole?: WholeRead };
type Frame = chrome.webNavigation.GetAllFrameResultDetails;

/** Joins the frames into a reading tab's capture, within the limit. */
export async function withFrames(
  top: FrameCapture,
  tab: ReadingTab,
  maxBytes: number,
  whole?: WholeRead,
): Promise<string> {
  const html = await joinFrames(top, 0, { id: tab.id, call: tab.call, whole }, maxBytes);
  if (maxBytes > 0 && html.length > maxBytes) {
    throw new Fault("too_large", `${tab.navigation.url} and its frames are over the limit of ${maxBytes >> 20} MB`);
  }
  return html;
}

/** Puts the contents of its frames into the capture of one frame. */
export async function joinFrames(top: FrameCapture, frameId: number, tab: Tab, maxBytes: number): Promise<string> {
  const frames = top.slots.length > 0 ? await chrome.webNavigation.getAllFrames({ tabId: tab.id }) : [];
  return fill(top, frameId, frames ?? [], tab, maxBytes);
}

async function fill(parent: FrameCapture, id: number, frames: Frame[], tab: Tab, maxBytes: number): Promise<string> {
  secrets.learn(tab.call.caller.session, parent.secrets);
  if (parent.slots.length === 0) return parent.parts.join("");
  const captured = await Promise.all(
    frames
      .filter((frame) => frame.parentFrameId === id && !frame.errorOccurred)
      .map(async (frame) => ({ frame, capture: await captureFrame(frame, tab, maxBytes) })),
  );
  const contentOf = async (slot: FrameSlot): Promise<string> => {
    // Frames inside shadow roots have no index, so they are told apart by their URL, and then by their order.
    const alike = captured.filter(({ capture }) => capture?.index === slot.index);
    const match = alike.find(({ frame }) => frame.url === slot.url) ?? alike[0];
    if (!match?.capture) return "";
    captured.splice(captured.indexOf(match), 1);
    return fill(match.capture, match.frame.frameId, frames, tab, maxBytes);
  };
  const contents = await Promise.all(parent.slots.map(contentOf));
  return parent.parts.map((part, i) => part + (contents[i] ?? "")).join("");
}

async function captureFrame(frame: Frame, tab: Tab, maxBytes: number): Promise<FrameCapture | undefined> {
  // An about: or data: frame holds its parent's content, which the gate has already admitted.
  const { url } = frame;
  const allowed = /^(about|data):/.test(url) || (await permits(tab.call, { right: "read", url }));
  if (!allowed) return undefined;
  const page = inject<CaptureFunctions>("capture", { tabId: tab.id, documentId: frame.documentId }, tab.call.signal);
  const drawn = await ifFrameAnswers(page.capture(maxBytes));
  if (!drawn || !tab.whole || !(await ifFrameAnswers(page.holdsMore()))) return drawn;
  return tab.whole.capture(frame.documentId, maxBytes).catch(() => drawn);
}
