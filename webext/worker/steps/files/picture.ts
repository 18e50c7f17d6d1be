// Screenshots and PDFs.

import { create } from "@bufbuild/protobuf";
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../../bridge/wire/fault.ts";
import {
  type ActedJson,
  type ScreenshotStep,
  SnapshotStepSchema,
} from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { AnnotationJson } from "../../../../bridge/wire/gen/tabwire/v1/files_pb.ts";
import type { Box } from "../../../page/picture.ts";
import { Refusal } from "../../../page/refusal.ts";
import { whileRedrawing } from "../../browser/debugger.ts";
import { FRAME_TIMEOUT_MS, ifFrameAnswers } from "../../browser/inject.ts";
import { within } from "../../browser/wait.ts";
import { secrets } from "../../session/secrets.ts";
import { permitsAll } from "../disclosure.ts";
import { framesBelow, toTab } from "../frames.ts";
import { snapshot } from "../snapshot.ts";
import type { Frame, Step } from "../step.ts";
import { onTarget, withRetries } from "../target.ts";
import { awaitFrames, overlap, placeOnceScrolled, steadyPicture } from "./drawn-frames.ts";
import { readStream } from "./stream.ts";

/** Past the size of a GPU texture, Chrome repeats the top of the page. */
const TILE_PIXELS = 8192;
const MAX_PIXELS = 40e6;
const MAX_BASE64_LENGTH = 56 << 20;
const MAX_LABELS = 500;
const MAX_NAMED_FOLDS = 4;
const PAINT = "█".repeat(6);

/** Takes the picture with secrets painted over and unreadable frames greyed out. */
async function whileMasked(step: Step, take: (frames: Frame[]) => Promise<ActedJson>): Promise<ActedJson> {
  const frames = await withRetries(step, "", async () => {
    const top = await step.frame(0);
    return [top, ...(await framesBelow(step, top))];
  });
  try {
    const ids = frames.map(({ id }) => id);
    const hasUnreadable = !(await permitsAll(step, []));
    const blanked = (await Promise.all(frames.map(({ page }) => page.veil(ids, hasUnreadable)))).reduce(
      (sum, count) => sum + count,
    );
    await Promise.all(frames.map((frame) => paintCopies(step, frame)));
    const acted = await step.tab.lens.run(() => take(frames), step.signal);
    // A page that loaded meanwhile has been neither admitted nor masked.
    if ((await step.frame(0)).documentId !== frames[0]?.documentId)
      throw new Fault("not_actionable", "The page navigated while its picture was taken. Try again.");
    const note = blanked > 0 && `Frames that could not be read are grey: ${blanked}.`;
    return { ...acted, note: [acted.note, note].filter(Boolean).join(" ") };
  } finally {
    await within(FRAME_TIMEOUT_MS, Promise.allSettled(frames.map(({ page }) => page.restore())));
  }
}

async function paintCopies(step: Step, { page, url }: Frame): Promise<void> {
  const mask = secrets.maskAt(step.session.name, [url]);
  if (mask.isEmpty) return;
  const paint = (text: string): [string, string] => [text, mask.text(text, () => PAINT)];
  const pairs = (await page.texts()).map(paint).filter(([text, painted]) => text !== painted);
  if (pairs.length > 0) await page.paintCopies(pairs);
}

function capture(step: Step, request: Protocol.Page.CaptureScreenshotRequest): Promise<string> {
  return whileRedrawing(step.tab.chromeId, step.send("Page.captureScreenshot", request)).then(({ data }) => data);
}

function locate(step: Step, { target }: ScreenshotStep): Promise<Box> {
  return onTarget(step, target, async (frame, local) => {
    const { subject, box } = await frame.page.frameElement(local);
    if (!box) throw new Refusal("not_actionable", "takes up no room on the page.");
    step.subject = subject;
    return placeOnceScrolled(step, frame, box);
  });
}

