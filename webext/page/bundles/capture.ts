import { type Capture, capture } from "../../../extractors/capture.ts";
import { type Glance, glance, scrollToEnd } from "../../../extractors/glance.ts";
import { shadowOf } from "../dom.ts";
import { expose } from "../expose.ts";

const functions = {
  capture: (maxBytes: number): Capture => capture(document, shadowOf, maxBytes),
  glance: (readySelector: string): Glance => glance(document, readySelector),
  scrollToEnd: (patienceMs: number): Promise<boolean> => scrollToEnd(document, patienceMs),
};

export type CaptureFunctions = typeof functions;

expose("capture", functions);
