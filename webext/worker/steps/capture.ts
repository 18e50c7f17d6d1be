// The `capture` step: the rendered page with its frames, for `browser read` and for telling a challenge after `open`.
import type { ActedJson, CaptureStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { ExtractionJson } from "../../../bridge/wire/gen/tabwire/v1/record_pb.ts";
import type { CaptureFunctions } from "../../page/bundles/capture.ts";
import type { SiteFunctions } from "../../page/bundles/sites.ts";
import { inject, type Target } from "../browser/inject.ts";
import { joinFrames } from "../read/capture.ts";
import { claims } from "../read/extract.ts";
import { WholeRead } from "../read/whole.ts";
import type { Step } from "./step.ts";
import { withRetries } from "./target.ts";

const MAX_HTML_BYTES = 16 << 20;

export function capture(step: Step, { extract, onlyIfShort }: CaptureStep): Promise<ActedJson> {
  return withRetries(step, "", async () => {
    const { id, documentId, url, page } = await step.frame();
    await page.title();
    const target = { tabId: step.tab.chromeId, documentId };
    const script = inject<CaptureFunctions>("capture", target, step.signal);
    const [status, isAmple] = await Promise.all([script.status(), onlyIfShort && script.isAmple()]);
    if (isAmple) return { page: { status } };
    const extraction = extract && claims(url) ? await extractAsItStands(target, step.signal) : undefined;
    // The step has woken the tab already.
    const call = { ...step.call, signal: step.signal };
    const tab = { id: target.tabId, call, loading: step.tab.loading, wake: async () => true };
    const isRead = !onlyIfShort && extraction?.outcome !== "OUTCOME_READY";
    const whole = isRead ? new WholeRead(tab, { maxItems: 0, isInUse: true }) : undefined;
    await whole?.awaitData(script);
    const top = await (whole?.capture(documentId, MAX_HTML_BYTES) ?? script.capture(MAX_HTML_BYTES));
    await whole?.noteMissingData(script);
    const html = await joinFrames(top, id, { ...tab, whole }, MAX_HTML_BYTES);
    return { page: { status, html, extraction, gaps: whole?.gaps } };
  });
}

async function extractAsItStands(target: Target, signal: AbortSignal): Promise<ExtractionJson | undefined> {
  // Markup that trips an extractor costs the record, and not the page.
  const found = inject<SiteFunctions>("sites", target, signal).asItStands();
  return (await found.catch(() => undefined)) ?? undefined;
}