export function screenshot(step: Step, input: ScreenshotStep): Promise<ActedJson> {
  return whileMasked(step, async (frames) => {
    if (input.full || input.target) await frames[0]?.page.layOutForPicture(input.full);
    const element = input.target && (await locate(step, input));
    const [{ cssVisualViewport: view, cssLayoutViewport: layout, cssContentSize }, ratio = 1] = await Promise.all([
      step.send("Page.getLayoutMetrics"),
      frames[0]?.page.pixelRatio(),
    ]);
    // Boxes are measured from the viewport's corner, as the page script sees them.
    const { pageX, pageY } = layout;
    const page = { ...cssContentSize, x: -pageX, y: -pageY };
    const viewport = { x: view.offsetX, y: view.offsetY, width: view.clientWidth, height: view.clientHeight };
    const wanted = input.full ? page : element ? overlap(element, page) : viewport;
    if (!wanted) throw new Fault("not_actionable", `${step.subject} lies outside the page.`);

    // One pixel is one CSS pixel, as `mouse` and `get box` count, unless a scale was set.
    const density = step.tab.inspectors.emulation.scale || 1;
    const width = Math.min(Math.round(wanted.width), Math.floor(TILE_PIXELS / density));
    const height = Math.min(Math.round(wanted.height), Math.floor(MAX_PIXELS / width / density ** 2));
    const area = { ...wanted, width, height };
    const { foreign, warning } = await awaitFrames(step, frames, area, viewport);
    const take = (request: Protocol.Page.CaptureScreenshotRequest): Promise<string> =>
      foreign && !input.full ? steadyPicture(() => capture(step, request)) : capture(step, request);
    const annotations = input.annotate ? await annotate(step, frames, area) : [];
    const format = input.jpegQuality ? { format: "jpeg" as const, quality: input.jpegQuality } : {};
    if (wanted === viewport && density === ratio) {
      return { pieces: [await take(format)], annotations, note: warning };
    }

    const shown = overlap(area, viewport);
    const captureBeyondViewport = !shown || shown.width < width - 1 || shown.height < height - 1;
    const zoom = view.zoom ?? 1;
    const tileHeight = Math.floor(TILE_PIXELS / Math.max(density, ratio));
    const pieces: string[] = [];
    let done = 0;
    for (let length = 0; done < height; done += tileHeight) {
      const clip = {
        x: Math.round(area.x + pageX) * zoom,
        y: (Math.round(area.y + pageY) + done) * zoom,
        width: width * zoom,
        height: Math.min(tileHeight, height - done) * zoom,
        scale: density / ratio,
      };
      const data = await take({ ...format, clip, captureBeyondViewport });
      length += data.length;
      if (length > MAX_BASE64_LENGTH) break;
      pieces.push(data);
    }
    const [got, whole] = [
      `${width}x${Math.min(done, height)}`,
      `${Math.round(wanted.width)}x${Math.round(wanted.height)}`,
    ];
    const cut = got === whole ? "" : `⚠ Cut to ${got} of ${whole} CSS pixels. Scroll and take another for the rest.`;
    const pane = input.full && (await noteOnFolds(frames));
    return { pieces, annotations, note: [cut, pane, warning].filter(Boolean).join(" ") };
  });
}

async function noteOnFolds(frames: Frame[]): Promise<string> {
  const found = await Promise.all(frames.map(({ page }) => ifFrameAnswers(page.folds())));
  const folds = found.flatMap((own) => own ?? []).sort((a, b) => b.pixels - a.pixels);
  if (folds.length === 0) return "";
  const named = folds
    .slice(0, MAX_NAMED_FOLDS)
    .map(
      ({ name, pixels, vertical }) =>
        `${name} scrolls${vertical ? "" : " sideways"}, and ${pixels} pixels of it are not in the picture`,
    );
  const more = folds.length > named.length ? `; so do ${folds.length - named.length} more panes` : "";
  return `⚠ Not the whole content: ${named.join("; ")}${more}. Use \`scroll --selector\` and take another, or \`read\`.`;
}

/** Draws the refs of the controls in the area, all in the top frame, so that no frame's edge cuts a label. */
async function annotate(step: Step, frames: Frame[], area: Box): Promise<AnnotationJson[]> {
  const { nodes = [] } = await snapshot(step, create(SnapshotStepSchema, { interactive: true }));
  const controls = nodes.filter(({ role }) => role !== "heading" && role !== "Iframe");
  const labels: { number: number; role?: string; name?: string; box: Box }[] = [];
  for (const frame of frames) {
    const own = controls.flatMap((node) => {
      const home = step.tab.refs.homeOf(node.ref ?? 0);
      return home?.documentId === frame.documentId ? [{ ...node, local: home.local }] : [];
    });
    if (own.length === 0) continue;
    const corner = await toTab(step, frame, { x: 0, y: 0 }, false);
    const boxes = await frame.page.boxesOfRefs(own.map(({ local }) => local));
    for (const [index, { ref = 0, role, name, inView }] of own.entries()) {
      const local = boxes[index];
      const box = local && { ...local, x: local.x + corner.x, y: local.y + corner.y };
      if (box && overlap(box, area) && (frame.id === 0 || inView)) labels.push({ number: ref, role, name, box });
    }
  }
  const drawn = labels.sort((a, b) => a.number - b.number).slice(0, MAX_LABELS);
  await frames[0]?.page.drawLabels(drawn);
  return drawn.map(({ number, role, name, box }) => {
    const [x, y, width, height] = [box.x - area.x, box.y - area.y, box.width, box.height].map(Math.round);
    return { ref: number, role, name, x, y, width, height };
  });
}

export function pdf(step: Step): Promise<ActedJson> {
  return whileMasked(step, async () => {
    const options = { printBackground: true, preferCSSPageSize: true, transferMode: "ReturnAsStream" } as const;
    const { stream = "" } = await step.send("Page.printToPDF", options);
    return { pieces: await readStream(step, stream, "PDF") };
  });
}
