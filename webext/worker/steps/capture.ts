// The `capture` step: the rendered page with its frames, for `browser read`.
import type { ActedJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { CaptureFunctions } from "../../page/bundles/capture.ts";
import { inject } from "../browser/inject.ts";
import { joinFrames } from "../read/capture.ts";
import type { Step } from "./step.ts";
import { withRetries } from "./target.ts";

const MAX_HTML_BYTES = 16 << 20;

export function capture(step: Step): Promise<ActedJson> {
  return withRetries(step, "", async () => {
    const { id, documentId, page } = await step.frame();
    await page.title();
    const tabId = step.tab.chromeId;
    const top = await inject<CaptureFunctions>("capture", { tabId, documentId }, step.signal).capture(MAX_HTML_BYTES);
    return { html: await joinFrames(top, id, { id: tabId, call: step.call }, MAX_HTML_BYTES) };
  });
}
