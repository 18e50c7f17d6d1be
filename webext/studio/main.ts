// The hidden page that draws and encodes videos, and stores their frames. It exists only while one is being made.

import type { StudioOrder, StudioReply } from "../state/studio.ts";
import { type StoredFrame, storedVideos } from "../state/videos.ts";
import { Easel } from "./easel.ts";
import { type Encoder, patchEncoder, vp8Encoder } from "./encoders.ts";

class Reel {
  bytes = 0;
  readonly easel: Easel;
  readonly encoder: Encoder;
  stored: Promise<unknown> = Promise.resolve();
  #count = 0;

  constructor(session: string, { format, fps, width, height }: Extract<StudioOrder, { open: unknown }>["open"]) {
    const keep = (frame: StoredFrame): void => {
      const index = this.#count++;
      this.bytes += frame.data.length;
      // After a frame that is lost, the later ones would not decode.
      this.stored = this.stored.then(() => storedVideos.addFrame(session, index, frame));
    };
    this.easel = new Easel(width, height);
    this.encoder = format === "gif" ? patchEncoder(this.easel.pen, keep) : vp8Encoder(this.easel.pen, fps, keep);
  }
}

const reels = new Map<string, Reel>();

async function carryOut(order: StudioOrder): Promise<StudioReply> {
  if ("open" in order) reels.set(order.studio, new Reel(order.studio, order.open));
  const reel = reels.get(order.studio);
  if (!reel) throw new Error("its page was closed");
  if ("draw" in order) {
    await reel.easel.draw(order.draw.scene, order.draw.pointer);
    await reel.encoder.add(order.draw.timeMs);
  } else if ("close" in order) {
    reels.delete(order.studio);
    await reel.encoder.close();
  }
  await reel.stored;
  return { bytes: reel.bytes };
}

chrome.runtime.onMessage.addListener((order: StudioOrder, sender, reply) => {
  if (sender.tab || order.studio === undefined) return false;
  carryOut(order).then(reply, (error) => reply({ problem: String(error?.message ?? error) }));
  return true;
});
