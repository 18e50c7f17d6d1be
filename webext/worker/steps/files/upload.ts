// Uploads. The content comes from the host in pieces, waits here, and enters the page once the gate has agreed.
import { base64Encode } from "@bufbuild/protobuf/wire";
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson, UploadStep } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { StagedFile, StageStep } from "../../../../bridge/wire/gen/tabwire/v1/files_pb.ts";
import { siteOf } from "../../../policy/rules.ts";
import { settled } from "../../../state/settings.ts";
import { listen, send } from "../../browser/debugger.ts";
import type { Call } from "../../gate/call.ts";
import { logFiles, needConsent } from "../../gate/files.ts";
import type { Session } from "../../session/session.ts";
import { onWake } from "../../session/tab.ts";
import { contextOf } from "../frames.ts";
import { press } from "../pointer.ts";
import { type Frame, type Step, unlessGone } from "../step.ts";
import { onTarget, poll, withRetries } from "../target.ts";

/** Pieces that no upload collects are dropped after this time. */
const STAGED_MS = 10 * 60_000;
const CHOOSER_MS = 3000;

/** Blobs, which Chrome moves to disk when they grow. */
const staged = new Map<string, Blob[]>();

// The system's chooser would open in front of the user, where no step can answer it.
onWake(({ chromeId: tabId }) => send({ tabId }, "Page.setInterceptFileChooserDialog", { enabled: true }));

export async function stage(_call: Call, _session: Session, { key, piece }: StageStep): Promise<ActedJson> {
  if (!staged.has(key)) {
    staged.set(key, []);
    setTimeout(() => staged.delete(key), STAGED_MS);
  }
  staged.get(key)?.push(new Blob([piece as Uint8Array<ArrayBuffer>]));
  return {};
}

function piecesOf({ key, name, size }: StagedFile): Blob[] {
  const pieces = staged.get(key) ?? [];
  if (pieces.reduce((sum, piece) => sum + piece.size, 0) === size) return pieces;
  throw new Fault("not_found", `${name} did not reach the browser whole, so nothing was attached. Upload it again.`);
}

export async function upload(step: Step, { target, files }: UploadStep): Promise<ActedJson> {
  const contents = files.map(piecesOf);
  const paths = files.map(({ path }) => path);
  let mustConsent = files.some(({ guarded }) => guarded);
  const frame = await onTarget(step, target, async (frame, local) => {
    const { subject, found } = await frame.page.findFileInput(local);
    step.subject = subject;
    if (!found) await step.admit(frame.url, "act");
    await step.admit(frame.url, "upload", paths);
    // Where the gate lets any file through, it has not asked about these.
    if (mustConsent && (await step.permits(frame.url, "upload"))) {
      await needConsent(step.call, {
        site: siteOf(await settled(), new URL(frame.url)),
        right: "upload",
        files: paths,
      });
      mustConsent = false;
    }
    if (!found) await openChooser(step, frame);
    return frame;
  });
  for (const { path, guarded } of files) logFiles(step.call, [path], "upload file", guarded ? "granted" : "allowed");
  // Not sooner: the host sends the step again once the user has agreed to it.
  for (const { key } of files) staged.delete(key);
  await withRetries(step, target?.given ?? "", () => frame.page.expectFiles(files.length));
  for (const [index, pieces] of contents.entries()) {
    for (const piece of pieces)
      await frame.page.takePiece(index, base64Encode(new Uint8Array(await piece.arrayBuffer())));
  }
  step.deliverTo(frame);
  const facts = files.map(({ name, mediaType, modified }) => ({ name, type: mediaType, lastModified: modified }));
  return { note: await unlessGone(frame.page.attachFiles(facts)) };
}

/** Runs in the page's own world, as text. An input that was never put in the page can only travel with an event. */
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
    if (backendNodeId) await step.answered(handOver(session, frame, backendNodeId));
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

async function handOver(session: chrome.debugger.DebuggerSession, frame: Frame, backendNodeId: number): Promise<void> {
  const name = crypto.randomUUID();
  await frame.page.expectFileInput(name);
  const { objectId } = (await send(session, "DOM.resolveNode", { backendNodeId })).object;
  const functionDeclaration = String(pointOut);
  await send(session, "Runtime.callFunctionOn", { objectId, functionDeclaration, arguments: [{ value: name }] });
}
