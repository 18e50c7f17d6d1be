// The fetch route: a request with the profile's cookies and no tab.

import { Fault } from "../../../bridge/wire/fault.ts";
import type { Fetch, FetchedJson } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import { blockedByFence } from "../../policy/places.ts";
import { isHtml, isText } from "../../policy/signed-in/compare.ts";
import { mayBeSingleUse } from "../../policy/single-use.ts";
import { sharedHeaders } from "../browser/headers.ts";
import { netFault } from "../browser/net-error.ts";
import { hasPartitionedCookies } from "../browser/partitioned-cookies.ts";
import { abortable, within } from "../browser/wait.ts";
import type { Call } from "../gate/call.ts";
import { fence } from "../gate/fence.ts";
import { admit } from "../gate/gate.ts";
import { Held, judgedLater } from "../gate/held.ts";
import { type Credentials, UNKNOWN } from "../gate/signed-in/credentials.ts";
import { startOf } from "../gate/signed-in/repeat.ts";
import { isSignedInFetch } from "../gate/signed-in/verdict.ts";
import { claims } from "./extract.ts";
import { fetchTraces } from "./fetch-traces.ts";
import { replayStore } from "./replay.ts";

/** How long a text body may keep coming before we take what there is. host/internal/fetch has the same figure. */
const TEXT_TIMEOUT_MS = 8000;

interface Body {
  parts?: Uint8Array<ArrayBuffer>[];
  unfinished?: boolean;
  broken?: boolean;
}

const held = new Held<FetchedJson>();

export async function fetchUrl(request: Fetch, call: Call): Promise<FetchedJson> {
  const fetched = await fence.withFetch(new URL(request.url), () => follow(request, call));
  return replayStore.keep(call.caller.session, request.url, fetched);
}

async function follow(request: Fetch, call: Call): Promise<FetchedJson> {
  const wantsTab =
    (request.unlessExtractor && claims(request.url)) || (request.preferTab && !mayBeSingleUse(request.url));
  if (wantsTab) return { url: request.url, wantsTab };
  const kept = await held.release(call, request.url);
  if (kept) return kept;
  const url = new URL(request.url);
  url.hash = "";
  const done = new AbortController();
  const trace = fetchTraces.begin(url.href, call.caller.session);
  try {
    const response = await fetch(url, {
      headers: request.headers,
      credentials: "include",
      cache: "no-cache",
      redirect: request.noRedirect ? "manual" : "follow",
      signal: AbortSignal.any([call.signal, done.signal]),
    });
    const isRedirect = response.type === "opaqueredirect";
    // The gate needs the final URL and IP address, which come with onResponseStarted. An unfollowed redirect has no
    // such event.
    if (!isRedirect) await within(1000, trace.started.promise);
    await admit(call, { right: "read", url: response.url || url.href, isSignedIn: judgedLater });
    if (isRedirect) return (await within(1000, trace.response.promise)) ?? { url: url.href };
    return await answerOf(response, trace.credentials ?? UNKNOWN, request, call);
  } catch (error) {
    call.signal.throwIfAborted();
    if (error instanceof Fault) throw error;
    const reason = (await within(500, trace.error.promise)) ?? Fault.from(error).message;
    if (!trace.next || !blockedByFence(trace.next, reason)) throw netFault(request.url, reason);
    await admit(call, { right: "read", url: trace.next });
    return await fetchUrl({ ...request, url: trace.next, preferTab: false }, call);
  } finally {
    fetchTraces.end(trace);
    done.abort();
  }
}

/** Reads the body and asks the gate again, because only the body shows whether the page needs a sign-in. */
async function answerOf(
  response: Response,
  credentials: Credentials,
  request: Fetch,
  call: Call,
): Promise<FetchedJson> {
  const { url, status, headers } = response;
  const partitioned = Promise.all([...new Set([request.url, url])].map(hasPartitionedCookies));
  const { parts, unfinished, broken } = await readBody(response, request);
  const lacksCookies = (await partitioned).includes(true);
  call.signal.throwIfAborted();
  const exchange = { url, status, headers, credentials, method: "GET", accept: request.headers.Accept ?? "*/*" };
  const text = (): Promise<string> => startOf(parts && isText(response) ? parts : []);
  const shared = sharedHeaders([...headers].map(([name, value]) => ({ name, value })));
  const body = parts && (await base64(parts));
  const fetched = { url, status, headers: shared, body, unfinished, broken, lacksCookies };
  let verdict: Promise<boolean> | undefined;
  const isSignedIn = (): Promise<boolean> => (verdict ??= isSignedInFetch(exchange, text));
  const signedIn = request.judgeSignIn && isHtml(response) && (await abortable(isSignedIn(), call.signal));
  return held.unless(admit(call, { right: "read", url, isSignedIn }), call, request.url, { ...fetched, signedIn });
}

async function readBody(response: Response, { limits, asFile }: Fetch): Promise<Body> {
  const type = response.headers.get("content-type") ?? "";
  if (!response.body) return {};
  // A read has no use for media, but many servers give the type video/mp2t to TypeScript files.
  if (!asFile && /^(audio|video|font)\/(?!mp2t)/i.test(type)) return { unfinished: true };
  const textEnd = !asFile && /^text\/|html/i.test(type) ? Date.now() + TEXT_TIMEOUT_MS : undefined;
  const declared = Number(response.headers.get("content-length"));
  const reader = response.body.getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let limit = 0;
  for (let size = 0; ; ) {
    const reading = textEnd ? within(textEnd - Date.now(), reader.read()) : reader.read();
    const next = await reading.catch(() => "broken" as const);
    if (next === "broken") return { parts, broken: true };
    if (!next || next.done) return { parts, unfinished: !next };
    if (size === 0) {
      const start = new TextDecoder().decode(next.value.subarray(0, 5));
      // Office files and books are ZIP archives, and mostly pictures.
      const isDocument = /pdf|officedocument|epub/i.test(type) || start === "%PDF-" || start.startsWith("PK\x03\x04");
      limit = (isDocument ? limits?.pdf : limits?.other) ?? 0;
    }
    size += next.value.length;
    if (limit > 0 && Math.max(size, declared) > limit) {
      const what = `${response.url} (${type || "no type"})`;
      const advice = asFile ? "`download` on a link to it has no limit" : "download it and read a part";
      throw new Fault("too_large", `${what} is over the limit of ${limit >> 20} MB; ${advice}`);
    }
    parts.push(next.value);
  }
}

/** FileReader encodes natively, many times faster than btoa over a string built in script. */
function base64(parts: Uint8Array<ArrayBuffer>[]): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob(parts));
  });
}
