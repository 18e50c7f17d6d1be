// Draws one frame of a video: the page with its covers, and the pointer.

import { base64Decode } from "@bufbuild/protobuf/wire";
import type { Area, Pointer, Scene, Shot } from "../state/studio.ts";

const GREY = "#808080";
const BACKDROP = "#202124";
const PRESS = "#d6231e";
const ARROW = new Path2D("M0 0v19l4.6-4.2 3.2 7.2 3.4-1.5-3.1-7H14z");

type Pen = OffscreenCanvasRenderingContext2D;

function penFor(width: number, height: number): Pen {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { alpha: false, willReadFrequently: true });
  if (!pen) throw new Error("there is no canvas to draw on");
  return pen;
}

export class Easel {
  readonly pen: Pen;
  /** The scene without the pointer. */
  readonly #scene: Pen;
  /** Turns a box of the page into one on the canvas. Undefined while no page is shown. */
  #place: ((box: Area) => Area) | undefined;

  constructor(width: number, height: number) {
    this.pen = penFor(width, height);
    this.#scene = penFor(width, height);
  }

  async draw(scene: Scene | undefined, pointer: Pointer | undefined): Promise<void> {
    if (typeof scene === "string") this.#drawCard(scene);
    else if (scene) await this.#drawShot(scene);
    this.pen.drawImage(this.#scene.canvas, 0, 0);
    if (pointer) this.#drawPointer(pointer);
  }

  #drawCard(words: string): void {
    const pen = this.#scene;
    const { width, height } = pen.canvas;
    this.#place = undefined;
    pen.fillStyle = BACKDROP;
    pen.fillRect(0, 0, width, height);
    Object.assign(pen, { fillStyle: "#e8eaed", font: "20px system-ui, sans-serif", textAlign: "center" });
    pen.fillText(words, width / 2, height / 2, width - 20);
  }

  /** A video keeps the size that it began with, so a tab of another size is fitted into it. */
  async #drawShot({ data, view, covers }: Shot): Promise<void> {
    const picture = await createImageBitmap(new Blob([base64Decode(data) as Uint8Array<ArrayBuffer>]));
    const pen = this.#scene;
    const { width, height } = pen.canvas;
    const fit = Math.min(width / picture.width, height / picture.height);
    const [wide, high] = [Math.round(picture.width * fit), Math.round(picture.height * fit)];
    const [left, top] = [(width - wide) >> 1, (height - high) >> 1];
    const [across, down] = [wide / view.width, high / view.height];
    this.#place = (box) => ({
      x: left + (box.x - view.x) * across,
      y: top + (box.y - view.y) * down,
      width: box.width * across,
      height: box.height * down,
    });
    pen.fillStyle = BACKDROP;
    pen.fillRect(0, 0, width, height);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(picture, left, top, wide, high);
    picture.close();
    pen.fillStyle = GREY;
    // Whole pixels and one more, since scaling smears what lies at a cover's edge.
    for (const box of covers.map(this.#place))
      pen.fillRect(Math.floor(box.x) - 1, Math.floor(box.y) - 1, Math.ceil(box.width) + 3, Math.ceil(box.height) + 3);
  }

  #drawPointer({ press, isDown, ...point }: Pointer): void {
    if (!this.#place) return;
    const { pen } = this;
    const tip = this.#place({ ...point, width: 0, height: 0 });
    const ring = press ?? (isDown ? { ...point, age: 0 } : undefined);
    pen.save();
    if (ring) {
      const { x, y } = this.#place({ ...ring, width: 0, height: 0 });
      pen.beginPath();
      pen.arc(x, y, 12 + 10 * ring.age, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: PRESS, lineWidth: 4 });
      pen.stroke();
    }
    pen.translate(Math.round(tip.x), Math.round(tip.y));
    Object.assign(pen, { fillStyle: "#000", strokeStyle: "#fff", lineWidth: 3, lineJoin: "round" });
    pen.stroke(ARROW);
    pen.fill(ARROW);
    pen.restore();
  }
}
