import type { CutoffJson, ExtractionJson } from "../../../bridge/wire/gen/tabwire/v1/record_pb.ts";
import { Collector, type Round } from "../../../extractors/collector.ts";
import { isAsLoaded } from "../../../extractors/load.ts";
import { siteOf } from "../../../extractors/registry.ts";
import { expose } from "../expose.ts";

let collector: Collector | undefined;

const functions = {
  /** Says whether this page is one of a known site's. */
  begin(maxItems: number): boolean {
    const site = siteOf(new URL(location.href));
    collector = site && (site.recognises?.() ?? true) ? new Collector(site, maxItems) : undefined;
    return collector !== undefined;
  },
  /** For a driven tab. Extractors also read the data that came with the page, which is out of date once the page is used. */
  async asItStands(): Promise<ExtractionJson | null> {
    return isAsLoaded() && functions.begin(0) ? begun().asItStands() : null;
  },
  find: (waited: boolean): Promise<boolean> => begun().find(waited),
  advance: (awake: boolean): Promise<Round> => begun().advance(awake),
  finish: (cutoff: CutoffJson | null): ExtractionJson => begun().finish(cutoff),
};

function begun(): Collector {
  if (!collector) throw new Error("no extractor has begun on this page");
  return collector;
}

export type SiteFunctions = typeof functions;

expose("sites", functions);
