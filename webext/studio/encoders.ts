// Turns what is on a canvas into the frames from which the host makes a WebM or a GIF.

import type { StoredFrame } from "../state/videos.ts";

export interface Encoder {
  add(timeMs: number): Promise<void>;
  close(): Promise<void>;
}

type Pen = OffscreenCanvasRenderingContext2D;
type Keep = (frame: StoredFrame) => void;

/** A player can seek only from a key frame, and each costs as much as a whole picture. */
const KEY_FRAME_MS = 10_000;
const BITS_PER_PIXEL_SECOND = 3;

export function vp8Encoder({ canvas }: Pen, framerate: number, keep: Keep): Encoder {
  const { width, height } = canvas;
  let failure: unknown;
  let keyAt = -KEY_FRAME_MS;
  const encoder = new VideoEncoder({
    output(chunk) {
      const data = new Uint8Array(chunk.byteLength);
      chunk.copyTo(data);
      keep({ frame: { timeMs: Math.round(chunk.timestamp / 1000), key: chunk.type === "key" }, data });
    },
    error(error) {
      failure = error;
    },
  });
  const bitrate = width * height * BITS_PER_PIXEL_SECOND;
  encoder.configure({ codec: "vp8", width, height, bitrate, framerate, contentHint: "text" });
  return {
    async add(timeMs) {
      if (failure) throw failure;
      // The worker draws no more until this returns, so a slow machine gets fewer frames and no backlog.
      if (encoder.encodeQueueSize > 1)
        await new Promise((resolve) => encoder.addEventListener("dequeue", resolve, { once: true }));
      const keyFrame = timeMs - keyAt >= KEY_FRAME_MS;
      if (keyFrame) keyAt = timeMs;
      const frame = new VideoFrame(canvas, { timestamp: timeMs * 1000, alpha: "discard" });
      encoder.encode(frame, { keyFrame });
      frame.close();
    },
    async close() {
      await encoder.flush();
      encoder.close();
    },
  };
}

/** Each frame is a PNG of the box in which pixels have changed, and is transparent where they have not. */
export function patchEncoder(pen: Pen, keep: Keep): Encoder {
  const { width, height } = pen.canvas;
  const shown = new Uint32Array(width * height);
  return {
    async add(timeMs) {
      const image = pen.getImageData(0, 0, width, height);
      const pixels = new Uint32Array(image.data.buffer);
      let [left, top, right, bottom] = [width, height, -1, -1];
      for (let y = 0, at = 0; y < height; y++) {
        for (let x = 0; x < width; x++, at++) {
          const pixel = pixels[at] ?? 0;
          if (pixel === shown[at]) {
            pixels[at] = 0;
            continue;
          }
          shown[at] = pixel;
          left = Math.min(left, x);
          right = Math.max(right, x);
          top = Math.min(top, y);
          bottom = y;
        }
      }
      if (right < 0) return;
      const patch = new OffscreenCanvas(right - left + 1, bottom - top + 1);
      patch.getContext("2d", { willReadFrequently: true })?.putImageData(image, -left, -top);
      const data = new Uint8Array(await (await patch.convertToBlob()).arrayBuffer());
      keep({ frame: { timeMs, x: left, y: top }, data });
    },
    close: async () => undefined,
  };
}
