// Uploads. The files enter the page only after the gate has agreed.

import { base64Encode } from "@bufbuild/protobuf/wire";
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson, UploadStep } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { StageStep } from "../../../../bridge/wire/gen/tabwire/v1/files_pb.ts";
import { siteOf } from "../../../policy/rules.ts";
import { listen, send } from "../../browser/debugger.ts";
import { browserKind } from "../../gate/browser-kind.ts";
import type { Call } from "../../gate/call.ts";
import { logFiles, needConsent } from "../../gate/files.ts";
import type { Session } from "../../session/session.ts";
import { contextOf } from "../frames.ts";
import { press } from "../pointer.ts";
import { type Frame, type Step, unlessGone } from "../step.ts";
import { onTarget, poll, withRetries } from "../target.ts";
import { stagedFiles } from "./staged.ts";

const CHOOSER_MS = 3000;

export async function stage(_call: Call, _session: Session, piece: StageStep): Promise<ActedJson> {
  stagedFiles.add(piece);
  return {};
}

export async function upload(step: Step, { target, files }: UploadStep): Promise<ActedJson> {
  const contents = files.map((file) => stagedFiles.piecesOf(file));
  const paths = files.map(({ path }) => path);
  let mustConsent = files.some(({ guarded }) => guarded);
  const frame = await onTarget(step, target, async (frame, local) => {
    const { subject, found } = await frame.page.findFileInput(local);
    step.subject = subject;
    if (!found) await step.admit(frame.url, "act");
    await step.admit(frame.url, "upload", paths);
    // If the gate allows any upload here, it has not asked about these guarded files, so ask now.
    if (mustConsent && (await step.permits(frame.url, "upload"))) {
      await needConsent(step.call, {
        site: siteOf(await browserKind.settings(), new URL(frame.url)),
        right: "upload",
        files: paths,
      });
      mustConsent = false;
    }
    if (!found) await openChooser(step, frame);
    return frame;
  });
  for (const { path, guarded } of files) logFiles(step.call, [path], "upload file", guarded ? "granted" : "allowed");
  // Dropped only now, because the host repeats the step after the user has agreed.
  for (const file of files) stagedFiles.drop(file);
  await withRetries(step, target?.given ?? "", () => frame.page.expectFiles(files.length));
  for (const [index, pieces] of contents.entries()) {
    for (const piece of pieces)
      await frame.page.takePiece(index, base64Encode(new Uint8Array(await piece.arrayBuffer())));
  }
  step.deliverTo(frame);
  const facts = files.map(({ name, mediaType, modified }) => ({ name, type: mediaType, lastModified: modified }));
  return { note: await unlessGone(frame.page.attachFiles(facts)) };
}

/** Runs in the page's own world. An event hands the input to our page script, even if it is not in the document. */
function pointOut(this: Element, name: string): void {
  if (this.isConnected) this.dispatchEvent(new Event(name, { composed: true }));
  else dispatchEvent(new FocusEvent(name, { relatedTarget: this }));
}

/** Clicks the element that the page script holds, and tells that script which input asked for files. */
async function openChooser(step: Step, frame: Frame): Promise<void> {
  const session = (await contextOf(step, frame))?.session ?? { tabId: step.tab.chromeId };
  let opened: Protocol.Page.FileChooserOpenedEvent | undefined;
  const stop = listen(step.tab.chromeId, "Page.fileChooserOpened", (event) => {
    opened = event;
  });
  try {
    if (session.sessionId) {
      await step.answered(send(session, "Page.enable"));
      await step.answered(send(session, "Page.setInterceptFileChooserDialog", { enabled: true }));
    }
    await press(step, frame, await frame.page.aimAtHeld());
    const chooser = await poll(step, CHOOSER_MS, async () => opened);
    if (!chooser) {
      throw new Fault(
        "not_actionable",
        `${step.subject} was clicked, but asked for no file. Target the input itself, even if it is hidden: input[type=file].`,
      );
    }
    const { backendNodeId } = chooser;
    if (backendNodeId) await step.answered(revealInput(session, frame, backendNodeId));
    if (backendNodeId && (await frame.page.hasFileInput())) return;
    throw new Fault(
      "unsupported",
      `${step.subject} opens a chooser that has no file input in its frame. Target an input[type=file], or ask the user.`,
    );
  } finally {
    stop();
    if (session.sessionId) send(session, "Page.disable").catch(() => undefined);
  }
}

async function revealInput(
  session: chrome.debugger.DebuggerSession,
  frame: Frame,
  backendNodeId: number,
): Promise<void> {
  const name = crypto.randomUUID();
  await frame.page.expectFileInput(name);
  const { objectId } = (await send(session, "DOM.resolveNode", { backendNodeId })).object;
  const functionDeclaration = String(pointOut);
  await send(session, "Runtime.callFunctionOn", { objectId, functionDeclaration, arguments: [{ value: name }] });
}
