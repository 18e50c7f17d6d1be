import { type Capture, capture } from "../../../extractors/capture.ts";
import { type Glance, glance, scrollToEnd } from "../../../extractors/glance.ts";
import type { Sighting } from "../../secrecy.ts";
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
  scrollToEnd: (patienceMs: number): Promise<boolean> => scrollToEnd(document, patienceMs),
};

export type CaptureFunctions = typeof functions;

expose("capture", functions);
