// What the worker tells the studio, the hidden page that draws and encodes videos. A worker has no VideoEncoder.

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A picture of the tab, in base64. `view` is what it spans, in the CSS pixels that `covers` and the pointer count in. */
export interface Shot {
  data: string;
  view: Area;
  covers: Area[];
}

/** A shot, or the words that stand in for a page which is not shown. */
export type Scene = Shot | string;

export interface Pointer {
  x: number;
  y: number;
  isDown: boolean;
  /** The latest press while it shows, with an age from 0 to 1. */
  press?: { x: number; y: number; age: number };
}

export type StudioOrder = { studio: string } & (
  | { open: { format: string; fps: number; width: number; height: number } }
  /** With no scene, the last one stays. */
  | { draw: { timeMs: number; scene?: Scene; pointer?: Pointer } }
  | { close: true }
);

/** `bytes` is the size of the video's frames so far. */
export type StudioReply = { bytes: number } | { problem: string };
