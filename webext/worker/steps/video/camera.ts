// Takes one picture for a video, and works out what must be covered in it.
//
// Chrome draws a screenshot after it is asked for, so the picture shows some moment between the start and the end of an
// exposure, throughout which each frame's script follows its secrets. A screencast's frames come with no such promise.

import type { Copy, Exposed } from "../../../page/exposure.ts";
import type { Box } from "../../../page/picture.ts";
import { KnownSecrets } from "../../../policy/known-secrets.ts";
import type { Mask } from "../../../policy/mask.ts";
import type { Shot } from "../../../state/studio.ts";
import { send, whileRedrawing } from "../../browser/debugger.ts";
import { ifFrameAnswers } from "../../browser/inject.ts";
import { abortable } from "../../browser/wait.ts";
import { secrets } from "../../session/secrets.ts";
import { permitsAll } from "../disclosure.ts";
import { overlap } from "../files/drawn-frames.ts";
import { framesBelow } from "../frames.ts";
import type { Frame, Step } from "../step.ts";

const CAPTURE_MS = 3000;
const JPEG_QUALITY = 92;
const MARK = "\0";

/** What is known of a document from the picture before. */
interface Memory {
  copies: Copy[];
  /** Undefined if it could not be shown. */
  covers?: Box[];
}

function spansIn(text: string, masks: Mask[]): Copy[1] {
  if (masks.some((mask) => mask.begins(text.trim()))) return [[0, text.length]];
  const marked = masks.reduce((rest, mask) => mask.text(rest, ({ length }) => MARK.repeat(length)), text);
  if (marked === text) return [];
  return [...marked.matchAll(new RegExp(`${MARK}+`, "g"))].map(({ index, 0: run }) => [index, index + run.length]);
}

export class Camera {
  /** Whether some picture had a frame in sight covered whole. */
  hasGreyFrames = false;
  readonly #isLossless: boolean;
  /** It sees secrets half typed. The session would go on to hide those, ordinary words among them, in its results. */
  readonly #glimpsed = new KnownSecrets();
  #memories = new Map<string, Memory>();
  #hadCovers = false;

  constructor(isLossless: boolean) {
    this.#isLossless = isLossless;
  }

  get hasShot(): boolean {
    return this.#memories.size > 0;
  }

  /** Gives nothing if the picture cannot be shown to be safe. The caller asks the gate about the top frame. */
  async shoot(step: Step): Promise<Shot | undefined> {
    step.onSecrets = (seen) => this.#glimpsed.learn(step.session.name, seen);
    const top = await step.readableFrame(0);
    if (!top) return undefined;
    const frames = [top, ...(await framesBelow(step, top))];
    const coversObjects = !(await permitsAll(step, []));
    const isMobile = step.tab.inspectors.emulation.screen?.mobile ?? false;
    const orders = frames.map((frame) => ({
      copies: this.#memories.get(frame.documentId)?.copies ?? [],
      wantsTexts: this.#masksFor(step, frame).length > 0,
      coversObjects,
      isMobile,
    }));
    const [data, reports] = await step.tab.lens.run(async () => {
      const ready = await Promise.all(
        frames.map(({ page }, at) => orders[at] && ifFrameAnswers(page.beginExposure(orders[at]))),
      );
      const picture = ready[0] ? await this.#capture(step).catch(() => undefined) : undefined;
      const ends = frames.map(({ page }, at) => (ready[at] ? ifFrameAnswers(page.endExposure()) : undefined));
      return [picture, await Promise.all(ends)] as const;
    }, step.signal);
    if (!data || (!coversObjects && !(await permitsAll(step, [])))) return undefined;

    const before = this.#memories;
    this.#memories = new Map();
    const safe = new Map<number, Exposed>();
    for (const [at, frame] of frames.entries()) {
      const exposed: Exposed | null = JSON.parse(reports[at] ?? "null");
      const known = before.get(frame.documentId);
      const memory: Memory = { copies: known?.copies ?? [] };
      this.#memories.set(frame.documentId, memory);
      if (!exposed || (await step.readableFrame(frame.id))?.documentId !== frame.documentId) continue;
      if (!this.#wasCovered(this.#masksFor(step, frame), exposed, orders[at]?.wantsTexts, memory)) continue;
      if (exposed.isInTransition && this.#hadCovers) continue;
      memory.covers = exposed.covers;
      // An inner frame's pixels reach the tab late, so they may be those of the exposure before.
      if (frame === top) safe.set(0, exposed);
      else if (known?.covers) safe.set(frame.id, { ...exposed, covers: [...known.covers, ...exposed.covers] });
    }
    const page = safe.get(0);
    if (!page) return undefined;
    const readable = new Set(frames.map(({ id }) => id));
    const covers = coversOf(page, safe).filter((box) => overlap(box, page.view));
    this.hasGreyFrames ||=
      coversObjects && page.frames.some(({ id, hull }) => !readable.has(id ?? -1) && overlap(hull, page.view));
    this.#hadCovers = covers.length > 0;
    return { data, view: page.view, covers };
  }

  #masksFor({ session }: Step, { url }: Frame): Mask[] {
    const masks = [secrets.maskAt(session.name, [url]), this.#glimpsed.maskAt(session.name, [url])];
    return masks.filter(({ isEmpty }) => !isEmpty);
  }

  /** Whether the page knew of every copy of a secret that it showed. Either way it is told of them next time. */
  #wasCovered(masks: Mask[], { texts }: Exposed, hasTexts: boolean | undefined, memory: Memory): boolean {
    if (masks.length === 0) return true;
    const told = new Set(memory.copies.map((copy) => JSON.stringify(copy)));
    memory.copies = texts.map((text): Copy => [text, spansIn(text, masks)]).filter(([, spans]) => spans.length > 0);
    return hasTexts === true && memory.copies.every((copy) => told.has(JSON.stringify(copy)));
  }

  /** Unlike a step's own commands, this never attaches again: the debugger may have left for a hand-over. */
  async #capture({ tab, signal }: Step): Promise<string> {
    const format = this.#isLossless
      ? ({ format: "png" } as const)
      : ({ format: "jpeg", quality: JPEG_QUALITY } as const);
    const capture = send({ tabId: tab.chromeId }, "Page.captureScreenshot", { ...format, optimizeForSpeed: true });
    const patience = AbortSignal.any([signal, tab.pageLeft, AbortSignal.timeout(CAPTURE_MS)]);
    return (await whileRedrawing(tab.chromeId, abortable(capture, patience))).data;
  }
}

/** A frame's covers and those of the frames in it. One that is not known to be safe is covered whole. */
function coversOf({ covers, frames }: Exposed, safe: Map<number, Exposed>): Box[] {
  const inner = frames.flatMap(({ id, hull, content }) => {
    const child = id ? safe.get(id) : undefined;
    if (!child) return [hull];
    const boxes = coversOf(child, safe).flatMap((box) => overlap(box, child.view) ?? []);
    if (boxes.length === 0) return [];
    if (!content || Math.abs(content.width - child.view.width) > 1) return [hull];
    return boxes.map((box) => ({ ...box, x: content.x + box.x, y: content.y + box.y }));
  });
  return [...covers, ...inner];
}
