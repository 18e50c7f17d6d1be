import { Fault } from "../../wire/fault.ts";
import { chooseModel } from "../complete.ts";
import type { Session } from "../session.ts";
import { pinOf } from "../settings.ts";
import { table } from "../text.ts";
import { type Command, save } from "./command.ts";

const EFFORTS = ["off", "minimal", "low", "medium", "high", "xhigh"];
const USAGE = `/browse [on | off | provider NAME | model ID | max-tokens N | reasoning-effort ${EFFORTS.join("|")} | clear]`;
const KEYS = new Map([
  ["provider", "summary.provider"],
  ["model", "summary.model"],
  ["max-tokens", "summary.maxTokens"],
  ["reasoning-effort", "summary.reasoningEffort"],
]);

export const browse: Command = {
  name: "browse",
  description: "Choose the model that summarises pages",
  completions: ["show", "on", "off", "clear", ...KEYS.keys(), ...EFFORTS.map((effort) => `reasoning-effort ${effort}`)],
  async run(session, words) {
    const [verb = "show", ...rest] = words[0] === "config" ? words.slice(1) : words;
    const key = KEYS.get(verb);
    if (rest.length !== (key ? 1 : 0)) throw new Fault("bad_input", `Usage: ${USAGE}`);
    if (key) await save(session, key, rest[0]);
    else if (verb === "on" || verb === "off") await save(session, "summary.enabled", String(verb === "on"));
    else if (verb === "clear") await unpin(session);
    else if (verb === "show") await session.loadSettings();
    else throw new Fault("bad_input", `Usage: ${USAGE}`);
    return describe(session);
  },
};

/** Empty values, unlike absent ones, also override a pin from the environment or from a predecessor's file. */
async function unpin(session: Session): Promise<void> {
  await save(session, "summary.provider", "");
  await save(session, "summary.model", "");
}

function describe(session: Session): string {
  const { settings } = session;
  return table([
    ["Summaries", settings["summary.enabled"] ? "on" : "off"],
    ["Model", describeModel(session)],
    ["Max tokens", String(settings["summary.maxTokens"])],
    ["Reasoning effort", settings["summary.reasoningEffort"] ?? "off"],
  ]);
}

function describeModel({ ctx, settings }: Session): string {
  const pin = pinOf(settings);
  if (settings["summary.baseUrl"]) return `${pin.model} at ${settings["summary.baseUrl"]}`;
  try {
    const { provider, id } = chooseModel(ctx, pin);
    if (pin.model) return `${provider}/${id} (pinned)`;
    const pending = pin.provider ? `; the provider ${pin.provider} applies once you set /browse model` : "";
    return `${provider}/${id} (Pi's current model${pending})`;
  } catch (error) {
    return Fault.from(error).message;
  }
}
