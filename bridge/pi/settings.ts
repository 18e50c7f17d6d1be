import type { Pin } from "./complete.ts";

/** The settings that the Pi package acts on or shows, as `tabwire config` resolves them. None until it has. */
export type Settings = Partial<{
  browser: string;
  profile: string;
  executable: string;
  toolSets: string[] | null;
  "search.preferred": string;
  "summary.enabled": boolean;
  "summary.provider": string;
  "summary.model": string;
  "summary.maxTokens": number;
  "summary.reasoningEffort": string;
  "summary.baseUrl": string;
}>;

export function pinOf(settings: Settings): Pin {
  return { provider: settings["summary.provider"], model: settings["summary.model"] };
}
