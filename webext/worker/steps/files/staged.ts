// The pieces of files that the host has sent ahead of an upload.

import { Fault } from "../../../../bridge/wire/fault.ts";
import type { StagedFile, StageStep } from "../../../../bridge/wire/gen/tabwire/v1/files_pb.ts";

/** Pieces that no upload collects are dropped after this time. */
const STAGED_MS = 10 * 60_000;

export class StagedFiles {
  /** Blobs, which Chrome moves to disk when they grow. */
  readonly #pieces = new Map<string, Blob[]>();

  drop({ key }: StagedFile): void {
    this.#pieces.delete(key);
  }

  add({ key, piece }: StageStep): void {
    if (!this.#pieces.has(key)) {
      this.#pieces.set(key, []);
      setTimeout(() => this.#pieces.delete(key), STAGED_MS);
    }
    this.#pieces.get(key)?.push(new Blob([piece as Uint8Array<ArrayBuffer>]));
  }

  piecesOf({ key, name, size }: StagedFile): Blob[] {
    const pieces = this.#pieces.get(key) ?? [];
    if (pieces.reduce((sum, piece) => sum + piece.size, 0) === size) return pieces;
    throw new Fault("not_found", `${name} did not reach the browser whole, so nothing was attached. Upload it again.`);
  }
}

export const stagedFiles = new StagedFiles();
