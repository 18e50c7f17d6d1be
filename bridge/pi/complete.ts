// Answers the host's requests for a summary with Pi's own models and credentials.
import { randomUUID } from "node:crypto";
import type { Api, Context, Model, ThinkingLevel } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Fault } from "../wire/fault.ts";
import type { CompleteJson, CompletionJson } from "../wire/gen/tabwire/v1/client_pb.ts";

/** Pi asks a busy provider again only when told to. host/internal/summary has the same figure. */
const MAX_RETRIES = 4;

export interface Pin {
  provider?: string;
  model?: string;
}

export function nameOf(model: Model<Api>): string {
  return `${model.provider}/${model.id}`;
}

/** A provider alone pins nothing. A model alone is sought at the current provider, then at those with credentials. */
export function chooseModel(ctx: ExtensionContext, { provider, model: id }: Pin): Model<Api> {
  if (!id) {
    if (ctx.model) return ctx.model;
    throw new Fault("unsupported", "Pi has no current model. Choose one with /model, or pin one with /browse model.");
  }
  const registry = ctx.modelRegistry;
  const pinned = provider
    ? registry.find(provider, id)
    : (registry.find(ctx.model?.provider ?? "", id) ??
      registry.getAvailable().find((model) => model.id === id || nameOf(model) === id));
  if (pinned) return pinned;
  const name = provider ? `${provider}/${id}` : id;
  throw new Fault(
    "not_found",
    `Pi does not know the pinned model ${name}. Change it with /browse model, or /browse clear.`,
  );
}

export async function complete(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  request: CompleteJson,
  signal: AbortSignal,
): Promise<CompletionJson> {
  const model = chooseModel(ctx, request);
  const about = { model: nameOf(model), contextWindow: model.contextWindow };
  if (request.describe) return about;
  if (request.images?.length && !model.input.includes("image")) {
    throw new Fault("unsupported", `${about.model} cannot see images. Pin one that can with /browse model.`);
  }

  const stream = ctx.modelRegistry.streamSimple(model, contextOf(request), {
    maxTokens: Math.min(request.maxTokens ?? model.maxTokens, model.maxTokens),
    reasoning: (request.reasoningEffort || undefined) as ThinkingLevel | undefined,
    // Some providers refuse a request without a session. The conversation's own would share its cache and connection.
    sessionId: randomUUID(),
    cacheRetention: "none",
    maxRetries: MAX_RETRIES,
    signal,
  });
  const answer = await stream.result();
  // Pi has counted such costs since 1.8.
  pi.appendUsage?.({ kind: "summary", provider: model.provider, model: model.id, usage: answer.usage });
  // A provider's error does not throw.
  if (answer.stopReason === "error" || answer.stopReason === "aborted") {
    throw new Fault("network", `${about.model} failed: ${answer.errorMessage?.slice(0, 300) ?? answer.stopReason}`);
  }
  const text = answer.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const { input, cacheRead, cacheWrite } = answer.usage;
  return { ...about, text, truncated: answer.stopReason === "length", promptTokens: input + cacheRead + cacheWrite };
}

function contextOf({ system, prompt = "", images = [] }: CompleteJson): Context {
  const pictures = images.map(({ data = "", mediaType = "" }) => ({
    type: "image" as const,
    data,
    mimeType: mediaType,
  }));
  return {
    systemPrompt: system,
    messages: [{ role: "user", content: [...pictures, { type: "text", text: prompt }], timestamp: Date.now() }],
  };
}
