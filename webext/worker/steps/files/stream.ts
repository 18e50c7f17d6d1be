// Reads a file that the debugger has made.
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { Step } from "../step.ts";

/** In base64, this is most of what Chrome sends to the host in one message. */
const MAX_BYTES = 40 << 20;
const PIECE_BYTES = 1 << 20;

/** Returns the binary stream's pieces in base64. */
export async function readStream(step: Step, handle: string, what: string): Promise<string[]> {
  const pieces: string[] = [];
  try {
    for (let length = 0; length * 0.75 <= MAX_BYTES; ) {
      const { data, eof } = await step.send("IO.read", { handle, size: PIECE_BYTES });
      pieces.push(data);
      length += data.length;
      if (eof) return pieces;
    }
    throw new Fault("too_large", `The ${what} is over the limit of ${MAX_BYTES >> 20} MB.`);
  } finally {
    step.send("IO.close", { handle }).catch(() => undefined);
  }
}
