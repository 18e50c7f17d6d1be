// Turns what is on a canvas into the frames from which the host makes a WebM or a GIF.

import { base64Decode } from "@bufbuild/protobuf/wire";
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

/** Players take VP8 for BT.601 in the range from 16 to 235. From a canvas, Chrome would encode the full range. */
function frameOf({ data, width, height }: ImageData, timeMs: number): VideoFrame {
  const [wide, high] = [(width + 1) >> 1, (height + 1) >> 1];
  const planes = new Uint8Array(width * height + 2 * wide * high);
  for (let at = 0; at < width * height; at++) {
    const luma = 66 * (data[4 * at] ?? 0) + 129 * (data[4 * at + 1] ?? 0) + 25 * (data[4 * at + 2] ?? 0);
    planes[at] = 16 + ((luma + 128) >> 8);
  }
  const sumAt = (at: number, right: number, below: number): number =>
    (data[at] ?? 0) + (data[at + right] ?? 0) + (data[at + below] ?? 0) + (data[at + below + right] ?? 0);
  for (let y = 0, to = width * height; y < height; y += 2) {
    const below = y + 1 < height ? 4 * width : 0;
    for (let x = 0; x < width; x += 2, to++) {
      const at = 4 * (y * width + x);
      const right = x + 1 < width ? 4 : 0;
      const red = sumAt(at, right, below);
      const green = sumAt(at + 1, right, below);
      const blue = sumAt(at + 2, right, below);
      planes[to] = 128 + ((112 * blue - 38 * red - 74 * green + 512) >> 10);
      planes[to + wide * high] = 128 + ((112 * red - 94 * green - 18 * blue + 512) >> 10);
    }
  }
  const size = { codedWidth: width, codedHeight: height };
  const colorSpace = { matrix: "smpte170m", fullRange: false } as const;
  return new VideoFrame(planes, { format: "I420", ...size, timestamp: timeMs * 1000, colorSpace });
}

export function vp8Encoder(pen: Pen, framerate: number, keep: Keep): Encoder {
  const { width, height } = pen.canvas;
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
  const settings = { codec: "vp8", width, height, bitrate, framerate, contentHint: "text" };
  return {
    async add(timeMs) {
      if (failure) throw failure;
      // The worker draws no more until this returns, so a slow machine gets fewer frames and no backlog.
      if (encoder.encodeQueueSize > 1)
        await new Promise((resolve) => encoder.addEventListener("dequeue", resolve, { once: true }));
      const keyFrame = timeMs - keyAt >= KEY_FRAME_MS;
      if (keyFrame) keyAt = timeMs;
      const frame = frameOf(pen.getImageData(0, 0, width, height), timeMs);
      // Chrome shares out the bits by the frame rate. With only one share, a key frame is blurred and off colour.
      if (keyFrame) encoder.configure({ ...settings, framerate: 1 });
      encoder.encode(frame, { keyFrame });
      if (keyFrame) encoder.configure(settings);
      frame.close();
    },
    async close() {
      if (encoder.state !== "unconfigured") await encoder.flush();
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
      const patch = Object.assign(document.createElement("canvas"), {
        width: right - left + 1,
        height: bottom - top + 1,
      });
      patch.getContext("2d", { willReadFrequently: true })?.putImageData(image, -left, -top);
      // A blob is encoded in idle time, for which a hidden page waits a second.
      const data = base64Decode(patch.toDataURL().replace("data:image/png;base64,", ""));
      keep({ frame: { timeMs, x: left, y: top }, data });
    },
    close: async () => undefined,
  };
}
