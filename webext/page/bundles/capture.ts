import type { GapJson } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { CutoffJson } from "../../../bridge/wire/gen/tabwire/v1/record_pb.ts";
import { type Capture, capture } from "../../../extractors/capture.ts";
import type { Round } from "../../../extractors/collector.ts";
import {
  type Glance,
  glance,
  hasEmptyTable,
  isAmple,
  scrollToEnd,
  showsPlaceholder,
} from "../../../extractors/glance.ts";
import { loadEntry } from "../../../extractors/load.ts";
import { findLists } from "../../../extractors/rows.ts";
import type { Sighting } from "../../policy/secrecy.ts";
import { allElements, shadowOf } from "../dom.ts";
import { expose } from "../expose.ts";
import { isSecret, secretValues } from "../secrets.ts";
import { undrawnEditors, undrawnText } from "../undrawn.ts";
import { Whole } from "../whole.ts";

export type FrameCapture = Capture & { secrets: Sighting };

let whole: Whole | undefined;

const functions = {
  capture: (maxBytes: number): FrameCapture => captureWith(maxBytes),
  /** Whether a list or an editor plainly holds more than it draws. */
  holdsMore: (): boolean => undrawnEditors().size > 0 || findLists(allElements()).some(({ isWindowed }) => isWindowed),
  /** Says how many lists and editors may hold more than they draw. */
  beginWhole(maxRows: number): { lists: number; editors: number } {
    whole = new Whole(maxRows);
    return { lists: whole.listCount, editors: undrawnEditors().size };
  },
  advanceList: (list: number, awake: boolean, busy: boolean): Promise<Round> => begun().advance(list, awake, busy),
  endList: (list: number, cutoff: CutoffJson | null): void => begun().end(list, cutoff),
  readEditors: (maySelect: boolean): Promise<void> => begun().readEditors(maySelect),
  lateLists: (): number[] => begun().lateLists(),
  isTaken: (): boolean => begun().isTaken,
  restoreScrolling: (): Promise<void> => begun().restore(),
  captureWhole: (maxBytes: number): FrameCapture & { gaps: GapJson[] } => ({
    ...captureWith(maxBytes, begun().standIns()),
    gaps: begun().gaps(),
  }),
  showsPlaceholder: (): boolean => showsPlaceholder(document.body),
  isUnfilled: (): boolean => showsPlaceholder(document.body) || hasEmptyTable(document.body),
  glance: (readySelector: string): Glance => glance(document, readySelector),
  isAmple: (): boolean => isAmple(document),
  /** The HTTP status with which this document came, or 0 if it did not come from the network. */
  status: (): number => loadEntry()?.responseStatus ?? 0,
  scrollToEnd: (timeoutMs: number): Promise<boolean> =>
    scrollToEnd(document, timeoutMs, () => begun().lateLists().length > 0),
};

function captureWith(maxBytes: number, standIns?: Map<Element, string>): FrameCapture {
  return { ...capture(document, shadowOf, maxBytes, isSecret, undrawnText(), { standIns }), secrets: secretValues() };
}

function begun(): Whole {
  if (!whole) throw new Error("no read has begun on this page");
  return whole;
}

export type CaptureFunctions = typeof functions;

expose("capture", functions);
