import { type Capture, capture } from "../../../extractors/capture.ts";
import { type Glance, glance, isAmple, scrollToEnd } from "../../../extractors/glance.ts";
import { loadEntry } from "../../../extractors/load.ts";
import type { Sighting } from "../../policy/secrecy.ts";
import { shadowOf } from "../dom.ts";
import { expose } from "../expose.ts";
import { isSecret, secretValues } from "../secrets.ts";
import { undrawnText } from "../undrawn.ts";

export type FrameCapture = Capture & { secrets: Sighting };

const functions = {
  capture: (maxBytes: number): FrameCapture => ({
    ...capture(document, shadowOf, maxBytes, isSecret, undrawnText()),
    secrets: secretValues(),
  }),
  glance: (readySelector: string): Glance => glance(document, readySelector),
  isAmple: (): boolean => isAmple(document),
  /** The HTTP status with which this document came, or 0 if it did not come from the network. */
  status: (): number => loadEntry()?.responseStatus ?? 0,
  scrollToEnd: (timeoutMs: number): Promise<boolean> => scrollToEnd(document, timeoutMs),
};

export type CaptureFunctions = typeof functions;

expose("capture", functions);
