// Videos that are not saved yet. They are written as they are made, so that one outlasts a browser that is killed.

import type { VideoFrameJson, VideoJson } from "../../bridge/wire/gen/tabwire/v1/video_pb.ts";

/** The number of the stored format. */
const FORMAT = 1;

/** Each agent session has one at most. */
export interface StoredVideo {
  session: string;
  startedAt: number;
  /** False while it runs, and for good if the browser ended first. */
  hasEnded: boolean;
  video: VideoJson;
}

export interface StoredFrame {
  frame: VideoFrameJson;
  data: Uint8Array;
}

let opened: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  opened ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("videos", FORMAT);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("videos", { keyPath: "session" });
      request.result.createObjectStore("frames");
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => {
      opened = undefined;
      reject(request.error);
    };
  });
  return opened;
}

async function transact<T>(name: "videos" | "frames", work: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const transaction = (await open()).transaction(name, "readwrite");
  const request = work(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const framesOf = (session: string): IDBKeyRange => IDBKeyRange.bound([session, 0], [session, Number.MAX_SAFE_INTEGER]);

export const storedVideos = {
  all: (): Promise<StoredVideo[]> => transact("videos", (store) => store.getAll()),
  get: (session: string): Promise<StoredVideo | undefined> => transact("videos", (store) => store.get(session)),
  put: (video: StoredVideo): Promise<unknown> => transact("videos", (store) => store.put(video)),
  frames: (session: string): Promise<StoredFrame[]> => transact("frames", (store) => store.getAll(framesOf(session))),
  addFrame: (session: string, index: number, frame: StoredFrame): Promise<unknown> =>
    transact("frames", (store) => store.put(frame, [session, index])),

  async discard(session: string): Promise<void> {
    await transact("frames", (store) => store.delete(framesOf(session)));
    await transact("videos", (store) => store.delete(session));
  },
};
