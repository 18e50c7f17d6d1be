// Takes secrets out of all that leaves the extension: a step's result, a page that was read, a failure.

import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { Fault } from "../../../bridge/wire/fault.ts";
import type { Act, ActedJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { FetchedJson, TabPageJson } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import { maskResult } from "../../policy/mask-result.ts";
import { maskUrlsIn, maskUrlsInJson } from "../../policy/secret-urls.ts";
import { secrets } from "./secrets.ts";
import { sessions } from "./sessions.ts";

const TEXT_TYPE = /^$|^text\/|html|json|xml|javascript/i;

async function currentUrl(name: string): Promise<string> {
  const chromeId = (await sessions.familyOf(name)).find((session) => session.name === name)?.current?.chromeId;
  const tab = chromeId === undefined ? undefined : await chrome.tabs.get(chromeId).catch(() => undefined);
  return tab?.url ?? "";
}

/** Runs a step in a driven tab, and masks its result or its failure. */
export async function concealStep(session: string, { step }: Act, run: () => Promise<ActedJson>): Promise<ActedJson> {
  await secrets.restored;
  if (step.case === "open" || step.case === "newTab") secrets.noteGivenUrl(step.value.url);
  try {
    const acted = await run();
    const url = acted.tab?.url ?? "";
    for (const tab of [{ url }, ...(acted.tabs ?? []), ...(acted.changes?.opened ?? [])])
      secrets.addresses.note(session, tab.url ?? "");
    secrets.learnFromUrl(session, url);
    return maskResult(acted, url, (urls) => secrets.maskAt(session, urls));
  } catch (error) {
    const fault = Fault.from(error);
    fault.message = secrets.maskAt(session, [await currentUrl(session)]).text(maskUrlsIn(fault.message));
    throw fault;
  }
}

/** Leaves the URL's secret parameters in: the host needs them to resolve links, and hides them itself. */
export async function concealPage(session: string, page: TabPageJson): Promise<TabPageJson> {
  await secrets.restored;
  const { url = "", html = "", extraction } = page;
  secrets.addresses.note(session, url);
  const mask = secrets.maskAt(session, [url]);
  if (mask.isEmpty) return page;
  return {
    ...page,
    url: mask.text(url),
    html: mask.text(html),
    extraction: extraction && JSON.parse(mask.json(JSON.stringify(extraction))),
  };
}

export async function concealFetched(session: string, fetched: FetchedJson): Promise<FetchedJson> {
  await secrets.restored;
  const { url = "", body, headers } = fetched;
  secrets.addresses.note(session, url);
  const mask = secrets.maskAt(session, [url]);
  const type = headers?.["content-type"] ?? "";
  if (mask.isEmpty) return fetched;
  const masked = { ...fetched, url: mask.text(url) };
  if (!body || !TEXT_TYPE.test(type)) return masked;
  // The charset is unknown here, so the body is masked as one character per byte, which leaves other bytes unchanged.
  const bytes = atob(body);
  if (bytes.startsWith("%PDF-")) return masked;
  const shown = mask.text(bytes);
  return { ...masked, body: btoa(shown), masked: shown !== bytes };
}

/** Masks gzipped JSON that comes in pieces of base64, as a trace does. */
export async function concealPacked(session: string, pieces: string[]): Promise<string[]> {
  const mask = secrets.maskAt(session);
  const clean = (lines: string): string => maskUrlsInJson(mask.text(lines) === lines ? lines : mask.json(lines));
  let rest = "";
  const byLines = new TransformStream<string, string>({
    transform(text, out) {
      const end = text.lastIndexOf("\n") + 1;
      if (end > 0) out.enqueue(clean(rest + text.slice(0, end)));
      rest = (end > 0 ? "" : rest) + text.slice(end);
    },
    flush: (out) => out.enqueue(clean(rest)),
  });
  const packed = new Blob(pieces.map((piece) => base64Decode(piece) as Uint8Array<ArrayBuffer>))
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(byLines)
    .pipeThrough(new TextEncoderStream())
    .pipeThrough(new CompressionStream("gzip"));
  return Array.fromAsync(packed, (piece) => base64Encode(piece));
}
