// Joins the captures of a tab's frames into one document.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { FrameSlot } from "../../../extractors/capture.ts";
import type { CaptureFunctions, FrameCapture } from "../../page/bundles/capture.ts";
import { ifFrameAnswers, inject } from "../browser/inject.ts";
import { permits } from "../gate/gate.ts";
import { secrets } from "../session/secrets.ts";
import type { ReadingTab } from "./reading-tab.ts";

type Tab = Pick<ReadingTab, "id" | "call">;
type Frame = chrome.webNavigation.GetAllFrameResultDetails;

export async function captureTab(tab: ReadingTab, maxBytes: number): Promise<string> {
  const top = await (await tab.page<CaptureFunctions>("capture")).capture(maxBytes);
  const html = await joinFrames(top, 0, tab, maxBytes);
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
  return ifFrameAnswers(page.capture(maxBytes));
}
