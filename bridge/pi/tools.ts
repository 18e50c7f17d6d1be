import type { AgentToolResult, ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { Fault } from "../wire/fault.ts";
import type { ToolResultJson } from "../wire/gen/tabwire/v1/client_pb.ts";
import type { Exchange } from "../wire/peer.ts";
import catalogue from "./catalogue.json" with { type: "json" };
import { LinkLost } from "./connection.ts";
import { type Details, renderCall, renderResult } from "./render.ts";
import type { Session } from "./session.ts";

export interface Tool {
  name: string;
  /** Empty for a tool that is always on. */
  set: string;
  description: string;
  parameters: object;
  label: string;
  promptSnippet?: string;
  promptGuidelines?: string[];
  readOnly: boolean;
}

export const TOOLS: Tool[] = catalogue.tools;

/** Keeps Pi's tools in step with the tool sets that are on. */
export class Toolbox {
  readonly #pi: ExtensionAPI;
  readonly #session: () => Session;
  /** The name in Pi of each tool that has been registered. */
  readonly #names = new Map<string, string>();
  #on = new Set<Tool>();

  constructor(pi: ExtensionAPI, session: () => Session) {
    this.#pi = pi;
    this.#session = session;
  }

  nameInPi(tool: Tool): string {
    return this.#names.get(tool.name) ?? tool.name;
  }

  /** Must wait for session_start: a name that two packages register while loading stops Pi. */
  switchTo(sets: string[]): void {
    const wanted = TOOLS.filter((tool) => !tool.set || sets.includes(tool.set));
    const fresh = wanted.filter((tool) => !this.#names.has(tool.name));
    const taken = new Set(this.#pi.getAllTools().map((tool) => tool.name));
    for (const { name } of fresh) this.#names.set(name, taken.has(name) ? `tabwire_${name}` : name);
    for (const tool of fresh) this.#pi.registerTool(this.#define(tool));

    // Pi activates a new tool itself unless the user ruled it out, and cannot unregister one.
    const back = wanted.filter((tool) => !this.#on.has(tool) && !fresh.includes(tool));
    const gone = [...this.#on].filter((tool) => !wanted.includes(tool)).map((tool) => this.nameInPi(tool));
    this.#on = new Set(wanted);
    if (back.length + gone.length === 0) return;
    const kept = this.#pi.getActiveTools().filter((name) => !gone.includes(name));
    this.#pi.setActiveTools([...kept, ...back.map((tool) => this.nameInPi(tool))]);
  }

  #define(tool: Tool): ToolDefinition<ToolDefinition["parameters"], Details> {
    const name = this.nameInPi(tool);
    const renamed = (text: string): string => text.replace(/\w+/g, (word) => this.#names.get(word) ?? word);
    return {
      name,
      label: tool.label,
      description: renamed(tool.description),
      promptSnippet: tool.promptSnippet && renamed(tool.promptSnippet),
      promptGuidelines: tool.promptGuidelines?.map(renamed),
      parameters: tool.parameters,
      annotations: { readOnlyHint: tool.readOnly, openWorldHint: true },
      // Actions in one message depend on their order.
      executionMode: tool.readOnly ? "parallel" : "sequential",
      execute: async (_id, input, signal, onUpdate) => {
        const started = Date.now();
        const report = (text: string): void => onUpdate?.({ content: [{ type: "text", text }], details: {} });
        try {
          const result = await callAgainIfSafe(this.#session(), tool, input as object, { signal, report });
          return forPi(result, Date.now() - started);
        } catch (error) {
          // Some providers show a model only the text, with no error flag.
          const { code, message } = Fault.from(error);
          throw new Error(`${name} failed (${code}): ${message}`);
        }
      },
      renderCall: (input, theme) => renderCall(name, input as object, theme),
      renderResult,
    };
  }
}

async function callAgainIfSafe(
  session: Session,
  tool: Tool,
  input: object,
  exchange: Partial<Exchange>,
): Promise<ToolResultJson> {
  for (let repeated = false; ; repeated = true) {
    try {
      return await session.callTool(tool, input, exchange);
    } catch (error) {
      if (!(error instanceof LinkLost)) throw error;
      if (error.wasSent && !tool.readOnly) {
        throw new Fault(
          "outcome_unknown",
          "The link to the browser was lost, so the action may or may not have happened. Look at the page before repeating it.",
        );
      }
      if (repeated) throw error;
    }
  }
}

function forPi({ text, images = [], details }: ToolResultJson, elapsedMs: number): AgentToolResult<Details> {
  const pictures = images.map(({ data = "", mediaType = "" }) => ({
    type: "image" as const,
    data,
    mimeType: mediaType,
  }));
  return {
    content: [...(text ? [{ type: "text" as const, text }] : []), ...pictures],
    details: { ...details, elapsedMs },
  };
}
