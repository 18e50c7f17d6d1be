// One video in the making. Pictures are taken as fast as the page allows, and frames are drawn by the clock, so that
// the video keeps real time and shows a click that no picture caught.

import { toJson } from "@bufbuild/protobuf";
import { Fault } from "../../../../bridge/wire/fault.ts";
import { type StartVideoStep, StartVideoStepSchema } from "../../../../bridge/wire/gen/tabwire/v1/video_pb.ts";
import type { Pointer, Scene, Shot } from "../../../state/studio.ts";
import { storedVideos } from "../../../state/videos.ts";
import { sleep, within } from "../../browser/wait.ts";
import type { Call } from "../../gate/call.ts";
import type { Session } from "../../session/session.ts";
import { Camera } from "./camera.ts";
import { enterStudio, leaveStudio, tellStudio } from "./studio.ts";
import { reasonToEnd, watch } from "./watch.ts";

const MAX_SIDE = { webm: 1920, gif: 1280 };
const PRESS_MS = 500;
/** A still page gets a frame this often, and the record is stored, so a killed browser loses no more than this. */
const BEAT_MS = 1000;
/** Between steps, a page that has been still for a beat is pictured only this often. */
const IDLE_MS = 250;
/** A picture that stands for longer than this, for want of a safe one, is reported. */
const STALE_MS = 2000;
const STALE = "no safe picture came in time, so the one before stands still";
const LAST_PICTURE_MS = 5000;

export class Recorder {
  /** Resolves when all is stored. */
  readonly ended: Promise<void>;
  readonly #session: Session;
  readonly #settings: StartVideoStep;
  readonly #camera: Camera;
  readonly #ending = new AbortController();
  readonly #gaps: Record<string, number> = {};
  readonly #begun = Promise.withResolvers<boolean>();
  /** When each press was first drawn. A slow machine must not skip one. */
  readonly #pressesDrawn = new WeakMap<object, number>();
  #startedAt = Date.now();
  #endedAt = Number.POSITIVE_INFINITY;
  #size: { width: number; height: number } | undefined;
  #scene: Scene | undefined;
  /** What the video opens with, if there was no page at first. */
  #openingCard: string | undefined;
  #nextScene = Promise.withResolvers<void>();
  #sceneAt = Date.now();
  #pictures = 0;
  #durationMs = 0;
  #cutShort = "";

  constructor(call: Call, session: Session, settings: StartVideoStep) {
    this.#session = session;
    this.#settings = settings;
    this.#camera = new Camera(settings.format === "gif");
    void this.#takePictures({ ...call, signal: this.#ending.signal, deadline: Number.POSITIVE_INFINITY });
    this.ended = this.#run();
  }

