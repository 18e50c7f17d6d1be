import { type Capture, capture } from "../../../extractors/capture.ts";
import { type Glance, glance, scrollToEnd } from "../../../extractors/glance.ts";
import type { Sighting } from "../../policy/secrecy.ts";
import { shadowOf } from "../dom.ts";
import { expose } from "../expose.ts";
import { isSecret, secretValues } from "../secrets.ts";

export type FrameCapture = Capture & { secrets: Sighting };

const functions = {
  capture: (maxBytes: number): FrameCapture => ({
    ...capture(document, shadowOf, maxBytes, isSecret),
    secrets: secretValues(),
  }),
  glance: (readySelector: string): Glance => glance(document, readySelector),
  scrollToEnd: (timeoutMs: number): Promise<boolean> => scrollToEnd(document, timeoutMs),
};

export type CaptureFunctions = typeof functions;

expose("capture", functions);
