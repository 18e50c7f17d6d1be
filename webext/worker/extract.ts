// Site extractors, as the worker drives them.
import type { ReadTab } from "../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { ExtractionJson } from "../../bridge/wire/gen/tabwire/v1/record_pb.ts";
import type { ReadingTab } from "./reading-tab.ts";

/** Whether a site extractor wants this URL in a tab. */
export function claims(_url: string): boolean {
  return false;
}

export async function extract(_tab: ReadingTab, _request: ReadTab): Promise<ExtractionJson | undefined> {
  return undefined;
}