  /** Says whether the first scene came, and the encoder took it. */
  async hasBegun(patienceMs: number): Promise<boolean> {
    return (await within(patienceMs, Promise.race([this.#begun.promise, this.ended]))) === true;
  }

  /** Waits for a scene that is taken from now on. */
  async #catchUp(): Promise<void> {
    const next = Promise.withResolvers<void>();
    void next.promise.then(this.#nextScene.resolve);
    this.#nextScene = next;
    await within(LAST_PICTURE_MS, Promise.race([next.promise, this.ended]));
  }

  async stop(): Promise<void> {
    await this.#catchUp();
    this.#end("");
    await this.ended;
  }

  /** The video's clock stops at its end, however late the encoder learns of that. */
  get #now(): number {
    return Math.min(Date.now(), this.#endedAt, this.#startedAt + this.#settings.maxMs);
  }

  #end(cutShort: string): void {
    if (this.#ending.signal.aborted) return;
    this.#cutShort = cutShort;
    this.#endedAt = this.#now;
    this.#countGap();
    this.#ending.abort(new Fault("cancelled", "The video has ended."));
  }

  async #takePictures(call: Call): Promise<void> {
    let changedAt = Date.now();
    while (!call.signal.aborted) {
      const [began, awaited] = [Date.now(), this.#nextScene];
      const scene = await watch(call, this.#session, this.#camera).catch(() => undefined);
      if (scene && !call.signal.aborted) {
        if (this.#show(scene)) changedAt = Date.now();
        awaited.resolve();
      }
      const spent = Date.now() - began;
      const isIdle = () => Date.now() - Math.max(changedAt, this.#session.current?.stepBeganAt ?? 0) > BEAT_MS;
      // The page and the steps get time to themselves, however slow the pictures are.
      await sleep(Math.max(1000 / this.#settings.fps - spent, Math.min(spent / 3, BEAT_MS)));
      while (Date.now() - began < IDLE_MS && isIdle() && !this.#session.current?.running) await sleep(IDLE_MS / 5);
    }
  }

  /** Says whether the scene differs from the one before. */
  #show(scene: Scene): boolean {
    const old = this.#scene;
    this.#countGap();
    if (old === undefined && typeof scene === "string") this.#openingCard = scene;
    else if (old === undefined) this.#startedAt = Date.now();
    if (typeof scene === "string" || typeof old !== "object" ? scene === old : isSame(scene, old)) return false;
    if (typeof scene !== "string") this.#pictures++;
    this.#scene = scene;
    return true;
  }

  #countGap(): void {
    const [scene, waited] = [this.#scene, Math.max(0, this.#now - this.#sceneAt)];
    const reason = typeof scene === "string" ? scene : scene && waited > STALE_MS && STALE;
    if (reason) this.#gaps[reason] = (this.#gaps[reason] ?? 0) + waited;
    this.#sceneAt = Date.now();
  }

  async #run(): Promise<void> {
    const studio = this.#session.name;
    try {
      await Promise.all([this.#store(false), enterStudio(studio)]);
      await this.#drawFrames();
      if (this.#size) await tellStudio({ studio, close: true });
    } catch (error) {
      this.#end("");
      this.#cutShort = `the encoder failed (${Fault.from(error).message})`;
    }
    await Promise.allSettled([this.#store(true), leaveStudio(studio)]);
  }

  async #drawFrames(): Promise<void> {
    const { fps, maxMs, maxBytes } = this.#settings;
    const drawn = { scene: undefined as Scene | undefined, pointer: "", at: 0, storedAt: 0 };
    for (let isLast = false; !isLast; ) {
      const began = Date.now();
      const reason = await reasonToEnd(this.#session);
      if (reason) this.#end(reason);
      if (began - this.#startedAt >= maxMs) this.#end(`it reached its limit of ${maxMs / 1000} s`);
      isLast = this.#ending.signal.aborted;
      const scene = this.#scene;
      if (!this.#size && typeof scene === "object") await this.#open(scene);
      const pointer = this.#pointer();
      const hasChanged = scene !== drawn.scene || JSON.stringify(pointer ?? "") !== drawn.pointer;
      if (this.#size && (hasChanged || isLast || began - drawn.at >= BEAT_MS)) {
        const isFirst = drawn.at === 0 && !this.#openingCard;
        const timeMs = isFirst ? 0 : Math.max(this.#now - this.#startedAt, this.#durationMs + 1);
        const bytes = await this.#draw(timeMs, scene === drawn.scene ? undefined : scene, pointer);
        Object.assign(drawn, { scene, pointer: JSON.stringify(pointer ?? ""), at: began });
        if (bytes >= maxBytes) this.#end(`it reached its limit of ${maxBytes >> 20} MB`);
        if (began - drawn.storedAt >= BEAT_MS) {
          await this.#store(false);
          drawn.storedAt = began;
        }
      }
      if (scene) this.#begun.resolve(true);
      if (!isLast) await sleep(1000 / fps - (Date.now() - began), this.#ending.signal).catch(() => undefined);
    }
  }

  /** The first picture sets the video's size. */
  async #open({ view }: Shot): Promise<void> {
    const { format, fps } = this.#settings;
    const scale = Math.min(1, MAX_SIDE[format === "gif" ? "gif" : "webm"] / Math.max(view.width, view.height));
    const size = { width: Math.ceil(view.width * scale), height: Math.ceil(view.height * scale) };
    await tellStudio({ studio: this.#session.name, open: { format, fps, ...size } });
    this.#size = size;
    if (this.#openingCard) await this.#draw(0, this.#openingCard, undefined);
  }

  #draw(timeMs: number, scene: Scene | undefined, pointer: Pointer | undefined): Promise<number> {
    this.#durationMs = timeMs;
    const draw = { timeMs, scene: typeof scene === "string" ? `Not recorded: ${scene}` : scene, pointer };
    return tellStudio({ studio: this.#session.name, draw });
  }

  #pointer(): Pointer | undefined {
    const { pointer, press } = this.#session.current ?? {};
    // In the corner, it has yet to move.
    if (!pointer || (pointer.x === 0 && pointer.y === 0)) return undefined;
    const isNew =
      press && !this.#pressesDrawn.has(press) && press.at > Math.max(this.#startedAt, Date.now() - STALE_MS);
    if (isNew) this.#pressesDrawn.set(press, Date.now());
    const age = (Date.now() - ((press && this.#pressesDrawn.get(press)) ?? 0)) / PRESS_MS;
    const shown = press && age < 1 ? { x: press.x, y: press.y, age } : undefined;
    return { x: pointer.x, y: pointer.y, isDown: pointer.buttons !== 0, press: shown };
  }

  #store(hasEnded: boolean): Promise<unknown> {
    const video = {
      ...this.#size,
      settings: toJson(StartVideoStepSchema, this.#settings),
      durationMs: this.#durationMs,
      pictures: this.#pictures,
      cutShort: this.#cutShort,
      gaps: this.#gaps,
      greyFrames: this.#camera.hasGreyFrames,
    };
    return storedVideos.put({ session: this.#session.name, startedAt: this.#startedAt, hasEnded, video });
  }
}

function isSame(a: Shot, b: Shot): boolean {
  return a.data === b.data && JSON.stringify(a.covers) === JSON.stringify(b.covers);
}
