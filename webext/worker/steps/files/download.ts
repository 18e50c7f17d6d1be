// The step that waits for a download. session/downloads.ts finds out which downloads are the session's.

import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { DownloadStep } from "../../../../bridge/wire/gen/tabwire/v1/files_pb.ts";
import { pauseAfter } from "../../../policy/retrying.ts";
import { maskUrl } from "../../../policy/secret-urls.ts";
import { sleep } from "../../browser/wait.ts";
import type { Step } from "../step.ts";
import { poll } from "../target.ts";

type Item = chrome.downloads.DownloadItem;

export async function download(step: Step, { since }: DownloadStep): Promise<ActedJson> {
  const { session } = step;
  const begun = await poll(step, step.timeoutMs, async () => session.downloads.findLast(({ at }) => at >= since));
  if (!begun) {
    throw new Fault(
      "timeout",
      `No download began within ${step.timeoutMs} ms. If the site is still making the file, use \`wait --download PATH\`.`,
    );
  }
  const forbiddenBy = await begun.forbiddenBy;
  if (forbiddenBy) await step.admit(forbiddenBy);
  const item = await awaitEnd(step, begun.id);
  if (item?.state === "complete" && /^https?:/.test(item.finalUrl)) await step.admit(item.finalUrl);
  session.downloads = session.downloads.filter((other) => other !== begun);
  if (forbiddenBy)
    throw new Fault(
      "not_found",
      "The file was discarded, as its site was not allowed then. It is now, so download it again.",
    );
  if (item?.state !== "complete") {
    const reason = item?.error ?? "it was removed from Chrome's list";
    throw new Fault(
      /^SERVER_(BAD|UNAUTH|FORBID)/.test(reason) ? "http_status" : "network",
      `The download failed: ${reason}.`,
    );
  }
  const url = item.finalUrl.startsWith("data:") ? "data:" : maskUrl(item.finalUrl);
  return { download: { path: item.filename, url, mediaType: item.mime } };
}

/** Waits for as long as bytes keep coming. */
async function awaitEnd(step: Step, id: number): Promise<Item | undefined> {
  const again = "then use `wait --download PATH`.";
  let moved = { bytes: -1, at: 0 };
  for (let tries = 0; ; tries++) {
    const [item] = await chrome.downloads.search({ id });
    if (item?.state !== "in_progress") return item;
    if (/^(file|url|content|uncommon|host|unwanted)$/.test(item.danger)) {
      throw new Fault("blocked", `Chrome holds the download back as unsafe. Ask the user to keep it, ${again}`);
    }
    if (item.bytesReceived !== moved.bytes) moved = { bytes: item.bytesReceived, at: Date.now() };
    if (Date.now() - moved.at > step.timeoutMs) {
      const why = item.filename
        ? `The download has stalled at ${item.bytesReceived} bytes. Give it time,`
        : "Chrome is asking the user where to save the download. Have them answer,";
      throw new Fault("timeout", `${why} ${again}`);
    }
    await sleep(pauseAfter(tries), step.signal);
  }
}
