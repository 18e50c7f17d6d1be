// Secrets that an agent session's tabs have held, and their removal from all that leaves the extension.
// A field's own value is hidden in the page (page/secrets.ts). This is for its copies: in a log, a request, a script's result.
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { Fault } from "../../../bridge/wire/fault.ts";
import { ownerOf } from "../act/session.ts";
import { onSecrets } from "../inject.ts";
import { Mask, tokensIn } from "./mask.ts";
import { Stored } from "./stored.ts";

const MAX_SECRETS = 300;
const MAX_SECRET_LENGTH = 8192;

/** In memory only, but a restart of the worker does not forget them. */
const saved = new Stored<Record<string, string[]>>(
  "session",
  "secrets",
  (sessions) => ({ ...sessions }) as Record<string, string[]>,
);
const known = new Map<string, Set<string>>();
const masks = new Map<string, Mask>();
const restored = saved.get().then((sessions) => {
  for (const [session, secrets] of Object.entries(sessions)) learn(session.slice(1), secrets);
});

function learn(session: string, values: string[]): void {
  const secrets = known.get(session) ?? new Set();
  const fresh = values.filter((value) => value.length <= MAX_SECRET_LENGTH && !secrets.has(value));
  if (fresh.length === 0) return;
  known.set(session, new Set([...secrets, ...fresh].slice(-MAX_SECRETS)));
  masks.delete(session);
  void save();
}

async function save(): Promise<void> {
  await restored;
  await saved.update((sessions) => {
    for (const key of Object.keys(sessions)) delete sessions[key];
    // The prefix keeps a session named "__proto__" an ordinary key.
    for (const [session, secrets] of known) sessions[`:${session}`] = [...secrets];
  });
}

/** Notes values that must not leave the extension, found in a driven tab. */
export function learnSecrets(tabId: number | undefined, values: string[]): void {
  const session = ownerOf(tabId)?.session.name;
  if (session !== undefined) learn(session, values);
}

export function forgetSecrets(session: string): void {
  masks.delete(session);
  if (known.delete(session)) void save();
}

function maskOf(session: string): Mask {
  const mask = masks.get(session) ?? new Mask([...(known.get(session) ?? [])]);
  masks.set(session, mask);
  return mask;
}

/** Masks gzipped JSON that comes in pieces of base64, as a trace does. */
export async function concealPacked(session: string, pieces: string[]): Promise<string[]> {
  if (!known.has(session)) return pieces;
  const mask = maskOf(session);
  const clean = (lines: string): string => (mask.text(lines) === lines ? lines : mask.json(lines));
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

/** Runs a step, and masks the session's secrets in its result or its failure. */
export async function concealing<T>(session: string, step: () => Promise<T>): Promise<T> {
  await restored;
  try {
    const result = await step();
    return maskOf(session).deep(result);
  } catch (error) {
    const fault = Fault.from(error);
    fault.message = maskOf(session).text(fault.message);
    throw fault;
  }
}

export function watchForSecrets(): void {
  onSecrets(learnSecrets);
  chrome.debugger.onEvent.addListener(({ tabId }, method, params) => {
    if (!method.startsWith("Network.requestWillBeSent")) return;
    type Headers = { headers?: Record<string, string> };
    const { request, headers = request?.headers } = params as Headers & { request?: Headers };
    learnSecrets(tabId, tokensIn(headers ?? {}));
  });
}
